"""The forms that group notes, rename or merge a failure mode, and make a rule of one."""

import re
from collections.abc import Callable

from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed, one_line
from reviewer.model.suite import Rule
from reviewer.presentation import mode_text, phrases
from reviewer.review import grouping, marking
from reviewer.review.marking import Mark
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextBox
from reviewer.tui.dialogs.remarks.mode_form import ModeForm, Picked
from reviewer.tui.screens.modes.mode_rows import Row
from reviewer.workspace.failure_modes import FailureMode, Sighting
from reviewer.workspace.workspace import Workspace

_FORBIDS = re.compile(r"\b(never|not|no|nothing|cannot)\b|n['’]t\b", re.IGNORECASE)
Done = Callable[[str, str], None]  # is given what to say, and the failure mode to go to, if any


def group_form(workspace: Workspace, modes: list[FailureMode], rows: list[Row], done: Done) -> ModeForm:
    for row in rows:
        if row.sighting:
            _require_own(workspace, row.sighting)
    texts = [each.note.text for row in rows for each in row.notes]
    what = count(len(texts), "note") if texts else count(len(rows), "run")

    def save(picked: Picked, _: Values) -> None:
        marking.mark(workspace, [mark for row in rows for mark in marks_for(workspace, row, picked.name)])
        done(f"Put {what} in “{workspace.mode_names.today(picked.name)}”. u undoes.", "")

    return ModeForm(f"Failure mode of {what}", modes, save, "\n".join(one_line(text, 70) for text in texts[:3]))


def marks_for(workspace: Workspace, row: Row, name: str) -> list[Mark]:
    """What it takes to put the row's notes in this failure mode, and out of the one that they are in."""
    marks = [grouping.tag_for(workspace, each, name) for each in row.notes]
    if row.sighting is None:
        return marks
    bare = Mark(row.sighting.run, None, turn=row.sighting.turn, tags=(name,))
    return [taking_out(workspace, row.sighting, row.name), *(marks or [bare])]


def taking_out(workspace: Workspace, sighting: Sighting, name: str) -> Mark:
    _require_own(workspace, sighting)
    return Mark(sighting.run, None, untags=(name,))


def _require_own(workspace: Workspace, sighting: Sighting) -> None:
    if workspace.reviewer not in sighting.tagged_by:
        raise UserError(f"That tag is by {listed(sighting.tagged_by, 3)}. Only whoever gave a tag takes it off.")


def rename_form(workspace: Workspace, modes: list[FailureMode], mode: FailureMode, done: Done) -> ModeForm:
    def save(picked: Picked, _: Values) -> None:
        renaming = grouping.rename_mode(workspace, mode.name, picked.name)
        done(f"{mode_text.renamed(renaming)} u undoes.", renaming.new)

    note = "Type a new name, or choose another failure mode to merge this one into. It holds for everyone's tags."
    others = [other for other in modes if other is not mode]
    return ModeForm(f"Rename or merge “{mode.name}”", others, save, note, new="Rename to")


def rule_form_for(workspace: Workspace, mode: FailureMode, done: Done) -> Form:
    """Once the rule is there, it offers the runs that were tagged since."""
    rule = mode.rule
    waiting = grouping.not_yet_judged(workspace, mode.sightings, rule) if rule else mode.sightings
    if rule and not waiting:
        raise UserError(f"This is rule {rule.id} already, and each of its runs has a verdict under it.")
    runs = {"all": waiting, "own": [each for each in waiting if workspace.reviewer in each.tagged_by]}
    fields: dict[str, Field] = {} if rule else _rule_fields()
    fields["Broken in"] = Choice(_whose_runs(workspace.reviewer, waiting, len(runs["own"])))

    def save(values: Values) -> None:
        nonlocal rule  # if the verdicts cannot be saved, the next try must not add the rule again
        rule = rule or _new_rule(workspace, mode, values)
        broken = grouping.not_yet_judged(workspace, runs[values["Broken in"]], rule)
        grouping.break_under(workspace, mode.name, broken, rule)
        marked = f" You marked {count(len(broken), 'run')} broken under it. u takes those verdicts back."
        done(f"Rule {rule.id} holds for every conversation.{marked if broken else ''}", mode.name)

    verdicts = f"The verdicts are saved as yours ({workspace.reviewer}), with each run's turn and notes."
    if rule:
        note = f"Rule {rule.id}: {one_line(rule.text, 300)}\n{verdicts}"
        return Form(f"Mark more runs of “{mode.name}” as broken", fields, save, note)
    note = f"Write what the agent must or must not do, in every conversation.\n{verdicts}"
    return Form(f"Make a rule of “{mode.name}”", fields, save, note)


def _rule_fields() -> dict[str, Field]:
    kind = Choice(phrases.KINDS, "must-not")
    return {"Rule": _RuleText(kind), "Kind": kind}


class _RuleText(TextBox):
    """Sets the kind as the words are typed, until the reviewer chooses one. "Must not: Quote true prices" misleads."""

    def __init__(self, kind: Choice) -> None:
        super().__init__()
        self._kind, self._guess = kind, kind.value

    def on_text_area_changed(self) -> None:
        if self.text.strip() and self._kind.value == self._guess:
            self._kind.value = self._guess = "must-not" if _FORBIDS.search(self.text) else "must-do"


def _new_rule(workspace: Workspace, mode: FailureMode, values: Values) -> Rule:
    if not values["Rule"].strip():
        raise UserError("Write the rule first, such as: Never promise what the policy does not offer.")
    return grouping.make_rule(workspace, mode.name, {"text": values["Rule"].strip(), "kind": values["Kind"]})


def _whose_runs(reviewer: str, sightings: list[Sighting], own: int) -> dict[str, str]:
    runs = count(len(sightings), "run")
    if own == len(sightings):
        return {"all": f"The {runs} that you tagged"}
    others = dict.fromkeys(name for each in sightings if reviewer not in each.tagged_by for name in each.tagged_by)
    return {
        "all": f"{runs}, {len(sightings) - own:,} on the word of {listed(others, 3)}",
        "own": f"Only the {count(own, 'run')} that you tagged" if own else "None yet",
    }
