"""Fits pieces of text into lines of cells."""

from collections.abc import Hashable, Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from reviewer.tui.drawing.pieces import Block, Piece, safe
from reviewer.tui.drawing.themes import Palette


class WrappedBlock:
    """A block with the places where its lines break. A line's pieces are only cut out when it is drawn."""

    def __init__(self, block: Block, width: int) -> None:
        self.block = block
        self._pieces = [piece._replace(text=safe(piece.text)) for piece in block.pieces]
        text = "".join(piece.text for piece in self._pieces)
        self.lines = list(_breaks(text, width - cell_len(block.lead.text), width - cell_len(block.hang.text)))

    def line(self, number: int) -> list[Piece]:
        start, end = self.lines[number]
        found, reached = [self.block.hang if number else self.block.lead], 0
        for piece in self._pieces:
            if reached < end and reached + len(piece.text) > start:
                found.append(piece._replace(text=piece.text[max(start - reached, 0) : end - reached]))
            reached += len(piece.text)
        return found


def _breaks(text: str, first_width: int, width: int) -> Iterator[tuple[int, int]]:
    start, room = 0, max(first_width, 2)
    while True:
        chunk = text[start : start + room].partition("\n")[0]
        while not chunk.isascii() and (over := cell_len(chunk) - room) > 0 and len(chunk) > 1:
            chunk = chunk[: -max(over // 2, 1)]
        end = start + len(chunk)
        if end < len(text) and text[end] not in " \n":
            # JSON is often written with no spaces, and then reads best when broken after a comma.
            end = start + (max(chunk.rfind(" "), 0) or chunk.rfind(",") + 1 or len(chunk))
        yield start, end
        if end >= len(text):
            return
        start, room = end + (text[end] in " \n"), max(width, 2)


def width_of(pieces: Sequence[Piece]) -> int:
    return sum(cell_len(_flat(piece.text)) for piece in pieces)


def clipped(pieces: Sequence[Piece], width: int) -> list[Piece]:
    """No wider than `width`, ending in an ellipsis if anything was cut."""
    if width_of(pieces) <= width:
        return list(pieces)
    kept: list[Piece] = []
    for piece in pieces:
        size = width_of([piece])
        if size >= width:
            return (
                [*kept, piece._replace(text=set_cell_size(_flat(piece.text), width - 1) + "…")] if width > 0 else kept
            )
        kept.append(piece)
        width -= size
    return kept


def spread(left: Sequence[Piece], right: Sequence[Piece], width: int) -> list[Piece]:
    """One at each end of the line. The left gives way."""
    room = width - width_of(right)
    left = clipped(left, room - bool(right))
    return [*left, Piece(" " * (room - width_of(left))), *right]


def paint(pieces: Sequence[Piece], width: int, base: Style, styles: Palette) -> Strip:
    segments = [Segment(_flat(piece.text), base + styles[piece.style]) for piece in pieces if piece.text]
    return Strip(segments).adjust_cell_length(width, base)


def link_at(pieces: Sequence[Piece], x: int) -> Hashable:
    for piece in pieces:
        x -= width_of([piece])
        if x < 0:
            return piece.link
    return None


def _flat(text: str) -> str:
    # A no-break space has done its work by now, and a plain one can be searched for and copied.
    return text if text.isprintable() else safe(text).replace("\n", " ").replace("\u00a0", " ")
