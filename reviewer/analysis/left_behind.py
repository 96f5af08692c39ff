"""Runs and verdicts whose rule or case is no longer in the suite under the id that they were stored with."""

from dataclasses import dataclass

from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import in_force
from reviewer.model.verdict import Event
from reviewer.workspace.workspace import Workspace

MOST_NAMED = 5


@dataclass(frozen=True)
class LeftBehind:
    name: str  # as it was, such as "case 1/asks" or "rule 2"
    runs: int
    verdicts: int
    renamed_to: str | None  # the case or rule that has its very words now
    rule_now: str | None  # the rule of `renamed_to`
    hides_a_break: bool  # someone found one of these runs broken, and its agent version still counts

    def __str__(self) -> str:
        what = f"{count(self.runs, 'run')} and {count(self.verdicts, 'verdict')}"
        lost = f"Left behind: {what} of {self.name}, which is no longer in the suite."
        if self.renamed_to:
            return f"{lost} It seems to be {self.renamed_to} now: put the old id back, and they count again."
        return f"{lost} They count again if it is put back under that id."


def left_behind(workspace: Workspace) -> list[LeftBehind]:
    return [*_of_cases(workspace), *_of_rules(workspace)]


def left_behind_notes(workspace: Workspace) -> list[str]:
    found = sorted(left_behind(workspace), key=lambda each: (-each.verdicts, each.name))
    notes = [str(each) for each in found[:MOST_NAMED]]
    if rest := found[MOST_NAMED:]:
        verdicts = count(sum(each.verdicts for each in rest), "verdict")
        notes.append(f"Left behind: {verdicts} of {len(rest):,} more. `reviewer export --all` still lists them all.")
    without_run = _verdicts([event for event in workspace.events if event.run not in workspace.summaries])
    if without_run:
        notes.append(
            f"Left behind: {count(len(without_run), 'verdict')} whose runs are not in the store. "
            "Put their files back in review/runs, or pull them."
        )
    return notes


def _of_cases(workspace: Workspace) -> list[LeftBehind]:
    gone = sorted(workspace.addresses - workspace.cases.keys())
    by_input: dict[str, list[CaseAddress]] = {}
    for address, (_, case) in workspace.cases.items() if gone else ():
        by_input.setdefault(case.input, []).append(address)
    found = []
    for address in gone:
        runs = [run for run in workspace.runs_of(address) if run.status != "failed"]
        verdicts = _verdicts(workspace.events_of(address))
        twin = _twin(workspace, address, [other for run in runs for other in by_input.get(run.input, ())])
        # Runs can be made again, so those of a deleted case are missed only if someone judged or imported them.
        if verdicts or any(map(workspace.counting.is_imported, runs)) or (twin and twin not in workspace.addresses):
            rule_now, hides = twin.rule if twin else None, _hides_a_break(workspace, verdicts)
            found.append(LeftBehind(f"case {address}", len(runs), len(verdicts), twin, rule_now, hides))
    return found


def _twin(workspace: Workspace, address: CaseAddress, alike: list[CaseAddress]) -> CaseAddress | None:
    """Of the cases that say the same, one in the same rule, or any if that rule has gone too."""
    rule_id = address.rule
    if rule_id in workspace.rules:
        alike = [other for other in alike if other.rule == rule_id or other not in workspace.addresses]
    return min(alike, key=lambda other: other in workspace.addresses, default=None)


def _of_rules(workspace: Workspace) -> list[LeftBehind]:
    """Verdicts given under a rule that has gone, on runs of other rules' cases."""
    by_rule: dict[str, list[Event]] = {}
    for event in workspace.events:
        if event.rule not in workspace.rules and event.case in workspace.cases:
            by_rule.setdefault(event.rule, []).append(event)
    found = []
    for rule_id, events in by_rule.items():
        if verdicts := _verdicts(events):
            judged = workspace.store.verdicts.wording(verdicts[0].wording)
            twin = next((rule.id for rule in workspace.rules.values() if judged and rule.text == judged.text), None)
            runs, hides = len({event.run for event in verdicts}), _hides_a_break(workspace, verdicts)
            found.append(LeftBehind(f"rule {rule_id}", runs, len(verdicts), twin and f"rule {twin}", twin, hides))
    return found


def _verdicts(events: list[Event]) -> list[Event]:
    """Each person's latest on each run."""
    latest = {(event.run, event.rule, event.reviewer): event for event in in_force(events) if event.verdict}
    return list(latest.values())


def _hides_a_break(workspace: Workspace, verdicts: list[Event]) -> bool:
    broken = [workspace.summaries.get(event.run) for event in verdicts if event.verdict == "broken"]
    return any(run is not None and _version_counts(workspace, run) for run in broken)


def _version_counts(workspace: Workspace, run: RunSummary) -> bool:
    asked_for = workspace.counting.asked_for
    return asked_for is None or run.agent in asked_for or workspace.counting.is_imported(run)
