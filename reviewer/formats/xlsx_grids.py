"""The sheets of an .xlsx workbook, with each cell as the text that its author saw."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import count, islice
from typing import Any, BinaryIO

from defusedxml.ElementTree import iterparse  # type: ignore[import-untyped]
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils import get_column_letter
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from reviewer.basics.errors import BadInput, Problem
from reviewer.formats.grids import HEADER_WITHIN_LINES, Heading

_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2}|FFF[EF])_", re.IGNORECASE)  # what XML cannot hold
_NUMBER_FORMAT = re.compile(r"(?P<before>[^#0?]*)(?P<whole>[#,]*0[0,]*)(?:\.(?P<decimals>0+))?(?P<after>[^#0?]*)")
_NOT_SHOWN = re.compile(r'\[\$([^]-]*)[^]]*\]|\[[^]]*\]|[_*].|["\\]')  # but for a currency's sign
_NO_VALUE = "cell {} has a formula that was never worked out. Open the workbook in a spreadsheet program, and save it."
_NO_COLUMN = "cell {} has text, but its column has no name. Name the column, or empty the cell."


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl's own drops every `x005F_`, after which an escape cannot be told from text that looks like one."""
        part = next((part for part in self.package.Override if part.ContentType == SHARED_STRINGS), None)
        if part is None:
            return
        tag = f"{{{SHEET_MAIN_NS}}}"
        with self.archive.open(part.PartName[1:]) as xml:
            for _, node in iterparse(xml):
                if node.tag == f"{tag}si":
                    pieces = [*node.findall(f"{tag}t"), *node.findall(f"{tag}r/{tag}t")]
                    self.shared_strings.append("".join(piece.text or "" for piece in pieces))
                    node.clear()


class XlsxGrid:
    def __init__(self, data: BinaryIO, file: str, worksheet: Any) -> None:
        self.file, self.tab = file, worksheet.title
        self.is_hidden = worksheet.sheet_state != "visible"
        self._data, self._worksheet = data, worksheet

    def headings(self) -> Iterator[list[Heading]]:
        for line, row in islice(self._rows(), HEADER_WITHIN_LINES):
            cells = [cell or "" for cell in row]
            if any(cells):
                yield [Heading(line, ", ".join(filter(None, cells)), cells)]

    def records(self, header: Heading) -> Iterator[tuple[int, list[str]] | Problem]:
        width = max(place for place, cell in enumerate(header.cells, 1) if cell)
        for line, row in islice(self._rows(), header.line, None):
            if None in row:
                yield Problem(self.file, line, _NO_VALUE.format(f"{get_column_letter(row.index(None) + 1)}{line}"))
            elif stray := [place for place, cell in enumerate(row[width:], width + 1) if cell]:
                yield Problem(self.file, line, _NO_COLUMN.format(f"{get_column_letter(stray[0])}{line}"))
            else:
                yield line, [cell or "" for cell in row] + [""] * (len(header.cells) - len(row))

    def _rows(self) -> Iterator[tuple[int, list[str | None]]]:
        """openpyxl gives formulas or their values, so the values are read beside them from the first formula on."""
        rows, values = _rows_of(self._worksheet), None
        for line in count(1):
            with _reading(self.file):
                row = next(rows, None)
                if row is None:
                    return
                if values is None and any(cell.data_type == "f" for cell in row):
                    values = _rows_of(_workbook(self._data, values=True)[self.tab], line)
                seen = row if values is None else next(values)
                cells = [_text(cell, typed.data_type == "f") for cell, typed in zip(seen, row, strict=True)]
            yield line, cells


def xlsx_grids(data: BinaryIO, file: str) -> list[XlsxGrid]:
    with _reading(file):
        return [XlsxGrid(data, file, worksheet) for worksheet in _workbook(data, values=False).worksheets]


@contextmanager
def _reading(file: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # they are about styles and extensions, which we do not read
            yield
    except MemoryError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        why = "is a workbook that is damaged or cut short. Save it again, as .xlsx or as CSV UTF-8."
        raise BadInput([Problem(file, None, why)]) from error


def _workbook(data: BinaryIO, values: bool) -> Any:
    reader = _Reader(data, read_only=True, data_only=values, keep_links=False)
    reader.read()
    return reader.wb


def _rows_of(worksheet: Any, first: int = 1) -> Iterator[Any]:
    worksheet.reset_dimensions()  # some programs state a size that leaves rows out
    yield from worksheet.iter_rows(min_row=first)


def _text(cell: Any, is_formula: bool) -> str | None:
    """None for a formula whose value is not in the file."""
    value = cell.value
    if value is None:
        return None if is_formula and cell.data_type == "n" else ""
    if isinstance(value, str):
        typed = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
        return typed.replace("\r\n", "\n").replace("\r", "\n").strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    return _moment(value, cell.number_format)


def _moment(value: datetime | time | timedelta, number_format: str) -> str:
    """In ISO's order, since the order on the screen depends on the computer."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime) and is_datetime(number_format.lower()) == "date":
        return str(value.date())
    return str(value)


def _number(value: float, number_format: str) -> str:
    """With its decimals, leading zeros, commas and signs such as % and $. Any other format gives the plain number."""
    plain = str(value) if isinstance(value, int) else f"{value:.15g}"
    shape = _NUMBER_FORMAT.fullmatch(_NOT_SHOWN.sub(r"\1", number_format.split(";")[0]))
    if shape is None or shape["whole"].endswith(","):
        return plain
    number = abs(Decimal(plain)) * (100 if "%" in shape["after"] else 1)
    decimals = len(shape["decimals"] or "")
    rounded = number.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, Context(prec=400))
    digits = format(rounded, ",f" if "," in shape["whole"] else "f")
    digits = digits.zfill(shape["whole"].count("0") + (decimals and decimals + 1))
    return f"{'-' if value < 0 else ''}{shape['before']}{digits}{shape['after']}".strip()
