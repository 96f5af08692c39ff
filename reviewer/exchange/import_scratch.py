"""Where an import keeps what it has read until all is checked: on disk, so memory does not grow with the files."""

import pickle
import sqlite3
from collections.abc import Iterator, MutableMapping
from contextlib import closing, contextmanager
from itertools import count
from typing import Any, TypeVar

from reviewer.basics.errors import NotSaved
from reviewer.storage.index.text_bytes import as_bytes, as_text

V = TypeVar("V")

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE items (map INTEGER, key BLOB, value BLOB, UNIQUE (map, key));
CREATE INDEX items_in_order ON items (map);
"""


class Scratch:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._numbers = database, count()

    def new_map(self) -> "DiskMap[Any]":
        return DiskMap(self._database, next(self._numbers))


@contextmanager
def scratch_space() -> Iterator[Scratch]:
    try:
        with closing(sqlite3.connect("")) as database:  # a temporary file, which SQLite deletes
            database.executescript(_TABLES)
            yield Scratch(database)
    except sqlite3.OperationalError as error:
        raise NotSaved("the folder for temporary files", OSError(error)) from None


class DiskMap(MutableMapping[str, V]):
    """A dict, in the order of insertion. It gives copies of its values."""

    def __init__(self, database: sqlite3.Connection, number: int) -> None:
        self._database, self._number, self._length = database, number, 0

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        for (key,) in self._database.execute("SELECT key FROM items WHERE map = ? ORDER BY rowid", [self._number]):
            yield as_text(key)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self._on_item("SELECT 1 FROM items", key).fetchone() is not None

    def __getitem__(self, key: str) -> V:
        row = self._on_item("SELECT value FROM items", key).fetchone()
        if row is None:
            raise KeyError(key)
        value: V = pickle.loads(row[0])
        return value

    def __setitem__(self, key: str, value: V) -> None:
        data = pickle.dumps(value)
        row = [self._number, as_bytes(key), data]
        if self._database.execute("INSERT OR IGNORE INTO items VALUES (?, ?, ?)", row).rowcount:
            self._length += 1
        else:
            self._on_item("UPDATE items SET value = ?", key, data)

    def __delitem__(self, key: str) -> None:
        if not self._on_item("DELETE FROM items", key).rowcount:
            raise KeyError(key)
        self._length -= 1

    def _on_item(self, statement: str, key: str, *values: bytes) -> sqlite3.Cursor:
        return self._database.execute(f"{statement} WHERE map = ? AND key = ?", [*values, self._number, as_bytes(key)])
