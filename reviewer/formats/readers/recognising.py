"""Tells the format of each JSON row by its content, and hands it to that format's reader."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from reviewer.basics.errors import BadInput, Problem
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.json_rows import JsonRow, is_message
from reviewer.formats.readers.files.rows import shown
from reviewer.formats.readers.sources import JSON_SOURCES, KNOWN_FORMATS, JsonSource, tau
from reviewer.formats.readers.sources.case_sheet import SheetCase

Item = Transcript | ExportedRun | SheetCase

_UNKNOWN_ROWS_TO_GIVE_UP = 100


def read_rows(rows: Iterable[JsonRow | Problem]) -> Iterator[Item | Problem]:
    """The rows of all the JSON files of an import, in order. An item's `place.file` says which file it is from.

    What is joined from several rows comes after the last file. So does the one BadInput that names every file in which
    nothing is recognised.
    """
    refused: list[Problem] = []
    for _, of_one_file in groupby(rows, key=_file_of):
        yield from tau.with_crashes_placed(_read_file(of_one_file, refused))
    if refused:
        raise BadInput(refused)


def _file_of(row: JsonRow | Problem) -> str:
    return row.file if isinstance(row, Problem) else row.place.file


def _read_file(rows: Iterable[JsonRow | Problem], refused: list[Problem]) -> Iterator[Item | Problem]:
    """A file in which nothing is recognised gets one message, not one for each row."""
    unknown: list[JsonRow] = []
    any_recognised = False
    for row in rows:
        if isinstance(row, Problem):
            yield row
        elif source := _source_of(row):
            yield from (place.problem(_why_unknown(value)) for place, value in unknown)
            unknown, any_recognised = [], True
            yield from source.read(row.place, row.value)
        elif any_recognised:
            yield row.place.problem(_why_unknown(row.value))
        else:
            unknown.append(row)
            if len(unknown) == _UNKNOWN_ROWS_TO_GIVE_UP:
                break
    if unknown:
        refused.append(unknown[0].place.problem(f"{_why_unknown(unknown[0].value)} reviewer reads {KNOWN_FORMATS}."))


def _source_of(row: JsonRow) -> JsonSource | None:
    return next((source for source in JSON_SOURCES if source.recognises(row.value)), None)


def _why_unknown(value: Any) -> str:
    if is_message(value):
        return "This is a single message. Put all the messages of a conversation in one list."
    if isinstance(value, dict) and value:
        return f'This has no "messages". It has: {", ".join(shown(key) for key in list(value)[:6])}.'
    return f'This is {shown(value)}, and no transcript. One looks like {{"messages": [...]}}.'
