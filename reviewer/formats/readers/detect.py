"""Tells a file's format by its content, and hands it to that format's reader."""

import io
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from reviewer.basics.errors import Problem
from reviewer.basics.text import encoding_of
from reviewer.formats.readers import limits
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.archive import Archive
from reviewer.formats.readers.files.json_rows import JsonRow, is_message, json_rows
from reviewer.formats.readers.files.long_lines import check_lines
from reviewer.formats.readers.files.rows import Place, shown
from reviewer.formats.readers.sources import (
    JSON_SOURCES,
    KNOWN_FORMATS,
    JsonSource,
    case_sheet,
    inspect_log,
    message_sheet,
    tau,
)
from reviewer.formats.readers.sources.case_sheet import SheetCase
from reviewer.formats.sheets import read_sheet

Item = Transcript | ExportedRun | SheetCase

_UNKNOWN_ROWS_TO_GIVE_UP = 100


def read_file(path: Path) -> Iterator[Item | Problem]:
    """A Problem stands for a bad row. A fault of the whole file raises BadInput."""
    place, empty = Place(str(path)), True
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise place.refusal("This is a folder. Name the files in it.")
        if not stat.S_ISREG(status.st_mode):
            raise place.refusal("Save this as a file first.")
        if status.st_size > limits.MAX_FILE_BYTES:
            raise place.refusal(limits.too_large("This file", limits.MAX_FILE_BYTES))
        with path.open("rb") as file:
            for item in _read(path, file, status.st_size):
                empty = False
                yield item
    except OSError as error:
        raise place.refusal(f"This file cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise place.refusal("This file is cut short, or not all in one encoding. Save it as UTF-8.") from None
    if empty:
        raise place.refusal("This file holds nothing to import.")


def _read(path: Path, file: BinaryIO, size: int) -> Iterator[Item | Problem]:
    place, start = Place(str(path)), file.read(4)
    file.seek(0)
    if start == b"PK\x03\x04":
        archive = Archive(file, place)
        if not any(name in archive.members for name in inspect_log.HEADERS):
            raise place.refusal(
                "This ZIP file is not an Inspect log. Unpack it or, if it is a workbook, save it as CSV."
            )
        yield from inspect_log.read_archive(place, archive)
    elif size:
        if size > limits.MAX_PIECE_BYTES:
            check_lines(file, place)
        with io.TextIOWrapper(file, encoding_of(start), errors="surrogateescape") as text:
            rows = json_rows(text, place.file, size)
            if rows is None:
                yield from _read_sheet(path)
            else:
                yield from tau.with_crashes_placed(_read_rows(rows))


def _read_sheet(path: Path) -> Iterator[Item | Problem]:
    place = Place(str(path))
    sheet = read_sheet(path, ["message"], case_sheet.OPTIONAL, or_any_of=message_sheet.ROLE_COLUMNS)
    role = message_sheet.role_column(sheet)
    return message_sheet.read(place, sheet, role) if role else case_sheet.read(place, sheet)


def _read_rows(rows: Iterable[JsonRow | Problem]) -> Iterator[Item | Problem]:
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
        raise unknown[0].place.refusal(f"{_why_unknown(unknown[0].value)} reviewer reads {KNOWN_FORMATS}.")


def _source_of(row: JsonRow) -> JsonSource | None:
    return next((source for source in JSON_SOURCES if source.recognises(row.value)), None)


def _why_unknown(value: Any) -> str:
    if is_message(value):
        return "This is a single message. Put all the messages of a conversation in one list."
    if isinstance(value, dict) and value:
        return f'This has no "messages". It has: {", ".join(shown(key) for key in list(value)[:6])}.'
    return f'This is {shown(value)}, and no transcript. One looks like {{"messages": [...]}}.'
