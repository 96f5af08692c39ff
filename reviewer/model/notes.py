"""What people noted about a run, and the failure modes that they gave it. No verdict or rewording takes these away."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from reviewer.model.mode_names import ModeNames
from reviewer.model.totals.standing import BY_CLOCK, Standing
from reviewer.model.verdict import Event


class Place(NamedTuple):
    """Where a note is. A person's next note in the same place rewrites it."""

    reviewer: str
    rule: str
    turn: int | None

    @classmethod
    def of(cls, event: Event) -> "Place":
        return cls(event.reviewer, event.rule, event.turn)


class Tag(NamedTuple):
    """One person's word that a run shows a failure mode."""

    name: str  # as the mode is called today
    reviewer: str
    rule: str
    turn: int | None
    about: Place  # of the note that it groups, if there is one


class Note(NamedTuple):
    id: str  # of its event
    reviewer: str
    rule: str
    turn: int | None
    text: str
    modes: tuple[str, ...]  # those that it is grouped into

    @property
    def line(self) -> str:
        return f"{self.reviewer}, turn {self.turn}: {self.text}" if self.turn else f"{self.reviewer}: {self.text}"


@dataclass(frozen=True, slots=True)
class RunNotes:
    notes: tuple[Note, ...] = ()  # by turn
    tags: tuple[Tag, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.notes or self.tags)

    @property
    def modes(self) -> list[str]:
        return list(dict.fromkeys(tag.name for tag in self.tags))

    def modes_by(self, reviewer: str, rule: str | None = None) -> list[str]:
        given = (tag for tag in self.tags if tag.reviewer == reviewer and rule in (None, tag.rule))
        return list(dict.fromkeys(tag.name for tag in given))


NO_NOTES = RunNotes()


def bears_on_notes(event: Event) -> bool:
    if event.type == "verdict" and event.via == "group":
        return bool(event.tags)  # a verdict on many runs at once only quotes the notes that they had
    return event.type == "comment" or (event.type in ("verdict", "tag", "untag") and bool(event.comment or event.tags))


def noting_by_run(events: Iterable[Event]) -> dict[str, list[Event]]:
    by_run: dict[str, list[Event]] = {}
    for event in filter(bears_on_notes, events):
        by_run.setdefault(event.run, []).append(event)
    return by_run


def noting_of(run_id: str, by_run: Mapping[str, list[Event]], standings: Iterable[Standing]) -> list[Event]:
    """Where a verdict is carried from an identical run, that run's notes and tags come with it."""
    sources = {run_id, *(event.run for standing in standings for event in standing.opinions.values())}
    return sorted((event for source in sources for event in by_run.get(source, ())), key=BY_CLOCK)


def run_notes(events: list[Event], names: ModeNames) -> RunNotes:
    """`events` are those in force that bear on one run's notes, oldest first."""
    if not events:
        return NO_NOTES
    written = sorted(_written(events), key=lambda event: event.turn or 0)
    tags = _tags(events, names)
    places = {Place.of(event) for event in written}
    notes = (
        Note(event.id, event.reviewer, event.rule, event.turn, event.comment, _modes_of(Place.of(event), tags, places))
        for event in written
    )
    return RunNotes(tuple(notes), tuple(tags))


def _written(events: list[Event]) -> Iterable[Event]:
    """A verdict's comment replaces that of an earlier verdict, but never a note."""
    kept: dict[tuple[Place, str], Event] = {}
    for event in events:
        place = Place.of(event)
        if event.type == "comment":
            kept.pop((place, "verdict"), None)
            kept[place, "comment"] = event
        elif event.comment and event.via != "group":
            kept[place, "verdict"] = event
    return {(event.reviewer, event.turn, event.comment): event for event in kept.values() if event.comment}.values()


def _tags(events: list[Event], names: ModeNames) -> list[Tag]:
    places = {event.id: Place.of(event) for event in events}
    tags: list[Tag] = []
    for event in events:
        given = [names.today(name, event.clock) for name in event.tags]
        if event.type == "untag":
            tags = [tag for tag in tags if not (tag.reviewer == event.reviewer and tag.name in given)]
        else:
            about = places.get(event.targets[0] if event.targets else "", places[event.id])
            tags += [Tag(name, event.reviewer, event.rule, event.turn, about) for name in given]
    return list(dict.fromkeys(tags))


def _modes_of(place: Place, tags: list[Tag], noted: set[Place]) -> tuple[str, ...]:
    """Those given to this very note. Failing that, those that are about no note and can mean this one."""
    exact = [tag.name for tag in tags if tag.about == place]
    taken = {tag.name for tag in tags if tag.about in noted}
    loose = [tag.name for tag in tags if tag.name not in taken and _can_mean(tag, place, noted)]
    return tuple(dict.fromkeys(exact or loose))


def _can_mean(tag: Tag, place: Place, noted: set[Place]) -> bool:
    is_only_note = sum(each.reviewer == place.reviewer for each in noted) == 1
    fits_turn = tag.turn == place.turn or (is_only_note and None in (tag.turn, place.turn))
    return tag.reviewer == place.reviewer and fits_turn
