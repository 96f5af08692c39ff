"""The one way that files are written: whole or not at all, and safe from a power cut once the call returns."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reviewer.basics.errors import NotSaved, UserError

_RENAME_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)  # seconds
_CANNOT_SYNC_FOLDERS = (errno.EINVAL, errno.ENOTSUP, errno.EACCES)  # as on some shared drives


class FolderGone(NotSaved):
    """Making the folder again would leave the work where nobody looks for it."""

    def __init__(self, folder: Path) -> None:
        UserError.__init__(
            self, f"Not saved: the folder was moved or deleted. Put it back at {folder}, or open it where it is now."
        )


def write_whole(path: Path, pieces: Iterable[bytes], scratch_folder: Path | None = None) -> None:
    """Leaves either the old file or all of the new one, whenever the process or the machine stops."""
    with staged(path, pieces, scratch_folder):
        pass


@contextmanager
def staged(path: Path, pieces: Iterable[bytes], scratch_folder: Path | None = None) -> Iterator[None]:
    """Writes the new file aside. It takes the path's place when the block ends without an error."""
    scratch = scratch_name(scratch_folder or path.parent)
    try:
        with scratch.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # a rename would get past a file that was made read-only
                shutil.copymode(path, scratch)
            file.writelines(pieces)
            file.flush()
            sync(file.fileno())
        yield
        rename(scratch, path)
    finally:
        with suppress(OSError):
            scratch.unlink()
    _sync_folder(path.parent)


def scratch_name(folder: Path) -> Path:
    """A hidden name in the folder, for something that is not whole yet."""
    return folder / f".{os.urandom(6).hex()}.tmp"


def rename(source: Path, target: Path) -> None:
    """Windows refuses while a virus scanner or another reader has either file open, which soon passes."""
    if sys.platform == "win32":
        for pause in _RENAME_PAUSES:
            try:
                source.replace(target)
                return
            except PermissionError:
                time.sleep(pause)
    source.replace(target)


def sync(handle: int) -> None:
    """Waits for the disk. On macOS, fsync alone leaves the data in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno in (errno.EIO, errno.ENOSPC):  # any other means that this drive does not offer it
                raise
    os.fsync(handle)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def same_file(one: Path, other: Path) -> bool:
    """By identity, since a disk may ignore letter case. Some drives give every file the inode 0, and names must do."""
    if one.stat().st_ino and other.stat().st_ino:
        return one.samefile(other)
    return str(one.resolve()).casefold() == str(other.resolve()).casefold()


def _sync_folder(folder: Path) -> None:
    if sys.platform == "win32":  # it cannot open a folder
        return
    try:
        handle = os.open(folder, os.O_RDONLY)
        try:
            sync(handle)
        finally:
            os.close(handle)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC_FOLDERS:
            raise
