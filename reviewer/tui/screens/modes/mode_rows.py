"""The rows of the screen, and where the reviewer is among them. This outlasts a visit to a run."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reviewer.assist.proposing_modes import Proposals
from reviewer.model.run_summary import RunSummary
from reviewer.workspace.failure_modes import FailureMode, FailureModes, NoteOnRun, Sighting


class Row(NamedTuple):
    """A heading, or one of the things under it."""

    part: Literal["proposed", "named", "ungrouped"]
    name: str = ""  # of the failure mode
    notes: tuple[NoteOnRun, ...] = ()  # that a key on it acts on
    run: RunSummary | None = None  # None for a heading
    mode: FailureMode | None = None
    sighting: Sighting | None = None

    @property
    def key(self) -> tuple[str, str, str, str]:
        note = self.notes[0].note.id if self.run and self.part != "named" else ""
        return self.part, self.name, self.run.id if self.run else "", note


class ModeList:
    def __init__(self) -> None:
        self.modes = FailureModes([], [], 0)
        self.proposals = Proposals()
        self.opened: set[str] = set()  # the failure modes whose runs are listed
        self.ticked: set[tuple[str, str, str, str]] = set()  # the keys of rows
        self.rows: list[Row] = []
        self.place = 0

    @property
    def row(self) -> Row | None:
        return self.rows[self.place] if self.rows else None

    @property
    def chosen(self) -> list[Row]:
        """Those that are ticked, or else the one under the cursor."""
        return [row for row in self.rows if row.key in self.ticked] or self.rows[self.place : self.place + 1]

    def rebuild(self, modes: FailureModes) -> None:
        """The cursor stays on its row. If that has gone, it goes to what came after it."""
        onwards = [row.key for row in self.rows[self.place :]]
        self.modes = modes
        self.rows = list(self._rows())
        places = {row.key: place for place, row in enumerate(self.rows)}
        self.ticked &= places.keys()
        start = 1 if self.rows and self.rows[0].part == "ungrouped" else 0  # no key acts on that heading
        self.place = next((places[key] for key in onwards if key in places), len(self.rows) - 1 if onwards else start)
        self.move(0)

    def move(self, step: int) -> None:
        self.place = max(min(self.place + step, len(self.rows) - 1), 0)

    def go_to(self, name: str) -> None:
        headings = (place for place, row in enumerate(self.rows) if row.mode and row.name == name)
        self.place = next(headings, self.place)

    def _rows(self) -> Iterator[Row]:
        for name, notes in self.proposals.groups(self.modes.ungrouped).items():
            yield Row("proposed", name, tuple(notes))
            yield from (Row("proposed", name, (each,), each.run) for each in notes)
        for mode in self.modes.ranked:
            yield Row("named", mode.name, mode=mode)
            if mode.name in self.opened:
                yield from (_run_row(mode, each) for each in mode.sightings)
        if rest := [each for each in self.modes.ungrouped if each.note.id not in self.proposals.names]:
            yield Row("ungrouped", "", tuple(rest))
            yield from (Row("ungrouped", "", (each,), each.run) for each in rest)


def _run_row(mode: FailureMode, sighting: Sighting) -> Row:
    notes = tuple(NoteOnRun(sighting.run, note) for note in sighting.notes)
    return Row("named", mode.name, notes, sighting.run, mode, sighting)
