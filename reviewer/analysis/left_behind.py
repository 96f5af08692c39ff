"""Runs and verdicts whose rule or case is no longer in the suite under the id that they were stored with."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.standing import in_force
from reviewer.model.verdict import Event
from reviewer.workspace.contents import Contents
from reviewer.workspace.unaccepted_finds import unaccepted_finds


@dataclass(frozen=True)
class LeftBehind:
    kind: Literal["case", "rule"]
    old_id: str  # a case's address, or a rule's id
    runs: int
    verdicts: int
    new_id: str | None  # of the case or rule that has the same words now
    broke: frozenset[str]  # the rules that someone found these runs to break, where the agent version still counts

    @property
    def hides_a_break(self) -> bool:
        return bool(self.broke)

    def counts_against(self, rule: Rule) -> bool:
        """Whether the break would be this rule's, had the id not changed."""
        if self.new_id is None or self.kind == "rule":
            return self.new_id == rule.id
        return CaseAddress(self.new_id).rule == rule.id or (rule.applies_to == "all" and rule.id in self.broke)


def left_behind(contents: Contents) -> list[LeftBehind]:
    return [*_of_cases(contents), *_of_rules(contents)]


def verdicts_without_a_run(contents: Contents) -> int:
    return len(_verdicts([event for event in contents.stray_events() if event.run not in contents.summaries]))


def _of_cases(contents: Contents) -> Iterator[LeftBehind]:
    gone = sorted(set(contents.gone) - unaccepted_finds(contents))
    if not gone:
        return
    by_input = _cases_by_input(contents)
    for address in gone:
        runs = [run for run in contents.runs_of(address) if run.status != "failed"]
        verdicts = _verdicts(contents.events_of(address))
        twin = _twin(contents, address, [other for run in runs for other in by_input.get(run.input, ())])
        if verdicts or _are_missed(contents, runs, twin):
            yield LeftBehind("case", address, len(runs), len(verdicts), twin, _rules_broken(contents, verdicts))


def _cases_by_input(contents: Contents) -> dict[str, list[CaseAddress]]:
    by_input: dict[str, list[CaseAddress]] = {}
    for address, (_, case) in contents.cases.items():
        by_input.setdefault(case.input, []).append(address)
    return by_input


def _are_missed(contents: Contents, runs: list[RunSummary], twin: CaseAddress | None) -> bool:
    """Runs with no verdict matter only if they cannot be made again, or their case was renamed and has none now."""
    return any(map(contents.counting.is_imported, runs)) or (twin is not None and not contents.runs_of(twin))


def _twin(contents: Contents, address: CaseAddress, alike: list[CaseAddress]) -> CaseAddress | None:
    """Of the cases that say the same, one in the same rule, or any if that rule has gone too."""
    rule_id = address.rule
    if rule_id in contents.rules:
        alike = [other for other in alike if other.rule == rule_id or not contents.runs_of(other)]
    return min(alike, key=lambda other: bool(contents.runs_of(other)), default=None)


def _of_rules(contents: Contents) -> Iterator[LeftBehind]:
    """Verdicts given under a rule that has gone, on runs of other rules' cases."""
    by_rule: dict[str, list[Event]] = {}
    for event in contents.stray_events():
        if event.rule not in contents.rules and event.case in contents.cases:
            by_rule.setdefault(event.rule, []).append(event)
    for rule_id, events in by_rule.items():
        verdicts = _verdicts(events)
        if verdicts:
            runs, twin = len({event.run for event in verdicts}), _rule_with_same_text(contents, verdicts[0])
            yield LeftBehind("rule", rule_id, runs, len(verdicts), twin, _rules_broken(contents, verdicts))


def _rule_with_same_text(contents: Contents, verdict: Event) -> str | None:
    judged = contents.store.verdicts.wording(verdict.wording)
    if judged is None:
        return None
    return next((rule.id for rule in contents.rules.values() if rule.text == judged.text), None)


def _verdicts(events: list[Event]) -> list[Event]:
    """Each person's latest on each run."""
    latest = {(event.run, event.rule, event.reviewer): event for event in in_force(events) if event.verdict}
    return list(latest.values())


def _rules_broken(contents: Contents, verdicts: list[Event]) -> frozenset[str]:
    broken = [(event.rule, contents.summaries.get(event.run)) for event in verdicts if event.verdict == "broken"]
    return frozenset(rule_id for rule_id, run in broken if run is not None and _version_counts(contents, run))


def _version_counts(contents: Contents, run: RunSummary) -> bool:
    asked_for = contents.counting.asked_for
    return asked_for is None or run.agent in asked_for or contents.counting.is_imported(run)
