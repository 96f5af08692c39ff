"""Tells the format of each JSON row by its content, and hands it to that format's reader."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby

from reviewer.basics.errors import BadInput, NotSaved, Problem
from reviewer.formats.readers import limits
from reviewer.formats.readers.conversations.chat_shape import is_any_message
from reviewer.formats.readers.conversations.digging import dig
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.json_rows import JsonRow
from reviewer.formats.readers.files.rows import BadRow, attempt
from reviewer.formats.readers.sources import JSON_SOURCES, KNOWN_FORMATS, adk_session, tau
from reviewer.formats.readers.sources.case_sheet import SheetCase
from reviewer.formats.readers.sources.pages import JsonSource
from reviewer.formats.readers.sources.unknown_rows import nearest_format, why_unknown
from reviewer.formats.readers.traces.joining import Joiner
from reviewer.formats.readers.traces.span import Span
from reviewer.formats.readers.traces.span_store import SpanStore

Item = Transcript | ExportedRun | SheetCase

_UNKNOWN_ROWS_TO_GIVE_UP = 100


def read_rows(rows: Iterable[JsonRow | Problem]) -> Iterator[Item | Problem]:
    """The rows of all the JSON files of an import, in order. An item's `place.file` says which file it is from.

    What is joined from several rows comes after the last file. So does the one BadInput that names every file in which
    nothing is recognised.
    """
    refused: list[Problem] = []
    try:
        with closing(SpanStore()) as store:
            joiner = Joiner(store)
            for _, of_one_file in groupby(rows, key=_file_of):
                items = _read_file(_with_lists_whole(of_one_file), refused)
                yield from tau.with_crashes_placed(_without_spans(items, joiner))
            yield from joiner.transcripts()
    except sqlite3.OperationalError as error:
        raise NotSaved("the folder for temporary files", OSError(error)) from None
    if refused:
        raise BadInput(refused)


def _file_of(row: JsonRow | Problem) -> str:
    return row.file if isinstance(row, Problem) else row.place.file


def _without_spans(items: Iterable[Item | Span | Problem], joiner: Joiner) -> Iterator[Item | Problem]:
    for item in items:
        if not isinstance(item, Span):
            yield item
        elif problem := attempt(item.place, lambda _, span: joiner.add(span), item):
            yield problem


def _read_file(rows: Iterable[JsonRow | Problem], refused: list[Problem]) -> Iterator[Item | Span | Problem]:
    """A file in which nothing is recognised gets one message, not one for each row."""
    unknown: list[JsonRow] = []
    any_recognised = False
    for row in rows:
        if isinstance(row, Problem):
            yield row
        elif source := _source_of(row):
            yield from (place.problem(why_unknown(value)) for place, value in unknown)
            unknown, any_recognised = [], True
            yield from _read_row(source, row)
        elif any_recognised:
            yield row.place.problem(why_unknown(row.value))
        else:
            unknown.append(row)
            if len(unknown) == _UNKNOWN_ROWS_TO_GIVE_UP:
                break
    if unknown:
        place, value = unknown[0]
        refused.append(place.problem(f"{why_unknown(value)} {nearest_format(value)} reviewer reads {KNOWN_FORMATS}."))


def _read_row(source: JsonSource, row: JsonRow) -> Iterator[Item | Span | Problem]:
    try:
        yield from source.read(row.place, row.value)
    except BadRow as error:
        yield row.place.problem(str(error))
    except RecursionError:
        yield row.place.problem(limits.TOO_DEEP)


def _source_of(row: JsonRow) -> JsonSource | None:
    return next((source for source in JSON_SOURCES if source.recognises(row.value)), None)


def _with_lists_whole(rows: Iterable[JsonRow | Problem]) -> Iterator[JsonRow | Problem]:
    """A list of messages that have no `role` comes item by item. ADK's events may also be a line each."""
    held: list[JsonRow] = []
    for row in rows:
        if held and not _goes_on(held[-1], row):
            yield _as_one(held)
            held = []
        if isinstance(row, JsonRow) and (held or _opens_a_list(row)):
            held.append(row)
        else:
            yield row
    if held:
        yield _as_one(held)


def _opens_a_list(row: JsonRow) -> bool:
    if adk_session.is_event(row.value):
        return not adk_session.names_its_session(row.value)
    return row.place.part == "item 1" and is_any_message(row.value) and not _source_of(row)


def _goes_on(last: JsonRow, row: JsonRow | Problem) -> bool:
    if isinstance(row, Problem) or row.place.part == "item 1" or adk_session.names_its_session(row.value):
        return False
    is_same_session = dig(last.value, "session_id") == dig(row.value, "session_id")
    return is_same_session and (row.place.part.startswith("item ") or adk_session.is_event(row.value))


def _as_one(items: list[JsonRow]) -> JsonRow:
    return JsonRow(items[0].place.at(""), [item.value for item in items])
