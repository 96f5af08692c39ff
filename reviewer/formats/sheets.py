"""CSV and TSV files as people and spreadsheets really save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from reviewer.basics.errors import BadInput, Problem
from reviewer.basics.text import decode, one_line

MAX_BYTES = 500_000_000
HEADER_WITHIN_LINES = 50

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\uffff"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)  # a first line that names the delimiter, for Excel
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@])")
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods or .numbers) or a ZIP file. Save the sheet as CSV UTF-8",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls). Save the sheet as CSV UTF-8",
    b"\x1f\x8b": "compressed with gzip. Unpack it",
}


class SheetRow(NamedTuple):
    line: int  # where it starts
    cells: dict[str, str]  # by column, trimmed. Every column asked for is here, empty if the sheet lacks it


@dataclass(frozen=True)
class Sheet:
    columns: list[str]  # as in the header, in lower case with `_` between words
    rows: list[SheetRow]
    problems: list[Problem]  # one for each row that could not be read, and so is not among `rows`


class _Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def guard(text: str) -> str:
    """A cell that no spreadsheet will run as a formula. `read_sheet` takes the guard off again."""
    return f"'{text}" if _FORMULA.match(text) else text


def folded(cell: str) -> str:
    """For comparing words and names, which people type in any case, width and spacing, and may end with a stop."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".")


def whole_number(cell: str) -> str:
    """A spreadsheet or pandas writes the id 7 as 7.0, 7.00 or 7,0. Any other cell stays as it is."""
    number = re.fullmatch(r"([0-9]+)([.,]0+)?", folded(cell))
    return number[1] if number else cell


def read_sheet(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), or_any_of: Sequence[str] = ()
) -> Sheet:
    """Raises BadInput unless the file is text with a header that has the required columns, or one of `or_any_of`."""
    try:
        text, asked = _text_of(path), [*required, *optional]
        header = _find_header(str(path), text, required, {*asked, *or_any_of}, or_any_of)
        if twice := [name for name in asked if header.columns.count(name) > 1]:
            why = f"two columns are named {twice[0]!r}. Rename or delete one."
            raise BadInput([Problem(str(path), header.line, why)])
        return _read_rows(str(path), text, header, asked)
    except MemoryError:
        raise BadInput([Problem(str(path), None, "there is not enough memory to read this sheet. Split it.")]) from None


def _read_rows(file: str, text: str, header: _Header, asked: Sequence[str]) -> Sheet:
    columns, rows, problems = header.columns, [], []
    for line, cells in islice(_records(text, header.delimiter, header.line - 1), 1, None):
        if cells is None:
            problems.append(Problem(file, line, _BAD_QUOTES))
        elif _has_text(cells[len(columns) :]):
            problems.append(Problem(file, line, _TOO_WIDE.format(len(cells), len(columns), header.delimiter)))
        elif _has_text(cells) and not _is_header(cells, columns):
            given = dict(zip(columns, map(_value, cells), strict=False))
            rows.append(SheetRow(line, dict.fromkeys(asked, "") | given))
    return Sheet([name for name in columns if name], rows, problems)


def _has_text(cells: list[str]) -> bool:
    return any(cell.strip() for cell in cells)


def _text_of(path: Path) -> str:
    def refuse(why: str) -> BadInput:
        return BadInput([Problem(str(path), None, why)])

    try:
        with path.open("rb") as file:
            data = None if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise refuse(f"cannot be read ({error.strerror}).") from error
    if data is None or len(data) > MAX_BYTES:
        raise refuse(f"is larger than the limit of {MAX_BYTES // 1_000_000} MB for a sheet. Split it.")
    for opening, what in _NOT_TEXT.items():
        if data.startswith(opening):
            raise refuse(f"is {what}, and give that file.")
    try:
        text = decode(data, allow_windows_1252=True)
    except UnicodeDecodeError as error:
        raise refuse("is not all in one text encoding that can be told. Save it as CSV UTF-8.") from error
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")


def _find_header(file: str, text: str, required: Sequence[str], known: set[str], or_any_of: Sequence[str]) -> _Header:
    lines = text[:1_000_000].split("\n")[:HEADER_WITHIN_LINES]
    candidates = []
    for header in _possible_headers(lines, _DECLARED.match(text), known):
        columns = header.columns
        if {*required} <= {*columns} or (len(columns) > 1 and {*or_any_of} & {*columns}):
            # A sheet of one column may be saved with no quotes around its commas.
            return header if len(columns) > 1 else header._replace(delimiter=_NO_DELIMITER)
        candidates.append(header)
    nearest = max(candidates, key=lambda header: len(known & {*header.columns}), default=None)
    noun = "columns" if len(required) > 1 else "column"
    expected = f"expected a header row with the {noun} {' and '.join(map(repr, required))}"
    if nearest is None:
        raise BadInput([Problem(file, None, f"{expected}, but the file is empty.")])
    why = f"{expected}, but found {one_line(lines[nearest.line - 1])!r}. Add or rename columns."
    raise BadInput([Problem(file, nearest.line, why)])


def _possible_headers(lines: list[str], declared: re.Match[str] | None, known: set[str]) -> Iterator[_Header]:
    """Each line that holds text, split by the delimiter that gives the most known columns."""
    delimiters = declared[1] if declared else _DELIMITERS
    for number, line in enumerate(lines, 1):
        if line.strip(_DELIMITERS + " ") and not (declared and number == 1):
            readings = [_Header(number, delimiter, _columns(line, delimiter)) for delimiter in delimiters]
            yield max(readings, key=lambda header: (len(known & {*header.columns}), len(header.columns)))


def _columns(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error, ValueError):
        return [_name(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    return []


def _name(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", folded(cell)))


def _is_header(cells: list[str], columns: list[str]) -> bool:
    """Sheets that were joined end to end repeat their header among the rows."""
    return len(cells) == len(columns) > 1 and all(_name(a[:200]) == b for a, b in zip(cells, columns, strict=True))


def _records(text: str, delimiter: str, skip: int) -> Iterator[tuple[int, list[str] | None]]:
    """Each record with its first line. None stands for one whose quotes do not pair up."""
    csv.field_size_limit(MAX_BYTES)
    lines = islice(io.StringIO(text, newline="\n"), skip, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = skip + reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield line, None


def _value(cell: str) -> str:
    return (cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell).strip()


_BAD_QUOTES = 'a cell opens with " but does not end with one. Put the whole cell in quotes, and double each " in it.'
_TOO_WIDE = "has {} cells, and the header has {}. Put quotes around a cell that holds {!r}."
