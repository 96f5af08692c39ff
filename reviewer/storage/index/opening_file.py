"""The file of the index that the app opens from. It is written whole and then put in place, and never changed."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pydantic

from reviewer.basics import disk
from reviewer.basics.records import digest
from reviewer.storage.index.database import index_folder, make_index_folder
from reviewer.storage.index.entries import Entries

_SEALED_AT = 10**9  # its time of last change, in seconds. Any other shows that something has written to it since
_MAKERS = ("basics", "model", "review", "storage", "suites", "workspace")  # the code that decides what it holds


class BeingBuilt(Exception):
    """Another process is at it."""


class OpeningFile:
    """Raises RuntimeError if there is no home folder."""

    def __init__(self, suite_folder: Path, store_folder: Path) -> None:
        self._store_folder = store_folder
        self.path = index_folder(store_folder) / f"opening-{digest(str(suite_folder))}.sqlite"

    def open(self) -> Entries | None:
        """None if there is none that this code can use. Raises IndexLost."""
        try:
            if self.path.stat().st_mtime != _SEALED_AT:
                return None
            index = Entries.finished(self.path)
        except (OSError, sqlite3.Error):
            return None
        return index if index.get("made by", _code_version()) else None

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    @contextmanager
    def replacing(self) -> Iterator[Entries]:
        """Whoever has the old one open goes on with that."""
        make_index_folder(self.path.parent, self._store_folder)
        draft = self.path.with_suffix(".draft")
        with self._lock():
            try:
                draft.unlink(missing_ok=True)
                draft.touch(0o600)  # it holds conversations
                with closing(Entries.new(draft)) as index:
                    index.put("made by", _code_version(), True)
                    yield index
                os.utime(draft, (_SEALED_AT, _SEALED_AT))
                with draft.open("r+b") as file:
                    disk.sync(file.fileno())
                draft.replace(self.path)
            finally:
                draft.unlink(missing_ok=True)
                self.path.with_suffix(".progress").unlink(missing_ok=True)

    @property
    def progress(self) -> str:
        """Of the process that is building it, in words."""
        try:
            return self.path.with_suffix(".progress").read_text("ascii", "replace")[:100]
        except OSError:
            return ""

    def show_progress(self, words: str) -> None:
        self.path.with_suffix(".progress").write_text(words, "ascii")

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """That of an empty database, since SQLite's locks work on every system and end with their process."""
        path = self.path.with_suffix(".lock")
        if path.exists() and path.stat().st_size:
            path.unlink()
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
            try:
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname == "SQLITE_BUSY":
                    raise BeingBuilt from error
                raise
            yield


def _code_version() -> str:
    """Goes by the source files, so that no change to how a result is worked out can be forgotten."""
    package = Path(__file__).parents[2]
    stamps = []
    for maker in _MAKERS:
        for folder, below, names in os.walk(package / maker):
            below[:] = sorted(set(below) - {"__pycache__"})
            statuses = (os.lstat(f"{folder}/{name}") for name in sorted(names))
            stamps += [(status.st_size, status.st_mtime_ns) for status in statuses]
    return digest(sys.version, pydantic.VERSION, stamps)
