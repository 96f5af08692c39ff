"""What each failure mode is called today. A tag is stored as it was typed, so a rename rewrites nobody's file."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

from reviewer.model.verdict import Event


def name_key(name: str) -> str:
    """Names that differ only in letter case or spacing have the same one."""
    return "".join(normalize("NFKC", name).casefold().split())


class ModeNames:
    def __init__(self, events: Sequence[Event] = ()) -> None:
        """`events` are those in force, oldest first."""
        self._renames = [(e, name_key(e.tags[0]), name_key(e.tags[1])) for e in events if e.type == "rename"]
        self._renamed = {old for _, old, _ in self._renames}
        self._spellings: dict[str, str] = {}
        for name in dict.fromkeys(name for event in events for name in event.tags):
            self._spellings.setdefault(name_key(name), name)
        self._spellings.update({new: event.tags[1] for event, _, new in self._renames})

    def today(self, name: str, given_at: float = float("inf")) -> str:
        """A rename also reaches later tags, since whoever gave those may not have seen it yet."""
        key = name_key(name)
        if key in self._renamed:
            for _, old, new in self._renames[self._last_given_out(key, given_at) :]:
                key = new if key == old else key
        return self._spellings.get(key, name)

    def renames_of(self, names: Iterable[str]) -> list[Event]:
        """The renames that it takes to work out what these stored names stand for."""
        keys, found = set(map(name_key, names)), []
        for event, old, new in self._renames:
            if old in keys or new in keys:
                keys.add(new)
                found.append(event)
        return found

    def _last_given_out(self, key: str, before: float) -> int:
        """A name that was given up may go to another mode. From then on it means that one."""
        places = (place for place, (event, _, new) in enumerate(self._renames) if new == key and event.clock < before)
        return max(places, default=0)
