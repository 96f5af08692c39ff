"""The base of every pane: it draws only the lines in view, so size does not matter."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from reviewer.tui.drawing.links import Link
from reviewer.tui.drawing.pieces import Piece, literal
from reviewer.tui.drawing.themes import palette
from reviewer.tui.drawing.wrapping import link_at, paint


class VirtualPane(ScrollView, can_focus=False):
    ALLOW_SELECT = False
    _titles = ("", "")
    _sized = False
    _brush: Callable[[list[Piece]], Strip] | None = None  # until it is first painted

    def pieces(self, number: int) -> list[Piece]:
        """The text of this line."""
        raise NotImplementedError

    def link(self, number: int) -> Link | None:
        """What a click anywhere on this line means."""
        return None

    @property
    def text_width(self) -> int:
        return self.scrollable_content_region.width

    def set_titles(self, top: str, bottom: str = "") -> None:
        if (top, bottom) != self._titles:
            self._titles = (top, bottom)
            self.border_title, self.border_subtitle = literal(top), literal(bottom)

    def set_length(self, lines: int) -> None:
        # Any length that fits is the same to the layout, and a change of size costs a whole layout pass.
        self.virtual_size = Size(0, max(lines, self.scrollable_content_region.height))

    def go_to(self, line: float) -> None:
        self.scroll_to(y=line, animate=False, immediate=True, force=True)

    def turn_page(self, direction: int) -> bool:
        """Says whether there was more to show."""
        before = self.scroll_y
        overlap = 2 if self.size.height > 15 else 1
        self.go_to(before + direction * max(self.size.height - overlap, 1))
        return self.scroll_y != before

    def on_resize(self) -> None:
        if not self._sized:
            self._sized = True
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._sized:  # Textual paints twice before it says how large a pane is
            return [Strip.blank(crop.width, self.rich_style)] * crop.height
        # Looking up the width and the styles walks up all the widgets, which is too slow to do for every line.
        self._brush = partial(paint, width=self.text_width, base=self.rich_style, styles=palette(self.app))
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if self._brush is None:  # Textual also asks for the line under the mouse
            return Strip.blank(self.size.width)
        return self._brush(self.pieces(y + self.scroll_offset.y))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None:
            return
        number = offset.y + self.scroll_offset.y
        if link := link_at(self.pieces(number), offset.x) or self.link(number):
            self.post_message(link.message())
