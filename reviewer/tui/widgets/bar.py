"""The lines at the top and the bottom of a screen."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from textual import events
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from reviewer.basics.errors import UserError
from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.drawing.themes import palette
from reviewer.tui.drawing.wrapping import link_at, paint, width_of, wrap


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
        if event.chain > 1:  # a double click must not give two verdicts
            return
        offset = event.get_content_offset(self)
        if offset is None or offset.y >= len(self._lines):
            return
        if link := link_at(self._lines[offset.y], offset.x):
            self.post_message(link.message())


class NoticeBar(Bar):
    """Shows `notice`, wrapped to at most `most_lines`."""

    notice = var(Piece(""), init=False)

    def __init__(self, notice: Piece, most_lines: int) -> None:
        super().__init__(lambda width: wrap([self.notice], width, most_lines), "status")
        self.set_reactive(NoticeBar.notice, notice)

    def watch_notice(self) -> None:
        self.repaint()


class KeyHint(NamedTuple):
    key: str  # as a person reads it
    label: str


class KeyHintBar(Bar):
    """Textual's Footer would cut off the last hint on a small screen, and that one says how to leave."""

    def __init__(self, hints: Sequence[KeyHint]) -> None:
        super().__init__(lambda width: [fit_hints(hints, width)], "keys")


def fit_hints(hints: Sequence[KeyHint], width: int, keep: int = 1) -> list[Piece]:
    """As many as fit, and always the last `keep`. A click on one presses its key."""
    shown = [_hint_pieces(hint) for hint in hints]
    while len(shown) > keep and sum(map(width_of, shown)) - 2 > width:
        del shown[-keep - 1]
    return [piece for pieces in shown for piece in pieces]


def _hint_pieces(hint: KeyHint) -> list[Piece]:
    link = KeyClicked.link(hint.key)
    return [Piece(hint.key, "key", link), Piece(f" {hint.label}", "", link), Piece("  ")]
