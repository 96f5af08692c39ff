"""The review screen, put together: the panes of `review_layout`, the bindings of `keys`, and their `actions`."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import SystemCommand
from textual.binding import BindingType

from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.screens.review.actions.correction_actions import CorrectionActions
from reviewer.tui.screens.review.actions.hunt_actions import HuntActions
from reviewer.tui.screens.review.actions.judge_actions import JudgeActions
from reviewer.tui.screens.review.actions.look_actions import LookActions
from reviewer.tui.screens.review.actions.mode_actions import ModeActions
from reviewer.tui.screens.review.actions.move_actions import MoveActions
from reviewer.tui.screens.review.actions.pin_actions import PinActions
from reviewer.tui.screens.review.actions.player_actions import PlayerActions
from reviewer.tui.screens.review.actions.queue_actions import QueueActions
from reviewer.tui.screens.review.actions.run_actions import RunActions
from reviewer.tui.screens.review.actions.team_actions import TeamActions
from reviewer.tui.screens.review.actions.write_actions import WriteActions
from reviewer.tui.screens.review.keys import KEYS


class ReviewScreen(
    JudgeActions,
    ModeActions,
    CorrectionActions,
    PinActions,
    TeamActions,
    MoveActions,
    QueueActions,
    RunActions,
    HuntActions,
    PlayerActions,
    WriteActions,
    LookActions,
):
    BINDINGS: ClassVar[list[BindingType]] = [binding for binding in KEYS if binding.key]

    def palette_commands(self) -> Iterator[SystemCommand]:
        for binding in KEYS:
            title = f"{binding.description}  ({binding.key_display})" if binding.key else binding.description
            yield SystemCommand(title, binding.tooltip, partial(self.run_action, binding.action))

    def on_key(self, event: events.Key) -> None:
        """Only keys with no binding get this far."""
        if event.is_printable:
            self.session.say(f"{event.character} is not a key here. Press ? for the keys.", "caution")
            self.repaint()

    @on(KeyClicked)
    async def run_clicked_key(self, clicked: KeyClicked) -> None:
        """The app would press the key, but a verdict must be timed from the click itself."""
        clicked.stop()
        await self.run_action(next(binding.action for binding in KEYS if clicked.key in binding.key.split(",")))
