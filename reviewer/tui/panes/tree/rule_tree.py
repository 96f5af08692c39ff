"""The tree of rules and cases, with a mark for each run."""

from contextlib import suppress

from reviewer.basics.errors import UserError
from reviewer.tui.drawing.links import Link
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.panes.clicks import PlaceClicked
from reviewer.tui.panes.tree.tree_rows import row_pieces
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.virtual_pane import VirtualPane


class RuleTree(VirtualPane):
    def __init__(self, session: Session) -> None:
        super().__init__(id="tree")
        self._session = session
        self._row: Cursor | None = None
        self._in_view: dict[int, list[Piece]] = {}

    def repaint(self) -> None:
        outline = self._session.outline
        only = self._session.queue.filter
        typed = f"so far: {only.typed}" if only.is_partial else only.typed
        self.set_titles("Rules", f"/ {typed}" if typed else "one mark per run" if self._session.run else "")
        self.set_length(len(outline.rows))
        if self._session.cursor.row != self._row:
            self._row = self._session.cursor.row
            self._show_cursor()
        # Drawing a line costs far more than working it out, and a key changes only two or three.
        before, top, width = self._in_view, self.scroll_offset.y, self.text_width
        self._in_view = {number: self._work_out(number, width) for number in range(top, top + self.size.height)}
        for number, pieces in self._in_view.items():
            if pieces != before.get(number):
                self.refresh_line(number)

    def on_resize(self) -> None:
        self._in_view.clear()
        self.refresh()
        self.set_length(len(self._session.outline.rows))
        self.call_after_refresh(self._show_cursor, always=True)

    def pieces(self, number: int) -> list[Piece]:
        return self._in_view[number] if number in self._in_view else self._work_out(number, self.text_width)

    def link(self, number: int) -> Link | None:
        rows = self._session.outline.rows
        return PlaceClicked.link(rows[number]) if number < len(rows) else None

    def _work_out(self, number: int, width: int) -> list[Piece]:
        rows = self._session.outline.rows
        with suppress(UserError):  # what the row needs cannot be read, and the next poll starts afresh
            return row_pieces(self._session, rows[number], width) if number < len(rows) else []
        return []

    def _show_cursor(self, always: bool = False) -> None:
        line, height = self._session.outline.place(self._session.cursor), self.size.height
        if always or not self.scroll_y + 1 <= line < self.scroll_y + height - 1:
            self.go_to(line - height // 2)
