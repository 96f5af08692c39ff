"""The tables of the search index. Every call is short, so that the app can answer keys between two of them.

SQLite's full-text search knows which texts hold each run of three characters. That only narrows a search down: the
text itself then decides, so the index finds exactly what reading everything would.
"""

import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing
from functools import cache
from pathlib import Path
from time import monotonic
from typing import NamedTuple, TypeVar

from reviewer.storage.index.database import BUSY_SECONDS, Damaged, Database
from reviewer.storage.index.text_bytes import as_bytes, as_text
from reviewer.storage.index.text_sources import Text

T = TypeVar("T")

VERSION = 1
STEP_SECONDS = 0.005
_MOST_TRIGRAMS = 40  # of one word
_MOST_REFUSED_WRITES = 200
_MOST_RENEWALS = 2  # after that the fault is not the file's, and a temporary one stands in
_TABLES = """
CREATE TABLE IF NOT EXISTS sources (id INTEGER PRIMARY KEY, name BLOB UNIQUE, stamp, reached, checksum, is_whole);
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, source, start, address BLOB, checksum, words BLOB);
CREATE INDEX IF NOT EXISTS texts_by_source ON texts (source)
"""
_TRIGRAMS = """
CREATE VIRTUAL TABLE IF NOT EXISTS trigrams
USING fts5(words, tokenize='trigram case_sensitive 1', content='', detail=none, columnsize=0)
"""
_COLUMNS = "SELECT texts.id, source, start, address, checksum, texts.words"
_EVERY_TEXT = f"{_COLUMNS} FROM texts WHERE id > :after ORDER BY id"
_LIKELY_TEXTS = f"""
{_COLUMNS} FROM trigrams CROSS JOIN texts ON texts.id = trigrams.rowid
WHERE trigrams MATCH :trigrams AND trigrams.rowid > :after ORDER BY trigrams.rowid
"""


class Bookmark(NamedTuple):
    """How far a source has been indexed."""

    id: int  # random, so that no source that was indexed afresh is taken for the one before
    stamp: str
    reached: int
    checksum: int  # of all its records so far
    is_whole: bool


class Hit(NamedTuple):
    source: int  # a bookmark's id
    start: int
    address: str


class Overtaken(Exception):
    """Another process is changing the index, or it was made anew. Look at the bookmarks again."""


class TextIndex:
    def __init__(self, store_folder: Path, name: str) -> None:
        self._has_trigrams = has_trigrams()
        name, tables = (name, f"{_TABLES};{_TRIGRAMS}") if self._has_trigrams else (f"{name}-plain", _TABLES)
        self.database = Database(store_folder, name, VERSION, tables)
        self._renewals = 0
        self._refused_writes = 0  # in a row, because another process had the lock

    def bookmarks(self) -> dict[str, Bookmark]:
        """By the source's name."""
        query = "SELECT name, id, stamp, reached, checksum, is_whole FROM sources WHERE name NOT NULL"
        return self._use(lambda db: {as_text(name): Bookmark(*rest) for name, *rest in db.execute(query)})

    def add(self, name: str, before: Bookmark | None, after: Bookmark, texts: dict[int, Text]) -> None:
        """`texts` go by their starts."""

        def work(db: sqlite3.Connection) -> None:
            query = "SELECT id, stamp, reached, checksum, is_whole FROM sources WHERE name = ?"
            if db.execute(query, [as_bytes(name)]).fetchone() != before:
                raise Overtaken
            db.execute("REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?)", [after.id, as_bytes(name), *after[1:]])
            for start, text in texts.items():
                words = as_bytes(text.words)
                row = [after.id, start, as_bytes(text.address), zlib.crc32(words), words]
                number = db.execute("INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
                if self._has_trigrams:
                    db.execute("INSERT INTO trigrams (rowid, words) VALUES (?, ?)", [number, _plain(text.words)])

        self._write(work)

    def drop(self, source: Bookmark) -> None:
        """Its texts are left for `sweep`."""
        self._write(lambda db: db.execute("UPDATE sources SET name = NULL WHERE id = ?", [source.id]))

    def sweep(self) -> bool:
        """Deletes some texts of dropped sources, and says whether there may be more."""
        dropped = self._use(lambda db: db.execute("SELECT id FROM sources WHERE name IS NULL").fetchone())

        def work(db: sqlite3.Connection) -> None:
            until, query = monotonic() + STEP_SECONDS, "SELECT id, checksum, words FROM texts WHERE source = ?"
            while row := db.execute(query, dropped).fetchone():
                number, checksum, words = row
                db.execute("DELETE FROM texts WHERE id = ?", [number])
                if self._has_trigrams:
                    removal = "INSERT INTO trigrams (trigrams, rowid, words) VALUES ('delete', ?, ?)"
                    db.execute(removal, [number, _plain(as_text(_sound(words, checksum)))])
                if monotonic() > until:
                    return
            db.execute("DELETE FROM sources WHERE id = ?", dropped)

        if dropped:
            self._write(work)
        return bool(dropped)

    def find(self, word: str, after: int) -> tuple[list[Hit], int | None]:
        """Some of the texts that hold the word, and the `after` that gives the next ones. Start with 0."""
        trigrams, wanted = _trigrams_of(word) if self._has_trigrams else "", as_bytes(word)

        def work(db: sqlite3.Connection) -> tuple[list[Hit], int | None]:
            hits, until = [], monotonic() + STEP_SECONDS
            rows = db.execute(_LIKELY_TEXTS if trigrams else _EVERY_TEXT, {"trigrams": trigrams, "after": after})
            with closing(rows):
                for number, source, start, address, checksum, words in rows:
                    if wanted in _sound(words, checksum):
                        hits.append(Hit(source, start, as_text(address)))
                    if monotonic() > until:
                        return hits, number
            return hits, None

        return self._use(work)

    def _write(self, work: Callable[[sqlite3.Connection], object]) -> None:
        def in_transaction(db: sqlite3.Connection) -> None:
            self._lock(db)
            with db:
                work(db)

        self._use(in_transaction)

    def _lock(self, db: sqlite3.Connection) -> None:
        """Hardly waits for another writer. One that never lets go makes the database use a temporary file."""
        db.execute(f"PRAGMA busy_timeout = {STEP_SECONDS * 1000:.0f}")
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            self._refused_writes += 1
            if error.sqlite_errorname.startswith("SQLITE_BUSY") and self._refused_writes < _MOST_REFUSED_WRITES:
                raise Overtaken from error
            raise
        finally:
            db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")
        self._refused_writes = 0

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def counted(db: sqlite3.Connection) -> T:
            try:
                return work(db)
            except (UnicodeError, AttributeError, TypeError) as error:
                raise Damaged("a row makes no sense") from error
            except sqlite3.DatabaseError:
                self._renewals += 1
                raise

        if self._renewals > _MOST_RENEWALS and self.database.is_kept:
            self.database.close()
            self.database.is_kept = False
        return self.database.use(counted)


@cache
def has_trigrams() -> bool:
    """SQLite has them since 3.34. Without them every text is looked at, as it is for a word of one or two letters."""
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute(_TRIGRAMS)
        except sqlite3.OperationalError:
            return False
    return True


def _sound(words: bytes, checksum: int) -> bytes:
    if zlib.crc32(words) != checksum:
        raise Damaged("a text has changed")
    return words


def _plain(text: str) -> str:
    """Without what SQLite cannot take as text: it stops at a NUL, and refuses half of a surrogate pair."""
    return text.replace("\0", "?").encode("utf-8", "replace").decode()


def _trigrams_of(word: str) -> str:
    """A query for texts that have them all. Empty for a word that is too short."""
    word = _plain(word)
    trigrams = list(dict.fromkeys(word[start : start + 3] for start in range(len(word) - 2)))
    return " AND ".join('"{}"'.format(each.replace('"', '""')) for each in trigrams[:_MOST_TRIGRAMS])
