"""A file, a pipe or standard input, gzipped or not, as bytes that can be read more than once."""

import gzip
import stat
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from reviewer.basics.errors import NotSaved
from reviewer.formats.readers import limits
from reviewer.formats.readers.files.long_lines import checked_blocks
from reviewer.formats.readers.files.rows import Place
from reviewer.formats.sheets import GZIP, ZIP

STANDARD_INPUT = Path("-")
PARQUET = b"PAR1"


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def start_of(file: BinaryIO, size: int = 4) -> bytes:
    file.seek(0)
    start = file.read(size)
    file.seek(0)
    return start


@contextmanager
def unpacked(path: Path) -> Iterator[BinaryIO]:
    """A fault in reading, here or in the block, raises BadInput."""
    place = Place(name_of(path))
    try:
        with ExitStack() as stack:
            file = _opened(path, place, stack)
            if start_of(file).startswith(GZIP):
                file = cast(BinaryIO, stack.enter_context(gzip.GzipFile(fileobj=file, mode="rb")))
                if start_of(file) in (ZIP, PARQUET):  # their readers jump about, which gzip does slowly
                    file = _copied(file, place, stack)
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise place.refusal("This gzip file is damaged or cut short. Copy it again.") from None
    except OSError as error:
        raise place.refusal(f"This file cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise place.refusal("This file is cut short, or not all in one encoding. Save it as UTF-8.") from None
    except MemoryError:
        raise place.refusal(limits.NO_MEMORY) from None


def _opened(path: Path, place: Place, stack: ExitStack) -> BinaryIO:
    if path == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise place.refusal("Nothing is piped in. Name a file, or write: cat FILE | reviewer import SUITE -")
        return _copied(sys.stdin.buffer, place, stack)
    status = path.stat()
    if stat.S_ISFIFO(status.st_mode):
        return _copied(stack.enter_context(path.open("rb")), place, stack)
    if not stat.S_ISREG(status.st_mode):
        raise place.refusal("This is neither a file nor a pipe. Save it as a file first.")
    if status.st_size > limits.MAX_FILE_BYTES:
        raise place.refusal(limits.too_large("This file", limits.MAX_FILE_BYTES))
    return stack.enter_context(path.open("rb"))


def _copied(stream: BinaryIO, place: Place, stack: ExitStack) -> BinaryIO:
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    for block in checked_blocks(stream, place):
        try:
            copy.write(block)
            copy.flush()
        except OSError as error:
            raise NotSaved("the folder for temporary files", error) from None
    return copy
