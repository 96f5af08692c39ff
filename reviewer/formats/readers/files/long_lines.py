"""Finds a line or a stream that is past its limit, without ever holding it in memory."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from reviewer.formats.readers import limits
from reviewer.formats.readers.files.rows import Place

_BLOCK = 1 << 20
_LINES_AT_THE_TOP = 100


def is_over(file: BinaryIO, limit: int) -> bool:
    """Also for what gzip unpacks, whose size is known only by reading it."""
    file.seek(limit)
    has_more = bool(file.read(1))
    file.seek(0)
    return has_more


def check_lines(file: BinaryIO, place: Place, top_only: bool = False) -> None:
    """Raises BadInput for the first line that is too long. Else the file is back at its start."""
    file.seek(0)
    ends = (block for block in checked_blocks(file, place) if b"\n" in block or b"\r" in block)
    for _ in islice(ends, _LINES_AT_THE_TOP if top_only else None):
        pass
    file.seek(0)


def checked_blocks(file: BinaryIO, place: Place) -> Iterator[bytes]:
    number, length, size = 1, 0, 0
    # A line within one block is within the limit, so only those that cross blocks are measured.
    while block := file.read(min(_BLOCK, limits.MAX_PIECE_BYTES)):
        ending = b"\n" if b"\n" in block else b"\r"
        first_end = block.find(ending)
        length += len(block) if first_end < 0 else first_end
        size += len(block)
        if length > limits.MAX_PIECE_BYTES:
            raise place._replace(line=number).refusal(limits.too_large("This line", limits.MAX_PIECE_BYTES))
        if size > limits.MAX_FILE_BYTES:
            raise place.refusal(limits.too_large("What this holds", limits.MAX_FILE_BYTES))
        if first_end >= 0:
            number += block.count(ending)
            length = len(block) - block.rfind(ending) - 1
        yield block
