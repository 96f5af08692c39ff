"""Spans wait here until every file is read. They are on disk, so that a large log takes little memory."""

import pickle
import sqlite3
from collections.abc import Iterator
from itertools import groupby

from reviewer.basics.records import digest
from reviewer.formats.readers.traces.span import Span

_TABLES = """
CREATE TABLE spans (trace TEXT, span BLOB);
CREATE INDEX spans_by_trace ON spans (trace);
CREATE TABLE traces (trace TEXT PRIMARY KEY, session TEXT, start NUMERIC);
CREATE TABLE open_ends (mark TEXT, trace TEXT);
CREATE INDEX open_ends_by_mark ON open_ends (mark);
"""
_NOTE_TRACE = """
INSERT INTO traces VALUES (?, ?, ?) ON CONFLICT (trace) DO UPDATE SET
    session = coalesce(session, excluded.session),
    start = coalesce(min(start, excluded.start), start, excluded.start)
"""
_IN_ORDER = """
SELECT min(rowid) OVER (PARTITION BY coalesce(session, trace)) AS first_row, trace
FROM traces ORDER BY first_row, start, rowid
"""


class SpanStore:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # a temporary file, which SQLite deletes
        self._database.executescript(_TABLES)

    def close(self) -> None:
        self._database.close()

    def add(self, span: Span) -> None:
        trace, session = digest("trace", span.trace), digest("session", span.session) if span.session else None
        self._database.execute("INSERT INTO spans VALUES (?, ?)", (trace, pickle.dumps(span)))
        self._database.execute(_NOTE_TRACE, (trace, session, span.start or None))

    def leave_open(self, mark: str, trace: str) -> None:
        """Notes how a trace ends for now, so that a later call can go on from there."""
        self._database.execute("INSERT INTO open_ends VALUES (?, ?)", (mark, trace))

    def take_up(self, mark: str) -> str | None:
        """The trace that ends so. Only one call can go on from an end."""
        query = "SELECT rowid, trace FROM open_ends WHERE mark = ? ORDER BY rowid DESC LIMIT 1"
        row, trace = self._database.execute(query, (mark,)).fetchone() or (None, None)
        self._database.execute("DELETE FROM open_ends WHERE rowid = ?", (row,))
        return str(trace) if trace else None

    def sessions(self) -> Iterator[Iterator[list[Span]]]:
        """The traces of each session, oldest first. A trace that names no session is one of its own."""
        for _, rows in groupby(self._database.execute(_IN_ORDER), key=lambda row: row[0]):
            yield (self._spans(trace) for _, trace in rows)

    def _spans(self, trace: str) -> list[Span]:
        spans: dict[object, Span] = {}
        for row, stored in self._database.execute("SELECT rowid, span FROM spans WHERE trace = ? ORDER BY 1", (trace,)):
            span: Span = pickle.loads(stored)
            if span.id in spans:
                spans[span.id].absorb(span)
            else:
                spans[span.id or row] = span
        return list(spans.values())
