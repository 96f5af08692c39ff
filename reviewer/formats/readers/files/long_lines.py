"""Finds a line that is past the limit, without ever holding it in memory."""

from typing import BinaryIO

from reviewer.formats.readers import limits
from reviewer.formats.readers.files.rows import Place

_BLOCK = 1 << 20


def check_lines(file: BinaryIO, place: Place) -> None:
    """Raises BadInput for the first line that is too long. Else the file is back at its start."""
    number, length = 1, 0
    # A line within one block is within the limit, so only those that cross blocks are measured.
    while block := file.read(min(_BLOCK, limits.MAX_PIECE_BYTES)):
        ending = b"\n" if b"\n" in block else b"\r"
        first_end = block.find(ending)
        length += len(block) if first_end < 0 else first_end
        if length > limits.MAX_PIECE_BYTES:
            raise place._replace(line=number).refusal(limits.too_large("This line", limits.MAX_PIECE_BYTES))
        if first_end >= 0:
            number += block.count(ending)
            length = len(block) - block.rfind(ending) - 1
    file.seek(0)
