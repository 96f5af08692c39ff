"""Tells what rows with named columns hold: cases, messages, inputs and outputs, or another tool's records."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from reviewer.basics.errors import BadInput, Problem
from reviewer.basics.text import one_line
from reviewer.formats.readers.conversations.chat_shape import is_any_message
from reviewer.formats.readers.files.json_rows import JsonRow
from reviewer.formats.readers.files.named_rows import NamedRows, quoted, rows_of_json, rows_of_sheet, sheet_as_json
from reviewer.formats.readers.files.rows import Place, shown
from reviewer.formats.readers.recognising import Item
from reviewer.formats.readers.sources import JSON_SOURCES, adk_session, sheet_columns
from reviewer.formats.readers.sources.case_sheet import CaseSheet
from reviewer.formats.readers.sources.message_sheet import MessageSheet, message_sheet, role_column
from reviewer.formats.readers.sources.pair_sheet import PairSheet, candidates, pair_sheet
from reviewer.formats.readers.sources.sheet_columns import ColumnFlags
from reviewer.formats.sheets import Table, grids_in, table_in

_ROWS_TO_TELL = 100
_LONGEST_NAME = 60
_HOLDERS = ("data", "rows", "items", "records", "results", "examples", "samples")

_Sheet = CaseSheet | MessageSheet | PairSheet


class Found(NamedTuple):
    format: str  # in words, for the summary
    item: Item


class PassedOver(NamedTuple):
    name: str
    why: str


Reading = Found | JsonRow | Problem | PassedOver


def read_sheets(file: BinaryIO, place: Place, flags: ColumnFlags) -> Iterator[Reading]:
    """Of a workbook, every sheet that is understood. The others are passed over, unless there are only such."""
    tables = _tables(file, place, flags)
    unread: list[tuple[Table, Place]] = []
    for table in tables:
        here = place.at(f"sheet {shown(table.grid.tab)}") if len(tables) > 1 else place
        readings = None if table.grid.is_hidden else _readings(table, here, flags)
        if readings is None:
            unread.append((table, here))
        else:
            yield from readings
    if unread and len(unread) == len(tables):
        raise BadInput(_not_understood(table, here, flags) for table, here in unread)
    for table, here in unread:
        why = "hidden" if table.grid.is_hidden else "no columns of runs or cases"
        yield PassedOver(f"{here.part} of {place.file}", why)


def read_records(records: Iterable[JsonRow | Problem], place: Place, flags: ColumnFlags) -> Iterator[Reading]:
    """Rows of JSON or Parquet are read as a sheet where a flag names their fields, or no other format claims them."""
    first = _first_rows(records)
    if sheet := _sheet_of_records(records, first, place, flags):
        return _found(sheet)
    inner, beside = _rows_inside(first[0], flags) if len(first) == 1 else ([], [])
    if inner and len(list(islice(records, 2))) == 1 and (sheet := _sheet_of_records(inner, inner, place, flags)):
        return chain(_found(sheet), (PassedOver(f"{shown(key)} of {place.file}", "no rows") for key in beside))
    return iter(records)


def _first_rows(records: Iterable[JsonRow | Problem]) -> list[JsonRow]:
    """Up to the first that another format claims."""
    first = []
    for row in islice(records, _ROWS_TO_TELL):
        if isinstance(row, JsonRow):
            first.append(row)
            if _is_claimed(row):
                break
    return first


def _sheet_of_records(
    records: Iterable[JsonRow | Problem], first: list[JsonRow], place: Place, flags: ColumnFlags
) -> _Sheet | None:
    """JSON is never taken for cases: any error report has a `message`."""
    rows = rows_of_json(records, first, place)
    flags.seen |= dict.fromkeys(rows.columns)
    sheet = _flagged(rows, flags)
    if sheet or not first or _are_records(rows, first[-1:]) or adk_session.is_event(first[0].value):
        return sheet
    if rows.first_of([*sheet_columns.CONVERSATION, *flags.among("conversation", rows.columns)]):
        sheet = _messages(rows, flags, needs=sheet_columns.TEXT)
    return sheet or (None if is_any_message(first[0].value) else pair_sheet(rows, flags))


def _rows_inside(document: JsonRow, flags: ColumnFlags) -> tuple[list[JsonRow], list[str]]:
    """Those of {"data": [...]}, with the keys beside them, or of one list with several conversations' messages."""
    place, value = document
    items, beside = [], []
    if isinstance(value, list) and _conversations_in(value, flags) > 1:
        items = value
    elif isinstance(value, dict) and not _is_claimed(document):
        key = next((key for key in _HOLDERS if isinstance(value.get(key), list)), None)
        items, beside = value.get(key, []), [other for other in value if other != key]
    return [JsonRow(place.at(f"item {number}"), item) for number, item in enumerate(items, 1)], beside


def _conversations_in(messages: list[Any], flags: ColumnFlags) -> int:
    threads = [name for name in sheet_columns.CONVERSATION_ID if not name.startswith("trace")]
    rows = [JsonRow(Place(""), message) for message in messages]
    named = rows_of_json(rows, rows[:1], Place(""))
    column = named.first_of([*flags.among("conversation", named.columns), *threads])
    return len({row.cells.get(column) for row in named.good()} - {None, ""}) if column else 0


def _tables(file: BinaryIO, place: Place, flags: ColumnFlags) -> list[Table]:
    is_known, is_header = partial(sheet_columns.is_known, flags=flags), partial(sheet_columns.is_header, flags=flags)
    return [table for grid in grids_in(file, place.file) if (table := table_in(grid, is_known, is_header))]


def _readings(table: Table, place: Place, flags: ColumnFlags) -> Iterator[Reading] | None:
    rows = rows_of_sheet(table, place)
    flags.seen |= dict.fromkeys(rows.columns)
    sheet = _flagged(rows, flags) or _messages(rows, flags, needs=sheet_columns.TEXT)
    if sheet is None and "message" in rows.columns:
        sheet = CaseSheet(rows)
    if sheet is None and _are_records(rows, sheet_as_json(table, place)):
        return sheet_as_json(table, place)
    sheet = sheet or pair_sheet(rows, flags) or _messages(rows, flags, needs=rows.columns)
    return _found(sheet) if sheet else None


def _are_records(rows: NamedRows, as_json: Iterable[JsonRow | Problem]) -> bool:
    return sheet_columns.are_spans(rows.columns) or any(map(_is_claimed, islice(as_json, _ROWS_TO_TELL)))


def _flagged(rows: NamedRows, flags: ColumnFlags) -> _Sheet | None:
    if flags.among("input", rows.columns) or flags.among("output", rows.columns):
        sheet = pair_sheet(rows, flags)
        if sheet is None:
            raise rows.place.refusal(_what_is_missing(rows, flags))
        return sheet
    if flags.among("role", rows.columns) or flags.among("text", rows.columns):
        return _messages(rows, flags, needs=rows.columns)
    return None


def _messages(rows: NamedRows, flags: ColumnFlags, needs: Iterable[str]) -> MessageSheet | None:
    role = role_column(rows, flags) if rows.first_of(needs) else ""
    return message_sheet(rows, role, flags) if role else None


def _found(sheet: _Sheet) -> Iterator[Found | Problem]:
    words = sheet.format
    return (item if isinstance(item, Problem) else Found(words, item) for item in sheet.read())


def _is_claimed(row: JsonRow | Problem) -> bool:
    return isinstance(row, JsonRow) and any(source.recognises(row.value) for source in JSON_SOURCES)


def _not_understood(table: Table, place: Place, flags: ColumnFlags) -> Problem:
    rows, place = rows_of_sheet(table, place), place._replace(line=table.header.line)
    if table.grid.is_hidden:
        return place.problem("This sheet is hidden. Unhide it to import it.")
    is_prose = len(rows.columns) < 2 or max(map(len, rows.columns)) > _LONGEST_NAME
    if is_prose and not any(candidates(rows, flags)):
        return place.problem(
            f"This is neither JSON nor a sheet with a header. It has {one_line(table.header.text)!r}. "
            "The nearest format is a sheet of cases, with the header 'message' and what a human says in each row."
        )
    return place.problem(_what_is_missing(rows, flags))


def _what_is_missing(rows: NamedRows, flags: ColumnFlags) -> str:
    """What was seen, and what it would take to be the nearest format."""
    inputs, outputs = candidates(rows, flags)
    if {"run", "verdict"} <= {*rows.columns}:
        advice = "It is nearest to a sheet of verdicts, which `reviewer mark SUITE --from FILE` reads."
    elif inputs:
        advice = (
            "It is nearest to a sheet of inputs and outputs: name the agent's answers with --output-column. "
            f"For cases with no answers yet, rename {shown(inputs[0])} to 'message' in a CSV."
        )
    elif outputs:
        advice = "It is nearest to a sheet of inputs and outputs: name what the human said with --input-column."
    elif rows.first_of(("expect", "route", "difficulty")):
        advice = "It is nearest to a sheet of cases: add a column 'message' with what the human says."
    elif rows.first_of([*sheet_columns.TEXT, *sheet_columns.ROLE, *flags.among("text", rows.columns)]):
        advice = (
            "It is nearest to a sheet with a message a row: name its columns with --role-column, --text-column and "
            "--conversation-column. The roles should be such as user and assistant."
        )
    else:
        advice = (
            "The nearest format is a sheet of inputs and outputs: name them with --input-column and --output-column. "
            "For a message a row, give --role-column, --text-column and --conversation-column. "
            "A sheet of cases has a column 'message'."
        )
    return f"This has the {'columns' if len(rows.columns) > 1 else 'column'} {quoted(rows.columns)}. {advice}"
