"""The failure modes of the runs that count, ranked, and the notes that are in none yet."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.model.address import CaseAddress
from reviewer.model.mode_names import name_key
from reviewer.model.notes import Note, RunNotes
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.workspace.contents import Contents


class Sighting(NamedTuple):
    """One run of a failure mode."""

    run: RunSummary
    turn: int | None  # the earliest that was named
    notes: list[Note]
    tagged_by: list[str]


@dataclass
class FailureMode:
    name: str
    rule: Rule | None  # the general rule that has its name as a title
    sightings: list[Sighting] = field(default_factory=list)


class NoteOnRun(NamedTuple):
    run: RunSummary
    note: Note


@dataclass
class FailureModes:
    ranked: list[FailureMode]  # the one with the most runs first
    ungrouped: list[NoteOnRun]
    runs: int  # that have a note or a failure mode


def failure_modes(
    contents: Contents, by: str | None = None, cases: Collection[CaseAddress] | None = None
) -> FailureModes:
    """With `by`, from that person's notes and tags alone."""
    rules = {name_key(contents.mode_names.today(rule.title)): rule for rule in contents.general_rules if rule.title}
    modes: dict[str, FailureMode] = {}
    ungrouped: list[NoteOnRun] = []
    noted = list(_noted_runs(contents, by, cases))
    for run, said in noted:
        ungrouped += [NoteOnRun(run, note) for note in said.notes if not note.modes]
        for name in said.modes:
            mode = modes.setdefault(name_key(name), FailureMode(name, rules.get(name_key(name))))
            mode.sightings.append(_sighting(run, said, name))
    ranked = sorted(modes.values(), key=lambda mode: (-len(mode.sightings), mode.name.casefold()))
    return FailureModes(ranked, ungrouped, len(noted))


def _noted_runs(
    contents: Contents, by: str | None, cases: Collection[CaseAddress] | None
) -> Iterable[tuple[RunSummary, RunNotes]]:
    for address in filter(contents.noted_cases.__contains__, contents.cases if contents.noted_cases else ()):
        if (cases is None or address in cases) and contents.has_notes(address):
            _, case = contents.cases[address]
            for run in contents.counting.runs(contents.runs_of(address), case).whole:
                if said := contents.notes(run, by):
                    yield run, said


def _sighting(run: RunSummary, said: RunNotes, name: str) -> Sighting:
    tags = [tag for tag in said.tags if tag.name == name]
    notes = [note for note in said.notes if name in note.modes]
    turns = filter(None, [*(tag.turn for tag in tags), *(note.turn for note in notes)])
    return Sighting(run, min(turns, default=None), notes, list(dict.fromkeys(tag.reviewer for tag in tags)))
