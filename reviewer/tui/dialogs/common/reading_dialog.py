"""A page to read: help, a run's history, agreement."""

from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from reviewer.tui.dialogs.common.dialog import Dialog
from reviewer.tui.drawing.pieces import Block
from reviewer.tui.widgets.text_pane import TextPane


class ReadingDialog(Dialog):
    """`offers` are keys that close the page and do something, each with its label."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,question_mark,enter", "leave"),
        Binding("j,down", "move(1)"),
        Binding("k,up", "move(-1)"),
        Binding("space,pagedown", "turn(1)"),
        Binding("pageup", "turn(-1)"),
    ]

    def __init__(
        self, heading: str, blocks: Iterable[Block], offers: Mapping[str, tuple[str, Callable[[], None]]] | None = None
    ) -> None:
        super().__init__(heading)
        self._offers = offers or {}
        self._document = TextPane(blocks, id="reading")

    def compose(self) -> ComposeResult:
        offers = [(key, label) for key, (label, _) in self._offers.items()]
        yield self.box(self._document, keys=[*offers, ("Space", "more"), ("Esc", "close")], tall=True)

    def on_key(self, event: events.Key) -> None:
        if event.key in self._offers:
            event.stop()
            self.finish(self._offers[event.key][1])

    def action_move(self, lines: int) -> None:
        self._document.go_to(self._document.scroll_y + lines)

    def action_turn(self, direction: int) -> None:
        self._document.turn_page(direction)
