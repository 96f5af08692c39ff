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
from reviewer.formats.readers.files.archive import Archive
from reviewer.formats.readers.files.json_rows import Row, is_message, json_rows
from reviewer.formats.readers.files.long_lines import check_lines
from reviewer.formats.readers.files.rows import Place, shown
from reviewer.formats.readers.sources import (
    case_sheet,
    chat_log,
    inspect_log,
    message_sheet,
    own_export,
    promptfoo_log,
    sharegpt,
    tau,
    tau2,
)
from reviewer.formats.readers.sources.case_sheet import SheetCase
from reviewer.formats.readers.sources.own_export import Exported
from reviewer.formats.sheets import read_sheet

Item = Transcript | Exported | SheetCase

# Each has `recognises(row)` and `read(place, row)`. The first to recognise a row reads it, so the loosest come last.
_JSON_READERS = (own_export, tau, tau2, inspect_log, promptfoo_log, sharegpt, chat_log)
_KNOWN = "chat transcripts, ShareGPT, Inspect, promptfoo, tau-bench, tau2-bench, its own jsonl, and sheets"
_STRANGERS_TO_GIVE_UP = 100


def read_file(path: Path) -> Iterator[Item | Problem]:
    """A Problem stands for a bad row. A fault of the whole file raises BadInput."""
    place, empty = Place(str(path)), True
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            is_folder = stat.S_ISDIR(status.st_mode)
            raise place.refusal(
                "This is a folder. Name the files in it." if is_folder else "Save this as a file first."
            )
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
            yield from _read_sheet(path) if rows is None else tau.with_crashes_placed(_read_rows(rows))


def _read_sheet(path: Path) -> Iterator[Item | Problem]:
    place = Place(str(path))
    sheet = read_sheet(path, ["message"], case_sheet.OPTIONAL, or_any_of=message_sheet.ROLE_COLUMNS)
    role = message_sheet.role_column(sheet)
    return message_sheet.read(place, sheet, role) if role else case_sheet.read(place, sheet)


def _read_rows(rows: Iterable[Row | Problem]) -> Iterator[Item | Problem]:
    """A file in which nothing is recognised gets one message, not one for each row."""
    strangers: list[Row] = []
    recognised = False
    for row in rows:
        if isinstance(row, Problem):
            yield row
        elif reader := next((reader for reader in _JSON_READERS if reader.recognises(row[1])), None):
            yield from (place.problem(_what(value)) for place, value in strangers)
            strangers, recognised = [], True
            yield from reader.read(*row)
        elif recognised:
            yield row[0].problem(_what(row[1]))
        else:
            strangers.append(row)
            if len(strangers) == _STRANGERS_TO_GIVE_UP:
                break
    if strangers:
        place, value = strangers[0]
        raise place.refusal(f"{_what(value)} reviewer reads {_KNOWN}.")


def _what(value: Any) -> str:
    if is_message(value):
        return "This is a single message. Put all the messages of a conversation in one list."
    if isinstance(value, dict) and value:
        return f'This has no "messages". It has: {", ".join(shown(key) for key in list(value)[:6])}.'
    return f'This is {shown(value)}, and no transcript. One looks like {{"messages": [...]}}.'
