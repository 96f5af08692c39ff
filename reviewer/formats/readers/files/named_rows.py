"""Rows with named columns, whether from a sheet or from JSON or Parquet. They can be read again, so none is held."""

import ast
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from reviewer.basics.errors import BadInput, Problem
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json, listed
from reviewer.formats.readers.files.json_rows import JsonRow, parse_or_keep
from reviewer.formats.readers.files.rows import Place, attempt, shown
from reviewer.formats.sheets import Table, column_name, whole_number

_MOST_COLUMNS_NAMED = 30
_PYTHON = re.compile(r"\[*\{'")
_LONGEST_PYTHON = 1_000_000  # characters; parsing it takes up to some hundred times that in memory
_name_of_key = lru_cache(maxsize=1000)(column_name)


class Row(NamedTuple):
    place: Place
    cells: dict[str, str]  # by column, trimmed
    nested: JsonObject  # the lists and objects among them, where the file has such


@dataclass(frozen=True)
class NamedRows:
    place: Place
    columns: list[str]  # in lower case with `_` between words
    read: Callable[[], Iterator[Row | Problem]]

    def good(self) -> Iterator[Row]:
        return (row for row in self.read() if isinstance(row, Row))

    def first_of(self, names: Iterable[str]) -> str:
        return next((name for name in names if name in self.columns), "")

    def require_once(self, names: Iterable[str]) -> None:
        if twice := [name for name in names if self.columns.count(name) > 1]:
            raise self.place.refusal(f"Two columns are named {twice[0]!r}. Rename or delete one.")

    def grouped(self, column: str) -> Iterator[tuple[str, list[Row]]]:
        """The rows that share a name, as soon as they and the groups before are all read. Nameless rows are alone."""
        last, problems = {}, []
        for number, row in enumerate(self.read()):
            if isinstance(row, Problem):
                problems.append(row)
            else:
                last[_group_of(row, column, number)] = number
        if problems:  # to skip such a row would leave some conversation without one of its messages
            raise BadInput(problems)
        names, waiting = iter(last), dict[str | int, list[Row]]()
        due = next(names, None)
        for number, row in enumerate(self.good()):
            waiting.setdefault(_group_of(row, column, number), []).append(row)
            while due is not None and last[due] <= number:
                yield due if isinstance(due, str) else "", waiting.pop(due, [])
                due = next(names, None)
        if waiting or due is not None:
            raise self.place.refusal("This file changed while it was read. Import it again.")


def quoted(columns: Iterable[str]) -> str:
    return listed([shown(name) for name in columns], _MOST_COLUMNS_NAMED)


def _group_of(row: Row, column: str, number: int) -> str | int:
    return whole_number(row.cells.get(column, "")) or number


def rows_of_sheet(table: Table, place: Place) -> NamedRows:
    def read() -> Iterator[Row | Problem]:
        for row in table.rows():
            here = Place(place.file, row.line, place.part)
            yield here.problem(row.message) if isinstance(row, Problem) else Row(here, row.cells, {})

    return NamedRows(place, table.columns, read)


def sheet_as_json(table: Table, place: Place) -> Iterator[JsonRow | Problem]:
    """For a tool's records that were saved as a sheet: the columns as spelled there, and JSON text as what it holds."""
    spelled = {column_name(cell): cell.strip() for cell in table.header.cells}
    for row in rows_of_sheet(table, place).read():
        if isinstance(row, Problem):
            yield row
        else:
            yield JsonRow(row.place, {spelled[name]: structured(cell) for name, cell in row.cells.items() if cell})


def structured(cell: str) -> Any:
    """The list or object that a cell holds as JSON, or in Python's notation, as pandas writes it. Else the cell."""
    if _PYTHON.match(cell) and len(cell) <= _LONGEST_PYTHON:
        with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            return parse_or_keep(json.dumps(ast.literal_eval(cell)))
    return parse_or_keep(cell) if cell.startswith(("[", "{")) else cell


def rows_of_json(records: Iterable[JsonRow | Problem], first: Sequence[JsonRow], place: Place) -> NamedRows:
    """`records` starts again each time. The `first` of them tell the columns."""

    def read() -> Iterator[Row | Problem]:
        return (row if isinstance(row, Problem) else attempt(row.place, _row, row.value) for row in records)

    keys = dict.fromkeys(key for row in first if isinstance(row.value, dict) for key in row.value)
    return NamedRows(place, list(dict.fromkeys(filter(None, map(_name_of_key, keys)))), read)


def _row(place: Place, record: Any) -> Row | Problem:
    if not isinstance(record, dict):
        return place.problem(f"This is {shown(record)}, but should be an object like the other rows.")
    values = {_name_of_key(key): value for key, value in record.items()}
    nested = {name: value for name, value in values.items() if isinstance(value, dict | list)}
    return Row(place, {name: _cell(value) for name, value in values.items()}, nested)


def _cell(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else as_json(value)
