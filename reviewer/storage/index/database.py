"""Where a store's index lives, and an SQLite database there that is made anew whenever it is of no use."""

import hashlib
import os
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

BUSY_SECONDS = 5.0  # how long another process may hold the write lock, so keep transactions short
_OWNER = "store"  # a file that holds the path of the store


class Damaged(sqlite3.DatabaseError):
    """For what SQLite cannot see, such as a row that makes no sense. Raise it inside `Database.use`."""


def index_folder(store_folder: Path) -> Path:
    from platformdirs import user_cache_path

    key = hashlib.sha256(os.fsencode(store_folder.resolve())).hexdigest()[:24]
    return user_cache_path("reviewer", appauthor=False) / "index" / key


class Database:
    """For one thread at a time. Each statement commits by itself, unless it follows a BEGIN IMMEDIATE."""

    def __init__(self, store_folder: Path, name: str, version: int, tables: str) -> None:
        """`tables` is an SQL script of CREATE ... IF NOT EXISTS. `version` starts at 1."""
        self.is_kept = True  # False once a temporary database stands in for one that cannot be written
        self._store_folder, self._name, self._version, self._tables = store_folder, name, version, tables
        self._connection: sqlite3.Connection | None = None

    @property
    def path(self) -> Path:
        return index_folder(self._store_folder) / f"{self._name}.sqlite"

    def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Where the database fails it, `work` is called again with an empty one: a new file, or a temporary one."""
        for may_renew in (True, False):
            if not self.is_kept:
                break
            try:
                return work(self._connected())
            except sqlite3.DatabaseError as error:
                self.close()
                self.is_kept = may_renew and not _is_busy(error) and self._remove()
        return work(self._connected())

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self.is_kept = self.is_kept and self._make_file()
            file = self.path if self.is_kept else ""  # SQLite deletes a file that has no name
            self._connection = sqlite3.connect(file, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._prepare(self._connection)
        return self._connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version not in (0, self._version):
            raise Damaged("of another version")
        connection.execute("PRAGMA synchronous = NORMAL")
        if version == 0:
            _share(connection)
            connection.executescript(f"BEGIN IMMEDIATE; {self._tables}; PRAGMA user_version = {self._version}; COMMIT")

    def _make_file(self) -> bool:
        """Only its user may read it, as it holds conversations."""
        try:
            path = self.path
            make_index_folder(path.parent, self._store_folder)
            # Not `touch`: closing a file that is in use would drop the locks that this process has on it.
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        except (OSError, RuntimeError):  # the second if there is no home folder
            return False
        return True

    def _remove(self) -> bool:
        try:
            for ending in ("-wal", "-shm", ""):
                Path(f"{self.path}{ending}").unlink(missing_ok=True)
        except OSError:
            return False
        return True


def _is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def _share(connection: sqlite3.Connection) -> None:
    """Lets others read while one writes. SQLite does not wait when two ask for that at the same moment."""
    for pause in (0.01, 0.05, 0.2, 0.5):
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = WAL")
            return
        time.sleep(pause)
    connection.execute("PRAGMA journal_mode = WAL")


def make_index_folder(folder: Path, store_folder: Path) -> None:
    """Also removes the indexes of stores that are gone, so that deleted conversations do not stay here for good."""
    if folder.is_dir():
        return
    folder.parent.mkdir(0o700, parents=True, exist_ok=True)
    for owner in folder.parent.glob(f"*/{_OWNER}"):
        with suppress(OSError):
            if owner.parent != folder and not Path(os.fsdecode(owner.read_bytes())).exists():
                shutil.rmtree(owner.parent)
    folder.mkdir(0o700, exist_ok=True)
    # A suite that has only recorded runs has no store folder yet.
    lasting = store_folder if store_folder.exists() else store_folder.parent
    (folder / _OWNER).write_bytes(os.fsencode(lasting.resolve()))
