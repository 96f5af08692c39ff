"""The lines at the top and the bottom of a screen."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App
from textual.strip import Strip
from textual.widget import Widget

from reviewer.basics.errors import UserError
from reviewer.tui.drawing.pieces import Piece, block
from reviewer.tui.drawing.themes import palette
from reviewer.tui.drawing.wrapping import WrappedBlock, clipped, link_at, paint, width_of
from reviewer.tui.widgets.virtual_pane import Clicked


class Bar(Widget):
    """`lines` is given the width, and is asked again at every repaint."""

    ALLOW_SELECT = False

    def __init__(self, lines: Callable[[int], list[list[Piece]]], id: str) -> None:
        super().__init__(id=id)
        self._source = lines
        self._lines: list[list[Piece]] = []

    def repaint(self) -> None:
        lines = self._source(self.size.width) if self.size.width else []
        if lines != self._lines:
            if lines and len(lines) != len(self._lines):
                self.styles.height = len(lines)
            self._lines = lines
            self.refresh()

    def on_resize(self) -> None:
        with suppress(UserError):  # a stored file changed under us, and the screen's next repaint says so
            self.repaint()

    def render_line(self, y: int) -> Strip:
        pieces = self._lines[y] if y < len(self._lines) else []
        return paint(pieces, self.size.width, self.rich_style, palette(self.app))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self) if event.chain == 1 else None  # a double click is one verdict
        if offset is not None and offset.y < len(self._lines) and (link := link_at(self._lines[offset.y], offset.x)):
            self.post_message(Clicked(link))


def wrap(pieces: list[Piece], width: int, most: int) -> list[list[Piece]]:
    wrapped = WrappedBlock(block(*pieces), width)
    lines = [wrapped.line(number) for number in range(min(len(wrapped.lines), most))]
    if len(wrapped.lines) > most:
        lines[-1] = clipped([*lines[-1], Piece(" "), *wrapped.line(most), Piece(" " * width)], width)
    return lines


def key_hints(keys: Sequence[tuple[str, str]], width: int, keep: int = 1) -> list[Piece]:
    """As many as fit, and always the last `keep`. A click on one presses its key."""
    hints = [[Piece(key, "key", key), Piece(f" {label}", "", key), Piece("  ")] for key, label in keys]
    while len(hints) > keep and sum(map(width_of, hints)) - 2 > width:
        del hints[-keep - 1]
    return [piece for hint in hints for piece in hint]


def press(app: App[Any], hint: Hashable) -> None:
    """Presses the key that a hint names."""
    if isinstance(hint, str):
        app.simulate_key({"Esc": "escape"}.get(hint) or (hint if len(hint) == 1 else hint.lower()))
