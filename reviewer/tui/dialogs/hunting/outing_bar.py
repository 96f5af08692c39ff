"""Two lines of its own for a hunt or a shrink, so that its progress never hides what became of a verdict."""

from reviewer.basics.text import one_line
from reviewer.presentation import hunt_text
from reviewer.tui.dialogs.hunting.outing import Outing
from reviewer.tui.drawing.pieces import Piece, key_piece
from reviewer.tui.drawing.wrapping import spread
from reviewer.tui.widgets.bar import Bar

_REPAINT_SECONDS = 0.25


class OutingBar(Bar):
    def __init__(self, outing: Outing) -> None:
        super().__init__(self._outing_lines, f"{outing.noun}-bar")
        self._outing = outing
        self.styles.height = 2  # from the start, so that the panes do not shift under a reader when a find comes

    def on_mount(self) -> None:
        self.set_interval(_REPAINT_SECONDS, self.repaint)

    def _outing_lines(self, width: int) -> list[list[Piece]]:
        return [self._state(width), self._latest_find(width)]

    def _state(self, width: int) -> list[Piece]:
        outing = self._outing
        if not outing.has_ended:
            return spread([Piece(outing.progress(), "live")], [Piece("Esc", "key"), Piece(" stops")], width)
        headline = Piece(one_line(outing.ending()[0], width), "caution bold" if outing.failure else "bold")
        return spread([headline], [key_piece(outing.key), Piece(" shows it all")], width)

    def _latest_find(self, width: int) -> list[Piece]:
        outing = self._outing
        if not outing.finds:
            return [Piece(one_line(hunt_text.NO_PASS, width), "dim")] if outing.has_ended else []
        saved = Piece(f"Saved {next(hunt_text.find_lines(outing.finds[-1]))}", "caution")
        return spread([saved], [key_piece("D"), Piece(" decides")] if outing.has_finds_waiting else [], width)
