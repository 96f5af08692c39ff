"""Tells a file's format by its content, and hands it to that format's reader."""

import io
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from reviewer.basics.errors import Problem
from reviewer.basics.text import encoding_of
from reviewer.formats.readers import limits
from reviewer.formats.readers.files.archive import Archive
from reviewer.formats.readers.files.json_rows import json_rows
from reviewer.formats.readers.files.long_lines import check_lines
from reviewer.formats.readers.files.rows import Place
from reviewer.formats.readers.recognising import Item, read_rows
from reviewer.formats.readers.sources import (
    case_sheet,
    inspect_log,
    message_sheet,
)
from reviewer.formats.sheets import read_sheet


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
                yield from read_rows(rows)


def _read_sheet(path: Path) -> Iterator[Item | Problem]:
    place = Place(str(path))
    sheet = read_sheet(path, ["message"], case_sheet.OPTIONAL, or_any_of=message_sheet.ROLE_COLUMNS)
    role = message_sheet.role_column(sheet)
    return message_sheet.read(place, sheet, role) if role else case_sheet.read(place, sheet)
