"""From notes to rules: puts notes into failure modes, renames and merges these, and makes a rule of one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import listed
from reviewer.model.mode_names import name_key
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.verdict import Event, Via
from reviewer.review.marking import Mark, mark, mode_name, why_not
from reviewer.review.suite_editing import add_rule
from reviewer.workspace.contents import Contents
from reviewer.workspace.failure_modes import FailureMode, NoteOnRun, Sighting
from reviewer.workspace.workspace import Workspace


class Renaming(NamedTuple):
    old: str
    new: str
    is_merge: bool
    runs: int  # that the failure mode now has


def find_mode(workspace: Workspace, typed: str, by: str | None = None) -> FailureMode:
    """By today's name, or by one that it had. With `by`, among that person's."""
    ranked, wanted = workspace.failure_modes(by).ranked, name_key(workspace.mode_names.today(typed))
    for mode in ranked:
        if name_key(mode.name) == wanted:
            return mode
    known = f"There are: {listed([mode.name for mode in ranked], 10)}." if ranked else "No run has one yet."
    raise UserError(f"There is no failure mode {typed!r}. {known}")


def own_tags(workspace: Workspace, runs: Sequence[RunSummary], typed: Iterable[str]) -> tuple[str, ...]:
    """Today's names for these. Raises UserError for one that the reviewer gave to none of the runs."""
    names = tuple(map(workspace.mode_names.today, typed))
    for name in names:
        if not any(name in workspace.notes(run).modes_by(workspace.reviewer) for run in runs):
            raise UserError(f"{workspace.reviewer} has no tag {name!r} there. Only whoever gave a tag takes it off.")
    return names


def tag_for(contents: Contents, noted: NoteOnRun, name: str) -> Mark:
    """Puts a note, whoever wrote it, into a failure mode. The tag is the reviewer's own."""
    run, note = noted
    rule = note.rule if note.rule in contents.rules else None
    return Mark(run, None, rule=rule, turn=note.turn, tags=(name,), note=note.id)


def rename_mode(workspace: Workspace, old: str, new: str, via: Via = "app") -> Renaming:
    """Onto a name that is in use, it merges the two."""
    old, new = find_mode(workspace, old).name, mode_name(new)
    others = {name_key(mode.name): mode.name for mode in workspace.failure_modes().ranked if mode.name != old}
    if new == old:
        raise UserError(f"It is called {old!r} already.")
    new = others.get(name_key(new), new)
    workspace.add_events([Event(type="rename", reviewer=workspace.reviewer, via=via, tags=(old, new))])
    return Renaming(old, new, name_key(new) in others, len(find_mode(workspace, new).sightings))


def make_rule(workspace: Workspace, name: str, written: JsonObject) -> Rule:
    """Its title is the failure mode's name, which is all that ties the two."""
    return add_rule(workspace, written | {"title": name, "applies_to": "all"})


def not_yet_judged(workspace: Workspace, sightings: list[Sighting], rule: Rule) -> list[Sighting]:
    """A verdict that anyone gave under the rule itself says more than a tag does."""
    judgeable = (each for each in sightings if not why_not(workspace, each.run))
    return [each for each in judgeable if not workspace.standing(each.run, rule.id).opinions]


def break_under(workspace: Workspace, name: str, sightings: list[Sighting], rule: Rule) -> None:
    """The verdicts are the reviewer's alone: whoever else tagged a run has never seen the rule's wording."""
    marks = [
        Mark(each.run, "broken", "group", _reason(each, workspace.reviewer), rule.id, turn=each.turn, tags=(name,))
        for each in sightings
    ]
    mark(workspace, marks)


def _reason(sighting: Sighting, reviewer: str) -> str:
    """Other people's words keep their names."""
    notes = [note.text if note.reviewer == reviewer else f"{note.reviewer}: {note.text}" for note in sighting.notes]
    tagged = [] if reviewer in sighting.tagged_by else [f"(Tagged by {', '.join(sighting.tagged_by)}.)"]
    return "\n".join([*notes, *tagged])
