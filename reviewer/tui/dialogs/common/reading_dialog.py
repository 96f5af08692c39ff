"""A page to read: help, a run's history, agreement."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from reviewer.tui.dialogs.common.dialog import Dialog
from reviewer.tui.drawing.pieces import Block
from reviewer.tui.widgets.bar import KeyHint
from reviewer.tui.widgets.text_pane import TextPane


class ReadingDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,question_mark,enter", "leave"),
        Binding("j,down", "move(1)"),
        Binding("k,up", "move(-1)"),
        Binding("space,pagedown", "turn_page(1)"),
        Binding("pageup", "turn_page(-1)"),
    ]

    def __init__(self, heading: str, blocks: Iterable[Block], more_keys: Sequence[KeyHint] = ()) -> None:
        super().__init__(heading)
        self._hints = [*more_keys, KeyHint("Space", "scroll"), KeyHint("Esc", "close")]
        self._pane = TextPane(blocks, id="reading")

    def compose(self) -> ComposeResult:
        yield self.box(self._pane, keys=self._hints, tall=True)

    def action_move(self, lines: int) -> None:
        self._pane.go_to(self._pane.scroll_y + lines)

    def action_turn_page(self, direction: int) -> None:
        self._pane.turn_page(direction)
