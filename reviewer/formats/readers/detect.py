"""Tells what kind of file this is by its content, and hands it to that kind's reader."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from reviewer.basics.errors import Problem
from reviewer.basics.text import encoding_of
from reviewer.formats.readers import limits
from reviewer.formats.readers.files.archive import Archive
from reviewer.formats.readers.files.json_rows import json_rows
from reviewer.formats.readers.files.long_lines import check_lines, is_over
from reviewer.formats.readers.files.parquet_rows import ParquetRows
from reviewer.formats.readers.files.rows import Place
from reviewer.formats.readers.files.unpacking import PARQUET, name_of, start_of, unpacked
from reviewer.formats.readers.sheet_kinds import Found, PassedOver, Reading, read_records, read_sheets
from reviewer.formats.readers.sources import inspect_log
from reviewer.formats.readers.sources.sheet_columns import ColumnFlags
from reviewer.formats.sheets import ZIP

_NOT_JSON = "not JSON, and not named like a sheet; name such a file itself to import it"
_UNPACK = "Unpack it, and import what comes out."
_NEAREST = "The nearest formats that can be imported are JSON Lines and CSV: export it as one of them."
_OTHER_KINDS = {
    rb".{257}ustar[\0 ]": f"a tar archive. {_UNPACK}",
    rb"\x28\xb5\x2f\xfd|BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf": f"packed with zstd, bzip2, xz or 7-Zip, not gzip. {_UNPACK}",
    rb"SQLite format 3\0": f"an SQLite database. {_NEAREST}",
    rb"ARROW1|\xff\xff\xff\xff": "an Arrow file. The nearest format is Parquet: save it as that.",
    rb"%PDF-": f"a PDF document. {_NEAREST}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": f"a picture. {_NEAREST}",
    rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml))": f"HTML or XML, as a failed download may be. {_NEAREST}",
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Fetch that with `git lfs pull`.",
}


def read_file(path: Path, flags: ColumnFlags, json_only: bool = False) -> Iterator[Reading]:
    """A Problem stands for a bad row, and a JsonRow is for `read_rows`. A fault of the whole file raises BadInput.

    `json_only` is for a file that no one chose and whose name promises nothing: any text can look like a sheet.
    """
    place, empty = Place(name_of(path)), True
    with unpacked(path) as file:
        for reading in _read(file, place, flags, json_only):
            empty = False
            yield reading
    if empty:
        raise place.refusal("This file holds nothing to import.")


def _read(file: BinaryIO, place: Place, flags: ColumnFlags, json_only: bool) -> Iterator[Reading]:
    start = start_of(file, 300)
    kind = next((what for opening, what in _OTHER_KINDS.items() if re.match(opening, start, re.DOTALL)), None)
    if start.startswith(PARQUET):
        yield from read_records(ParquetRows(file, place), place, flags)
    elif json_only and (kind or start.startswith(ZIP)):
        yield PassedOver(place.file, _NOT_JSON)
    elif kind:
        raise place.refusal(f"This is {kind}")
    elif start.startswith(ZIP):
        yield from _read_zip(file, place, flags)
    elif start:
        yield from _read_text(file, place, flags, json_only)


def _read_zip(file: BinaryIO, place: Place, flags: ColumnFlags) -> Iterator[Reading]:
    archive = Archive(file, place)
    if any(name in archive.members for name in inspect_log.HEADERS):
        for item in inspect_log.read_archive(place, archive):
            yield item if isinstance(item, Problem) else Found("", item)
    elif any(name.startswith("xl/") or name in ("mimetype", "Index/Document.iwa") for name in archive.members):
        yield from read_sheets(file, place, flags)
    else:
        raise place.refusal(f"This ZIP file is not an Inspect log or an .xlsx workbook. {_UNPACK}")


def _read_text(file: BinaryIO, place: Place, flags: ColumnFlags, json_only: bool) -> Iterator[Reading]:
    is_large = is_over(file, limits.MAX_PIECE_BYTES)
    if is_large:  # enough to tell the format safely, after which most formats are refused without reading the rest
        check_lines(file, place, top_only=True)
    with io.TextIOWrapper(file, encoding_of(start_of(file)), errors="surrogateescape") as text:
        rows = json_rows(text, place.file)
        if rows is None:
            yield from [PassedOver(place.file, _NOT_JSON)] if json_only else read_sheets(file, place, flags)
            return
        if is_large and not rows.is_lines:
            raise place.refusal(limits.too_large("This JSON document", limits.MAX_PIECE_BYTES))
        if is_large:
            check_lines(file, place)
        yield from read_records(rows, place, flags)
