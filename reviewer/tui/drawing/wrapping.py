"""Fits pieces of text into lines of cells."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from reviewer.tui.drawing.links import Link
from reviewer.tui.drawing.pieces import Block, Piece, block, safe
from reviewer.tui.drawing.themes import Palette


class WrappedBlock:
    """A block with the places where its lines break. A line's pieces are only cut out when it is drawn."""

    def __init__(self, block: Block, width: int) -> None:
        self.block = block
        room = width - cell_len(block.lead.text)
        pieces = block.pieces if block.beside is None else _on_one_line(block.pieces, block.beside, room)
        self._pieces = [piece._replace(text=safe(piece.text)) for piece in pieces]
        text = "".join(piece.text for piece in self._pieces)
        self.lines = list(_breaks(text, room, width - cell_len(block.hang.text)))
        if block.tight:
            self.lines = [(start, end) for start, end in self.lines if end > start] or self.lines[:1]

    def line(self, number: int) -> list[Piece]:
        start, end = self.lines[number]
        pieces, reached = [self.block.hang if number else self.block.lead], 0
        for piece in self._pieces:
            if reached < end and reached + len(piece.text) > start:
                pieces.append(piece._replace(text=piece.text[max(start - reached, 0) : end - reached]))
            reached += len(piece.text)
        return pieces

    def first_line_in(self, style: str) -> int | None:
        reached = 0
        for piece in self._pieces:
            if piece.style == style:
                return bisect_right(self.lines, reached, key=lambda line: line[0]) - 1
            reached += len(piece.text)
        return None


def _on_one_line(left: Sequence[Piece], right: Sequence[Piece], width: int) -> list[Piece]:
    """Where both do not fit, the right one is sure of a third of the line, and on a wide line of more."""
    share = max(width // 3, min(width // 2, 24), width - 56)
    kept = clipped(left, width - min(width_of(right), share))
    return [*kept, *clipped(right, width - width_of(kept))]


def wrap(pieces: Sequence[Piece], width: int, most: int) -> list[list[Piece]]:
    """No more than `most` lines. The last ends in an ellipsis if there was more."""
    wrapped = WrappedBlock(block(*pieces), width)
    lines = [wrapped.line(number) for number in range(min(len(wrapped.lines), most))]
    if len(wrapped.lines) > most:
        lines[-1] = clipped([*lines[-1], Piece(" "), *wrapped.line(most), Piece(" " * width)], width)
    return lines


def _breaks(text: str, first_width: int, width: int) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends in the text."""
    start, room = 0, max(first_width, 2)
    while True:
        chunk = text[start : start + room].partition("\n")[0]
        if not chunk.isascii():
            chunk = _fit_wide_characters(chunk, room)
        end = start + len(chunk)
        if end < len(text) and text[end] not in " \n":
            # JSON is often written with no spaces, and then reads best when broken after a comma.
            end = start + (max(chunk.rfind(" "), 0) or chunk.rfind(",") + 1 or len(chunk))
        yield start, end
        if end >= len(text):
            return
        start = end + 1 if text[end] in " \n" else end
        room = max(width, 2)


def _fit_wide_characters(chunk: str, room: int) -> str:
    while len(chunk) > 1 and (excess := cell_len(chunk) - room) > 0:
        chunk = chunk[: -max(excess // 2, 1)]  # a character takes two cells at most
    return chunk


def width_of(pieces: Sequence[Piece]) -> int:
    return sum(cell_len(_flat(piece.text)) for piece in pieces)


def clipped(pieces: Sequence[Piece], width: int) -> list[Piece]:
    """No wider than `width`, ending in an ellipsis if anything was cut."""
    if width_of(pieces) <= width:
        return list(pieces)
    if width <= 0:
        return []
    kept: list[Piece] = []
    for piece in pieces:
        size = width_of([piece])
        if size >= width:
            return [*kept, piece._replace(text=set_cell_size(_flat(piece.text), width - 1) + "…")]
        kept.append(piece)
        width -= size
    return kept


def spread(left: Sequence[Piece], right: Sequence[Piece], width: int) -> list[Piece]:
    """One at each end of the line. If both do not fit, the left one is cut."""
    room = width - width_of(right)
    left = clipped(left, room - 1 if right else room)
    return [*left, Piece(" " * (room - width_of(left))), *right]


def paint(pieces: Sequence[Piece], width: int, base: Style, styles: Palette) -> Strip:
    segments = [Segment(_flat(piece.text), base + styles[piece.style]) for piece in pieces if piece.text]
    return Strip(segments).adjust_cell_length(width, base)


def link_at(pieces: Sequence[Piece], x: int) -> Link | None:
    for piece in pieces:
        x -= width_of([piece])
        if x < 0:
            return piece.link
    return None


def _flat(text: str) -> str:
    # Lines are broken by now, so no-break spaces become plain ones, which can be searched for and copied.
    return text if text.isprintable() else safe(text).replace("\n", " ").replace("\u00a0", " ")
