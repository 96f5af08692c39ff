"""Sheets with a header: CSV, TSV and .xlsx."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from reviewer.basics.errors import BadInput, Problem
from reviewer.basics.text import one_line
from reviewer.formats.grids import FORMULA, Grid, Heading, TextGrid

MAX_BYTES = 500_000_000
ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"

_SAVE_AS = "Save the sheet as .xlsx or CSV UTF-8"
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": f"an old Excel workbook (.xls), or one with a password. {_SAVE_AS}",
    GZIP: "compressed with gzip. Unpack it",
}


class SheetRow(NamedTuple):
    line: int  # where it starts
    cells: dict[str, str]  # by column, trimmed. Every column asked for is here, empty if the sheet lacks it


@dataclass(frozen=True)
class Sheet:
    columns: list[str]  # as in the header, in lower case with `_` between words
    rows: list[SheetRow]
    problems: list[Problem]  # one for each row that could not be read, and so is not among `rows`


class Table:
    """A grid and the line that is taken for its header. Its rows are read from the file each time."""

    def __init__(self, grid: Grid, header: Heading) -> None:
        self.grid, self.header = grid, header
        self._names = [column_name(cell) for cell in header.cells]
        self.columns = [name for name in self._names if name]

    def rows(self, asked: Sequence[str] = ()) -> Iterator[SheetRow | Problem]:
        if twice := [name for name in asked if self.columns.count(name) > 1]:
            why = f"two columns are named {twice[0]!r}. Rename or delete one."
            raise BadInput([Problem(self.grid.file, self.header.line, why)])
        for record in self.grid.records(self.header):
            if isinstance(record, Problem):
                yield record
            elif any(record[1]) and not self._is_header(record[1]):
                yield SheetRow(record[0], dict.fromkeys(asked, "") | dict(zip(self._names, record[1], strict=False)))

    def _is_header(self, cells: list[str]) -> bool:
        """Sheets that were joined end to end repeat their header among the rows."""
        pairs = zip(cells, self._names, strict=False)
        return len(cells) == len(self._names) > 1 and all(column_name(cell[:200]) == name for cell, name in pairs)


def guard(text: str) -> str:
    """A cell that no spreadsheet will run as a formula. `read_sheet` takes the guard off a CSV's cell again."""
    return f"'{text}" if FORMULA.match(text) else text


def folded(cell: str) -> str:
    """For comparing words and names, which people type in any case, width and spacing, and may end with a stop."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".")


def column_name(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", folded(cell)))


def whole_number(cell: str) -> str:
    """A spreadsheet or pandas writes the id 7 as 7.0, 7.00 or 7,0. Any other cell stays as it is."""
    number = re.fullmatch(r"([0-9]+)([.,]0+)?", folded(cell))
    return number[1] if number else cell


def read_sheet(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Sheet:
    """Raises BadInput unless the file has one sheet with the required columns."""
    file, asked = str(path), [*required, *optional]
    try:
        with path.open("rb") as opened:
            data = opened if opened.seekable() else io.BytesIO(opened.read(MAX_BYTES + 1))
            table = _the_table(grids_in(data, file), file, required, asked)
            rows = list(table.rows(asked))
    except OSError as error:
        raise _refusal(file, f"cannot be read ({error.strerror}).") from error
    except MemoryError:
        raise _refusal(file, "there is not enough memory to read this sheet. Split it.") from None
    problems = [row for row in rows if isinstance(row, Problem)]
    return Sheet(table.columns, [row for row in rows if isinstance(row, SheetRow)], problems)


def grids_in(data: BinaryIO, file: str) -> Sequence[Grid]:
    """By the file's content: a workbook's sheets, or the one of a text file."""
    data.seek(MAX_BYTES)
    if data.read(1):
        raise _refusal(file, f"is larger than {_the_limit()}")
    data.seek(0)
    start = data.read(4)
    for opening, what in _NOT_TEXT.items():
        if start.startswith(opening):
            raise _refusal(file, f"is {what}, and give that file.")
    if start != ZIP:
        return [TextGrid(data, file)]
    _check_workbook(data, file)
    from reviewer.formats.xlsx_grids import xlsx_grids

    return xlsx_grids(data, file)


def table_in(grid: Grid, is_known: Callable[[str], bool], fits: Callable[[list[str]], bool]) -> Table | None:
    """Under the first line that fits, else under the one with the most known columns. None if the grid is empty."""

    def known_columns(table: Table) -> int:
        return sum(map(is_known, {*table.columns}))

    tables = []
    for headings in grid.headings():
        readings = [Table(grid, heading) for heading in headings]
        tables.append(max(readings, key=lambda table: (known_columns(table), len(table.header.cells))))
        if fits(tables[-1].columns):
            return tables[-1]
    return max(tables, key=lambda table: (known_columns(table), len(table.columns) > 1), default=None)


def _check_workbook(data: BinaryIO, file: str) -> None:
    """zipfile never unpacks more than the sizes that are stated."""
    try:
        members = zipfile.ZipFile(data).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise _refusal(file, "is a workbook or a ZIP file that is damaged or cut short. Copy it again.") from None
    if not any(member.filename == "xl/workbook.xml" for member in members):
        raise _refusal(file, f"is a ZIP file, or a workbook other than .xlsx. {_SAVE_AS}, and give that file.")
    if sum(member.file_size for member in members) > MAX_BYTES:
        raise _refusal(file, f"unpacks to more than {_the_limit()}")


def _the_table(grids: Sequence[Grid], file: str, required: Sequence[str], asked: Sequence[str]) -> Table:
    """To read one of two would drop the other in silence. A hidden sheet is not what its author worked on."""
    fits = set(required).issubset
    tables = list(filter(None, (table_in(grid, asked.__contains__, fits) for grid in grids)))
    fitting = [table for table in tables if fits(table.columns)]
    fitting = [table for table in fitting if not table.grid.is_hidden] or fitting
    if not fitting:
        raise BadInput([_no_header(file, tables, required)])
    if len(fitting) > 1:
        tabs = " and ".join(repr(table.grid.tab) for table in fitting)
        raise _refusal(file, f"the sheets {tabs} have the same columns. Hide or delete all but one.")
    return fitting[0]


def _no_header(file: str, tables: list[Table], required: Sequence[str]) -> Problem:
    noun = "columns" if len(required) > 1 else "column"
    expected = f"expected a header row with the {noun} {' and '.join(map(repr, required))}"
    if not tables:
        return Problem(file, None, f"{expected}, but the file is empty.")
    nearest = max(tables, key=lambda table: len({*required} & {*table.columns}))
    where = f" in the sheet {nearest.grid.tab!r}" if nearest.grid.tab else ""
    why = f"{expected}, but found {one_line(nearest.header.text)!r}{where}. Add or rename columns."
    return Problem(file, nearest.header.line, why)


def _the_limit() -> str:
    return f"the limit of {MAX_BYTES // 1_000_000} MB for a sheet. Split it."


def _refusal(file: str, why: str) -> BadInput:
    return BadInput([Problem(file, None, why)])
