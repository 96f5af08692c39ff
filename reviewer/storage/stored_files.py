"""What every stored file has in common: its format version, its name, and how it is made durable."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reviewer.basics import disk
from reviewer.basics.errors import Problem

FORMAT = 1
# What taking apart JSON of the wrong shape can raise.
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


class Unreadable(Exception):
    """Stored data that this version cannot use. The message says why."""


class Stamp(NamedTuple):
    inode: int
    size: int
    modified: int


def problem(path: str, line: int | None, cause: Exception) -> Problem:
    why = str(cause) if isinstance(cause, Unreadable) else "damaged: restore it from git or a backup"
    if isinstance(cause, OSError):
        why = f"cannot be read ({cause.strerror})"
    return Problem(path, line, f"{why}. It is left as it is, and the rest is open.")


def require_format(found: object) -> None:
    if isinstance(found, int) and found > FORMAT:
        raise Unreadable(f"written in format {found}, which is newer than this version reads. Upgrade reviewer")
    if found != FORMAT:
        raise Unreadable("states no format version that reviewer knows")


def own_file(folder: Path, suffix: str) -> Path:
    """A name that no other process, here or in another clone, will choose."""
    return folder / f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(5).hex()}{suffix}"


def stamps(folder: Path, suffix: str) -> dict[str, Stamp]:
    """The folder's stored files. Links are passed over, as a suite must not lead us to files elsewhere."""
    found = {}
    try:
        with os.scandir(folder) as listing:
            for entry in listing:
                name = entry.name
                if name.endswith(suffix) and not name.startswith(".") and entry.is_file(follow_symlinks=False):
                    with suppress(FileNotFoundError):  # git took it just now, which must not end the listing
                        # Not entry.stat(): on Windows that gives the inode 0, and would differ from every other stamp.
                        found[entry.path] = stamp(os.lstat(entry.path))
    except (FileNotFoundError, NotADirectoryError):
        pass
    return dict(sorted(found.items()))


def stamp(status: os.stat_result) -> Stamp:
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


def is_unchanged(path: Path, known: Stamp | None) -> bool:
    """A file of our own stays ours only until something else, such as git, touches it."""
    try:
        return stamp(path.lstat()) == known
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
