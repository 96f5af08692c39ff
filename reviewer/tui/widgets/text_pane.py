"""A pane of wrapped paragraphs, which notes what has been on screen and since when."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable
from itertools import accumulate

from textual.message import Message
from textual.strip import Strip

from reviewer.tui.drawing.links import Link
from reviewer.tui.drawing.pieces import Block, Piece
from reviewer.tui.drawing.wrapping import WrappedBlock
from reviewer.tui.terminal.presses import now
from reviewer.tui.widgets.virtual_pane import VirtualPane

END = "the end"  # an anchor that every pane has
FAULT = "at_fault"  # an anchor, and the style of the words at fault in its block
CURSOR = "cursor"  # the style of the words that a key has gone to, in the block with that anchor


class TextPane(VirtualPane):
    class Resized(Message):
        """Its width has changed, and what it shows may depend on that."""

    def __init__(self, blocks: Iterable[Block] = (), id: str | None = None) -> None:
        super().__init__(id=id)
        self._blocks = list(blocks)
        self._wrapped: list[WrappedBlock] = []
        self._starts = [0]  # the first line of each block, then the number of lines
        self._width = 0
        self._given_titles = ("", "")
        self._subject: Hashable = None
        self._anchor: Hashable = None
        self._anchored_at: float | None = None  # where that left it, to tell whether it has been scrolled since
        self._drawn: set[int] = set()
        self.read_times: dict[Hashable, float] = {}  # when each must-read block first came on screen in full
        self.drawn_at: float | None = None  # when it was first drawn after `draw_afresh`
        self.read_at = 0.0  # when the latest must-read block came on screen in full

    @property
    def length(self) -> int:
        return self._starts[-1]

    def show(self, blocks: Iterable[Block], subject: Hashable = None, anchor: Hashable = None) -> None:
        """Scrolls to the anchor, or the top, only when the subject is new. END follows text as it grows."""
        following = anchor == END and self.scroll_y >= self.max_scroll_y
        blocks = list(blocks)
        if blocks != self._blocks:
            self._blocks = blocks
            self._lay_out()
        if subject != self._subject or following:
            self._subject, self._anchor = subject, anchor
            self._scroll_to_anchor()
        self._show_titles()

    def stay(self, subject: Hashable, anchor: Hashable) -> None:
        """Takes on a new subject without scrolling to it."""
        self._subject, self._anchor, self._anchored_at = subject, anchor, None

    def entries_in_view(self) -> list[int]:
        top = self.scroll_offset.y
        first, last = (bisect_right(self._starts, line) for line in (top, top + self.size.height - 1))
        return [block.entry for block in self._blocks[first - 1 : last] if block.entry is not None]

    def draw_afresh(self) -> None:
        """Treats what it shows as new, so that `drawn_at` starts again."""
        self.drawn_at = None
        self.refresh()

    def reveal(self, line: int) -> None:
        """Scrolls to the line and, if there is room, to the one above it, which says who spoke."""
        self.go_to(line - 1 if self.size.height > 1 else line)
        self.draw_afresh()

    def bring_into_view(self, anchor: Hashable) -> None:
        """Scrolls no further than it takes to show the block, and the two lines after it."""
        line, height = self.line_of(anchor), self.size.height
        if height:
            self.go_to(min(max(self.scroll_y, line + 3 - height), line))

    def line_of(self, anchor: Hashable) -> int:
        starts = zip(self._wrapped, self._starts, strict=False)
        return next((start for wrapped, start in starts if wrapped.block.anchor == anchor), 0)

    def unread(self) -> list[int]:
        """For each must-read block that has not been on screen in full, its first line that has not."""
        first_lines = []
        for index, block in enumerate(self._blocks):
            if block.must_read is not None and block.must_read not in self.read_times:
                lines = range(self._starts[index], self._starts[index + 1]) if self._wrapped else [0]
                first_lines += [line for line in lines if line not in self._drawn][:1]
        return first_lines

    def pieces(self, number: int) -> list[Piece]:
        index = bisect_right(self._starts, number) - 1
        return self._wrapped[index].line(number - self._starts[index]) if number < self.length else []

    def link(self, number: int) -> Link | None:
        return self._blocks[bisect_right(self._starts, number) - 1].link if number < self.length else None

    def render_line(self, y: int) -> Strip:
        if self._brush and self._width and self.screen.is_active:  # not while a dialog covers it
            self.drawn_at = self.drawn_at or now()
            self._note_drawn(y + self.scroll_offset.y)
        return super().render_line(y)

    def _note_drawn(self, number: int) -> None:
        if number >= self.length:
            return
        self._drawn.add(number)
        index = bisect_right(self._starts, number) - 1
        name = self._blocks[index].must_read
        if name is None or name in self.read_times:
            return
        if self._drawn.issuperset(range(self._starts[index], self._starts[index + 1])):
            self.read_at = self.read_times[name] = now()

    def on_resize(self) -> None:
        if self.text_width != self._width:
            self._lay_out()
            self.call_after_refresh(self._scroll_to_anchor)
            self.post_message(self.Resized())
        untouched = self.scroll_y == self._anchored_at
        self.set_length(self.length)
        if untouched:  # with fewer rows, the anchor may have gone out of view
            self._scroll_to_anchor()
        self._show_titles()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._show_titles()

    def set_titles(self, top: str, bottom: str = "") -> None:
        self._given_titles = (top, bottom)
        self._show_titles()

    def _show_titles(self) -> None:
        """Says so if there is more below, since the thin scroll bar is easy to miss."""
        top, bottom = self._given_titles
        more = "↓ more" if self.scroll_y + self.size.height < self.length else ""
        super().set_titles(top, " · ".join(filter(None, [more, bottom])))

    def _lay_out(self) -> None:
        known = {wrapped.block: wrapped for wrapped in self._wrapped} if self.text_width == self._width else {}
        self._width = self.text_width
        blocks = self._blocks if self._width else []
        self._wrapped = [known.get(block) or WrappedBlock(block, self._width) for block in blocks]
        self._starts = list(accumulate((len(wrapped.lines) for wrapped in self._wrapped), initial=0))
        self._drawn.clear()
        self.set_length(self.length)
        self.refresh()

    def _scroll_to_anchor(self) -> None:
        if self._anchor is None:
            line = 0
        elif self._anchor == END:
            line = self.length
        elif self._anchor == FAULT:
            line = self._line_at_fault() - max(self.size.height // 3, 1)  # what led up to it is part of it
        else:
            line = self.line_of(self._anchor)
        self.go_to(line)
        self._anchored_at = self.scroll_y

    def _line_at_fault(self) -> int:
        """A quote may be far down a long block."""
        start = self.line_of(FAULT)
        if not self._wrapped:
            return start
        wrapped = self._wrapped[bisect_right(self._starts, start) - 1]
        found = (wrapped.first_line_in(style) for style in (CURSOR, FAULT, "match"))
        return start + next((line for line in found if line is not None), 0)
