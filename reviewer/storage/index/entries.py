"""An SQLite table of pickled values. Each has a checksum, so that damage is never taken for an answer."""

import pickle
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from reviewer.basics.errors import UserError
from reviewer.storage.index.text_bytes import as_bytes, as_text

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE entries (shelf TEXT, key BLOB, address BLOB, checksum INTEGER, value BLOB, UNIQUE (shelf, key));
CREATE INDEX by_case ON entries (shelf, address) WHERE address IS NOT NULL;
"""

Entry = tuple[str, str | None, object]  # a key, the case that it belongs to if any, and a value


class IndexLost(UserError):
    """The index is damaged, or is not of the files as they now are."""

    def __init__(self) -> None:
        super().__init__("The index is damaged, so the stored files are being read again. Nothing is lost.")


class Entries:
    """They stand on named shelves, in the order in which they were put there. Any thread may read."""

    def __init__(self, connection: sqlite3.Connection, is_writable: bool) -> None:
        self.is_writable = is_writable
        self.is_lost = False
        self.written = 0  # entries
        self.after_writing: Callable[[], None] | None = None
        self._sizes: dict[str, int] = {}  # of shelves
        self._connection, self._lock = connection, threading.Lock()

    @classmethod
    def new(cls, path: Path | None = None) -> "Entries":
        """With no path it is a temporary file, which SQLite makes only once its memory is full."""
        connection = sqlite3.connect(path or "", check_same_thread=False)
        connection.executescript(_TABLES)
        return cls(connection, is_writable=True)

    @classmethod
    def finished(cls, path: Path) -> "Entries":
        """Of a file that nobody writes to any more."""
        connection = sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True, check_same_thread=False)
        return cls(connection, is_writable=False)

    def get(self, shelf: str, key: str = "") -> Any:
        """None if it is not there."""
        return next((value for _, value in self._read("shelf = ? AND key = ?", shelf, as_bytes(key))), None)

    def need(self, shelf: str, key: str = "") -> Any:
        value = self.get(shelf, key)
        if value is None:
            raise self._failure()
        return value

    def of_case(self, shelf: str, address: str) -> Iterator[tuple[str, Any]]:
        return self._read("shelf = ? AND address = ? ORDER BY rowid", shelf, as_bytes(address))

    def on(self, shelf: str) -> Iterator[tuple[str, Any]]:
        return self._read("+shelf = ? ORDER BY rowid", shelf)  # the + makes it one pass over the file

    def addresses(self, shelf: str) -> list[str]:
        query = "SELECT address FROM entries WHERE shelf = ? AND address NOTNULL GROUP BY address ORDER BY min(rowid)"
        return [as_text(address) for (address,) in self._ask(query, shelf)]

    def size(self, shelf: str) -> int:
        if self.is_writable or shelf not in self._sizes:
            self._sizes[shelf] = self._ask("SELECT count(*) FROM entries WHERE shelf = ?", shelf)[0][0]
        return self._sizes[shelf]

    def has_any(self, shelf: str) -> bool:
        return bool(self._ask("SELECT 1 FROM entries WHERE shelf = ? LIMIT 1", shelf))

    def put(self, shelf: str, key: str, value: object) -> None:
        self.put_all(shelf, [(key, None, value)])

    def put_all(self, shelf: str, entries: Iterable[Entry]) -> None:
        try:
            rows = (_row(shelf, *entry) for entry in entries)
            self.written += self._connection.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows).rowcount
        except sqlite3.DatabaseError as error:
            raise self._failure() from error
        if self.after_writing:
            self.after_writing()

    def close(self) -> None:
        try:
            self._connection.commit()
        except sqlite3.DatabaseError as error:
            raise self._failure() from error
        finally:
            self._connection.close()

    def _read(self, condition: str, *values: object) -> Iterator[tuple[str, Any]]:
        for key, checksum, data in self._ask(f"SELECT key, checksum, value FROM entries WHERE {condition}", *values):
            if not (isinstance(key, bytes) and isinstance(data, bytes) and checksum == _checksum(key, data)):
                raise self._failure()
            yield as_text(key), pickle.loads(data)  # only this user's own processes write here, and no suite can

    def _ask(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except (sqlite3.DatabaseError, MemoryError, UnicodeDecodeError) as error:  # damage can raise any of them
            raise self._failure() from error

    def _failure(self) -> UserError:
        self.is_lost = True
        if self.is_writable:
            return UserError("A working file could not be written. Free some space, or set TMPDIR to a larger disk.")
        return IndexLost()


def _row(shelf: str, key: str, address: str | None, value: object) -> tuple[str, bytes, bytes | None, int, bytes]:
    data = pickle.dumps(value)
    return shelf, as_bytes(key), None if address is None else as_bytes(address), _checksum(as_bytes(key), data), data


def _checksum(key: bytes, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key))
