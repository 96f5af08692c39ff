"""People's verdicts, notes, tags, flags and undos: events in TinyDB files."""

import json
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from reviewer.basics.errors import NotSaved, Problem
from reviewer.basics.records import now
from reviewer.model.verdict import Event
from reviewer.model.verdict_identity import Wording
from reviewer.storage.anchor import Anchor
from reviewer.storage.event_digest import EventDigest
from reviewer.storage.index.shelf import CaseShelf, Packing, Shelf, shared
from reviewer.storage.stored_files import (
    DAMAGE,
    Clock,
    Stamp,
    Unreadable,
    new_file_path,
    reading_problem,
    require_format,
    stamps_in,
)

if TYPE_CHECKING:
    from reviewer.storage.index.entries import Entries
    from reviewer.storage.verdict_file import VerdictFile

EVENTS_PER_FILE = 200
_FIELDS = [each.name for each in fields(Event)]
_PACKING = Packing(attrgetter(*_FIELDS), lambda row: Event(**dict(zip(_FIELDS, shared(row), strict=True))))


@dataclass
class _Tables:
    meta: dict[str, dict[str, Any]]
    verdicts: dict[str, Event]
    wordings: dict[str, dict[str, str]] = field(default_factory=dict)


_Progress = tuple[dict[str, Stamp | None], dict[str, Problem], EventDigest]


class VerdictStore:
    def __init__(self, folder: Path, clock: Clock, index: "Entries | None") -> None:
        self.events = CaseShelf[Event](index, "events", _PACKING)
        self.wordings = Shelf[dict[str, str]](index, "wordings")
        self.ids_by_file = Shelf[list[str]](index, "verdict files")
        self.digest = EventDigest()
        self.anchor = Anchor(folder.parent)
        self._folder, self._clock = folder, clock
        self._seen: dict[str, Stamp | None] = {}  # None after a read that failed, so that it is tried again
        self._problems: dict[str, Problem] = {}
        self._own: VerdictFile | None = None

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems.values())

    def wording(self, key: str) -> Wording | None:
        stored = self.wordings.find(key)
        return Wording(*(stored.get(name, "") for name in Wording.__slots__)) if stored else None

    @property
    def progress(self) -> _Progress:
        return self._seen, self._problems, self.digest

    def go_on_from(self, progress: _Progress, in_doubt: Collection[str]) -> None:
        """Takes another process's `progress`. The files in doubt are read again at the next `catch_up`."""
        self._seen, self._problems, self.digest = progress
        self._seen.update(dict.fromkeys(self._seen.keys() & in_doubt))

    def catch_up(self) -> bool:
        """Reads what is new. False if an event was removed or changed, when only starting afresh will do."""
        on_disk = stamps_in(self._folder, ".json")
        if not self._seen.keys() <= on_disk.keys():
            return False
        return all(self._read(path, stamp) for path, stamp in on_disk.items() if self._seen.get(path) != stamp)

    def add(self, events: list[Event], wordings: Iterable[Wording]) -> None:
        """Gives the events ids and times as one action. On return all of them are on disk; on an error, none is."""
        action, at = os.urandom(8).hex(), now()
        for number, event in enumerate(events):
            event.id, event.action = f"{action}.{number}", action
            event.clock, event.at = self._clock.tick(), event.at or at
        self.add_stamped(events, set(wordings))

    def add_stamped(self, events: list[Event], wordings: set[Wording]) -> None:
        """Imported events keep their ids and times, so they merge with ours just as a copied file of them would."""
        from reviewer.storage.verdict_file import VerdictFile

        own, self._own = self._own, None  # after a failed write, its tables hold events that are not on disk
        if own is None or own.size + len(events) > EVENTS_PER_FILE or not own.is_ours():
            own = VerdictFile(new_file_path(self._folder, ".json"))
        try:
            self.anchor.prepare()
            own.add(events, wordings)
        except OSError as error:
            raise NotSaved(self._folder, error) from error
        self._own, self._seen[str(own.path)] = own, own.stamp
        for wording in wordings:
            self.wordings.put(wording.id, {name: getattr(wording, name) for name in Wording.__slots__})
        self._take(str(own.path), events)

    def _read(self, path: str, stamp: Stamp) -> bool:
        """False if the file no longer begins with the events that it held."""
        before = [self.events[key] for key in self.ids_by_file.find(path) or ()]
        try:
            tables = _parse(Path(path).read_bytes())
        except (OSError, Unreadable, *DAMAGE) as error:
            if before:
                return False
            self._seen[path] = None if isinstance(error, OSError) else stamp
            self._problems[path] = reading_problem(path, None, error)
            return True
        events = list(tables.verdicts.values())
        if events[: len(before)] != before:
            return False
        self._seen[path] = stamp
        self._problems.pop(path, None)
        for wording in tables.wordings.values():
            self.wordings.put(wording.get("id", ""), wording)
        self._take(path, events[len(before) :])
        return True

    def _take(self, path: str, events: list[Event]) -> None:
        """An event that is in two files, as after an import, counts once."""
        self._clock.saw(max([event.clock for event in events], default=0))
        self.ids_by_file.put(path, [*(self.ids_by_file.find(path) or ()), *(event.id for event in events)])
        self.ids_by_file.let_go()
        for event in events:
            if self.events.find(event.id) is None:
                self.events.put(event.id, event)
                self.digest.take(event)


@cache
def _adapter() -> TypeAdapter[_Tables]:
    return TypeAdapter(_Tables)


def _parse(data: bytes) -> _Tables:
    try:
        tables = _adapter().validate_json(data)
    except ValidationError:
        # A newer format may have any shape, and Python's parser takes byte order marks and lone surrogates.
        loose = json.loads(data)
        require_format(_format_of(loose.get("meta") if isinstance(loose, dict) else None))
        tables = _adapter().validate_python(loose)
    require_format(_format_of(tables.meta))
    for event in tables.verdicts.values():
        if not (event.id and event.action and event.is_whole):
            raise ValueError("an event is not whole")
    return tables


def _format_of(meta: object) -> object:
    first = next(iter(meta.values()), None) if isinstance(meta, dict) else None
    return first.get("format") if isinstance(first, dict) else None
