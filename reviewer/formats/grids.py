"""Cells in rows, before any row is known to be the header. CSV and TSV as people and spreadsheets really save them."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import BinaryIO, NamedTuple, Protocol

from reviewer.basics.errors import BadInput, Problem
from reviewer.basics.text import encoding_of

HEADER_WITHIN_LINES = 50
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@])")

_LONGEST_HEADER = 1_000_000
_LONGEST_CELL = 2**31 - 1
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\uffff"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)  # a first line that names the delimiter, for Excel
_BAD_QUOTES = 'a cell opens with " but does not end with one. Put the whole cell in quotes, and double each " in it.'
_TOO_WIDE = "has {} cells, and the header has {}. Put quotes around a cell that holds {!r}."


class Heading(NamedTuple):
    """One way to read a line that may be the header."""

    line: int
    text: str
    cells: list[str]
    delimiter: str = ""


class Grid(Protocol):
    file: str  # for messages
    tab: str  # its name in a workbook
    is_hidden: bool

    def headings(self) -> Iterator[list[Heading]]:
        """The ways to read each of the first lines that hold text."""

    def records(self, header: Heading) -> Iterator[tuple[int, list[str]] | Problem]:
        """The trimmed cells of each row under the header, with its first line. Each call starts again."""


class TextGrid:
    tab, is_hidden = "", False

    def __init__(self, data: BinaryIO, file: str) -> None:
        self.file, self._data = file, data
        data.seek(0)
        self._encoding, self._errors = encoding_of(data.read(4)), "strict"
        data.seek(0)
        if self._encoding == "utf-8-sig" and all(line.decode("utf-8", "ignore").isascii() for line in data):
            self._encoding, self._errors = "cp1252", "replace"  # as Excel saves "CSV"

    def headings(self) -> Iterator[list[Heading]]:
        lines = [line[:_LONGEST_HEADER] for line in islice(self._lines(), HEADER_WITHIN_LINES)]
        declared = _DECLARED.match(lines[0]) if lines else None
        delimiters = declared[1] if declared else _DELIMITERS
        for number, line in enumerate(lines, 1):
            if line.strip(_DELIMITERS + " \n") and not (declared and number == 1):
                yield [Heading(number, line, _split(line, delimiter), delimiter) for delimiter in delimiters]

    def records(self, header: Heading) -> Iterator[tuple[int, list[str]] | Problem]:
        width = len(header.cells)
        # A sheet of one column may be saved with no quotes around its commas.
        delimiter = header.delimiter if width > 1 else _NO_DELIMITER
        for line, cells in islice(self._parsed(delimiter, header.line - 1), 1, None):
            if cells is None:
                yield Problem(self.file, line, _BAD_QUOTES)
            elif any(cell.strip() for cell in cells[width:]):
                yield Problem(self.file, line, _TOO_WIDE.format(len(cells), width, delimiter))
            else:
                yield line, [_unguarded(cell).strip() for cell in cells]

    def _parsed(self, delimiter: str, skip: int) -> Iterator[tuple[int, list[str] | None]]:
        """None stands for a record whose quotes do not pair up."""
        csv.field_size_limit(_LONGEST_CELL)
        reader = csv.reader(islice(self._lines(), skip, None), delimiter=delimiter, skipinitialspace=True, strict=True)
        while True:
            line = skip + reader.line_num + 1
            try:
                yield line, next(reader)
            except StopIteration:
                return
            except csv.Error:
                yield line, None

    def _lines(self) -> Iterator[str]:
        self._data.seek(0)
        text = io.TextIOWrapper(self._data, self._encoding, self._errors, newline="\n")
        try:
            for piece in text:
                lines = piece.replace("\r\r\n", "\n").rstrip("\x1a\0")
                yield from io.StringIO(lines, newline=None) if "\r" in lines else [lines]
        except UnicodeError:
            why = "is not all in one text encoding that can be told. Save it as CSV UTF-8."
            raise BadInput([Problem(self.file, None, why)]) from None
        finally:
            with suppress(ValueError):  # the file may have been closed by now
                text.detach()


def _split(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error, ValueError):
        return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True))
    return []


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
