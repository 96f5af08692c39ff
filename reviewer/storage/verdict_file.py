"""One TinyDB file of this process's own, written so that a crash cannot damage it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from tinydb import Storage, TinyDB

from reviewer.model.verdict import Event
from reviewer.model.verdict_identity import Wording
from reviewer.storage.stored_files import FORMAT, NEWEST_FORMAT, Stamp, is_unchanged, stamp_of, write_whole

Tables = dict[str, dict[str, Any]]
_FIELDS = [field.name for field in fields(Event)]


class AtomicStorage(Storage):
    """Gathers changes to several tables, then replaces the file in one step. Stock storage rewrites it in place."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._tables: Tables = {}

    def read(self) -> Tables:
        return self._tables

    def write(self, data: Tables) -> None:
        self._tables = data

    def commit(self) -> None:
        # ASCII, because stock TinyDB reads in the locale's encoding.
        write_whole(self._path, [json.dumps(self._tables, separators=(",", ":")).encode(), b"\n"])


class VerdictFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = 0
        self.stamp: Stamp | None = None
        self._wordings: set[str] = set()
        self._db = TinyDB(path, storage=AtomicStorage)
        self._db.table("meta").insert({"format": FORMAT})

    def is_ours(self) -> bool:
        """Writing a file again after git took or changed it would bring back, or wipe out, other verdicts."""
        return is_unchanged(self.path, self.stamp)

    def add(self, events: list[Event], wordings: Iterable[Wording]) -> None:
        by_id = {wording.id: wording for wording in set(wordings)}
        new = {key: wording for key, wording in by_id.items() if key not in self._wordings}
        self._db.table("wordings").insert_multiple({"id": key, **asdict(wording)} for key, wording in new.items())
        if not all(event.fits_format_1 for event in events):
            self._db.table("meta").update({"format": NEWEST_FORMAT})
        self._db.table("verdicts").insert_multiple(map(_document, events))
        storage = self._db.storage
        assert isinstance(storage, AtomicStorage)
        storage.commit()
        self.stamp = stamp_of(self.path.stat())
        self._wordings.update(new)
        self.size += len(events)


def _document(event: Event) -> dict[str, Any]:
    """Empty fields are left out, except the reviewer and the comment."""
    return {name: value for name in _FIELDS if (value := getattr(event, name)) or name in ("reviewer", "comment")}
