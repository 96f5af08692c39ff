"""Cells that hold text as text, and no more of it than a row can show."""

import re
from collections.abc import Iterator
from math import ceil
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter

from reviewer.basics.errors import UserError
from reviewer.basics.text import visible

MOST_LINES = 22  # so that a row fits a small screen
_LINE_POINTS, _MOST_POINTS = 13.5, 409
_MOST_ROWS = 1_048_576
_LOOKS_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{1,4}_)")
_NOT_IN_XML = re.compile("[\ufffe\uffff]")

_LOOKS: dict[str, tuple[dict[str, Any], str | None]] = {  # a font and a background
    "text": ({}, None),
    "human": ({}, "E8F0FA"),
    "aside": ({"color": "555555"}, None),
    "answer": ({}, "FFF8DC"),
    "link": ({"color": "0B57D0", "underline": "single"}, None),
    "heading": ({"bold": True, "color": "FFFFFF"}, "33475B"),
}


def new_workbook() -> Workbook:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "reviewer"
    edge = Side("thin", color="D0D0D0")
    for name, (font, colour) in _LOOKS.items():
        style = NamedStyle(name, Font(name="Arial", size=10, **font), border=Border(edge, edge, edge, edge))
        style.alignment = Alignment(vertical="top", wrap_text=True)
        if name == "answer":
            style.number_format = "@"  # so that what is typed, such as 007 or =1+1, stays as typed
        if colour:
            style.fill = PatternFill("solid", fgColor=colour)
        book.add_named_style(style)
    book.add_named_style(NamedStyle("help", Font(name="Arial", size=10)))
    book.add_named_style(NamedStyle("name", Font(name="Arial", size=12, bold=True)))
    return book


class Tab:
    """A sheet that is written from the top down. Each row is given its height, as LibreOffice would not work it out."""

    def __init__(self, book: Workbook, title: str, widths: list[int]) -> None:
        self.sheet = book.create_sheet(title)
        self.rows, self._widths = 0, widths
        for place, width in enumerate(widths, 1):
            self.sheet.column_dimensions[get_column_letter(place)].width = width
        self.sheet.sheet_view.showGridLines = False
        self.sheet.page_setup.orientation, self.sheet.page_setup.fitToHeight = "landscape", 0
        self.sheet.sheet_properties.pageSetUpPr.fitToPage = True

    def add(self, *cells: tuple[str, str]) -> None:
        """Each is a text and the name of a style."""
        self.rows += 1
        if self.rows > _MOST_ROWS:
            raise UserError("These conversations are too long for one workbook. Split them, as with --share 1/10.")
        for place, (text, style) in enumerate(cells, 1):
            cell = self.sheet.cell(self.rows, place)
            cell.style = style
            if text:
                cell.value = _LOOKS_LIKE_AN_ESCAPE.sub("_x005F_", shown(text))
                cell.data_type = "s"  # openpyxl would take =1+1 for a formula, and #N/A for an error
        wrapped = zip(cells, self._widths, strict=False)
        lines = [_lines_in(shown(text), width) for (text, style), width in wrapped if style not in ("help", "name")]
        self.sheet.row_dimensions[self.rows].height = min(max([1, *lines]) * _LINE_POINTS + 4, _MOST_POINTS)


def shown(text: str) -> str:
    """As the reader sees it in a cell."""
    return _NOT_IN_XML.sub(lambda sign: f"<U+{ord(sign[0]):04X}>", visible(text))


def cellfuls(text: str, width: int, most_lines: int = MOST_LINES) -> Iterator[str]:
    """The whole text, in parts that each fit a row in a column of this width. It is cut at line ends or spaces."""
    longest = width * most_lines // 3
    part, lines = "", 0
    for stretch in re.findall(rf".{{0,{longest}}}(?:\n|\Z)|.{{1,{longest}}} |.{{{longest}}}", shown(text)):
        needed = _lines_needed(stretch, width) if stretch else 0
        if part and lines + needed > most_lines:
            yield part.removesuffix("\n")
            part, lines = "", 0
        part, lines = part + stretch, lines + needed
    yield part


def _lines_in(text: str, width: int) -> int:
    return sum(_lines_needed(line, width) for line in text.split("\n"))


def _lines_needed(line: str, width: int) -> int:
    """A generous guess: capitals are wider than the digits that a column is measured in, and some scripts twice."""
    wide = len(line) - len(line.encode("ascii", "ignore")) + 4 * line.count("\t")
    length = len(line) + wide + 0.5 * sum(map(str.isupper, line))
    return 1 if length <= width else ceil(length / (width - 4))  # wrapping at words wastes the ends of lines
