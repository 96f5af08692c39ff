"""What every stored file has in common: its format version, its name, and how it is made durable."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reviewer.basics import disk
from reviewer.basics.errors import Problem

FORMAT = 1  # of whatever it can hold, so that older releases go on reading that
NEWEST_FORMAT = 2  # of the rest, which they refuse by name
# What taking apart JSON of the wrong shape can raise.
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


class Unreadable(Exception):
    """Stored data that this version cannot use. The message says why."""


class Stamp(NamedTuple):
    """Tells whether a file has changed, without reading it."""

    inode: int
    size: int
    modified: int


def reading_problem(path: str, line: int | None, cause: Exception) -> Problem:
    if isinstance(cause, OSError):
        why = f"cannot be read ({cause.strerror})"
    elif isinstance(cause, Unreadable):
        why = str(cause)
    else:
        why = "damaged: restore it from git or a backup"
    return Problem(path, line, f"{why}. It is left as it is, and the rest is open.")


def require_format(version: object) -> None:
    if isinstance(version, int) and version > NEWEST_FORMAT:
        raise Unreadable(f"written in format {version}, which is newer than this version reads. Upgrade reviewer")
    if version not in (FORMAT, NEWEST_FORMAT):
        raise Unreadable("states no format version that reviewer knows")


def new_file_path(folder: Path, suffix: str) -> Path:
    """A name that no other process, here or in another clone, will choose."""
    return folder / f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(5).hex()}{suffix}"


def stamps_in(folder: Path, suffix: str) -> dict[str, Stamp]:
    """The folder's stored files. Links are passed over, as a suite must not lead us to files elsewhere."""
    stamps = {}
    try:
        with os.scandir(folder) as listing:
            for entry in listing:
                name = entry.name
                if name.endswith(suffix) and not name.startswith(".") and entry.is_file(follow_symlinks=False):
                    with suppress(FileNotFoundError):  # git took it just now, which must not end the listing
                        # Not entry.stat(): on Windows that gives the inode 0, and would differ from every other stamp.
                        stamps[entry.path] = stamp_of(os.lstat(entry.path))
    except (FileNotFoundError, NotADirectoryError):
        pass
    return dict(sorted(stamps.items()))


def stamp_of(status: os.stat_result) -> Stamp:
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


def is_unchanged(path: Path, known: Stamp | None) -> bool:
    """A file of our own stays ours only until something else, such as git, touches it."""
    try:
        return stamp_of(path.lstat()) == known
    except OSError:
        return False


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    disk.make_folder(path.parent)
    # One folder up, so that what a crash leaves behind is never among the stored files.
    disk.write_whole(path, pieces, scratch_folder=path.parent.parent)


class Clock:
    """Counts milliseconds, but never behind anything already read. So what was written after seeing a record
    always sorts after it, however wrong either machine's clock is."""

    def __init__(self) -> None:
        self.latest = 0

    def saw(self, reading: int) -> None:
        if reading > self.latest:
            self.latest = reading

    def tick(self) -> int:
        self.latest = max(self.latest + 1, time.time_ns() // 1_000_000)
        return self.latest
