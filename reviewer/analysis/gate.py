"""Holds a suite's results against what the gate requires."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from reviewer.analysis.gate_result import (
    CaseGate,
    Gate,
    RuleGate,
    least_share,
    too_few_runs,
    too_many_broken,
    undecided_runs,
)
from reviewer.analysis.left_behind import LeftBehind, left_behind
from reviewer.basics.text import count, listed
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult
from reviewer.model.verdict import Source
from reviewer.presentation import phrases
from reviewer.presentation.cautions import (
    new_name,
    outdated_code,
    stale_break,
    uncheckable_routes,
    uncounted_notes,
    unseen_changes,
)
from reviewer.workspace.workspace import Workspace


def gate(
    workspace: Workspace,
    by: Source = "people",
    only: Sequence[Rule] = (),
    runs: int | None = None,
    threshold: str | None = None,
) -> Gate:
    """`threshold` is for cases that have none of their own or their rule's. `runs` replaces the suite's."""
    if threshold is not None:
        least_share(threshold)
    result = workspace.totals.of_suite(by, only)
    required = _Requirements(workspace, by, runs or workspace.suite.runs, threshold)
    renamed = [each for each in left_behind(workspace) if each.hides_a_break]
    stale = workspace.totals.stale_breaks()
    rules = [
        RuleGate(
            rule.rule,
            [required.of_case(case) for case in rule.cases],
            list(_rule_reasons(rule, renamed, stale.get(rule.rule.id, []))),
        )
        for rule in result.rules
    ]
    reasons = [] if rules else ["The suite has no accepted rules."]
    reasons += [
        f"Results may be missing: {problem}"
        for problem in workspace.problems
        if by == "judge" or Path(problem.file).parent != workspace.data / "suggestions"
    ]
    return Gate(result.name, by, rules, reasons, list(filter(None, _notes(workspace, result, runs))))


class _Requirements:
    def __init__(self, workspace: Workspace, by: Source, runs: int, threshold: str | None) -> None:
        self._workspace, self._by, self._runs, self._threshold = workspace, by, runs, threshold
        self._is_imported = workspace.counting.is_imported
        self._version = workspace.current.version.version if workspace.current else self._newest_version()

    def of_case(self, result: CaseResult) -> CaseGate:
        if result.flag:
            return CaseGate(result, [])
        threshold = result.case.threshold or result.rule.threshold or self._threshold
        made = [run for run in result.runs if not self._is_imported(run)]
        # Good imported runs must not water down the share of the agent's own that are broken.
        broken = too_many_broken(result, result.runs, threshold) or too_many_broken(result, made, threshold)
        reasons = [broken, f"{count(len(result.failed), 'run')} failed" if result.failed else ""]
        if self._needs_the_agent(result):
            failed = [run for run in result.failed if not self._is_imported(run)]
            reasons += [
                too_few_runs(len(made), len(failed), self._runs),
                self._out_of_date(made[0].agent) if made else "",
            ]
        return CaseGate(result, [*filter(None, reasons), *undecided_runs(result, self._by)])

    def _needs_the_agent(self, result: CaseResult) -> bool:
        """Imported runs cannot be topped up, so they are enough for a case that no agent is run on."""
        if not any(map(self._is_imported, (*result.runs, *result.failed))):
            return True
        if self._workspace.pinned is not None and self._version is None:
            return False
        ever_run = not all(map(self._is_imported, self._workspace.runs_of(result.address)))
        return ever_run or (result.case.written_by != "imported" and self._version is not None)

    def _out_of_date(self, version: str) -> str:
        workspace = self._workspace
        if version != self._version:
            return f"its runs are by {workspace.agent(version).label}, not {workspace.agent(self._version or '').label}"
        if workspace.agent(version).brief not in (None, workspace.prompt_hash):
            return "its runs are from before the prompt changed"
        return "its runs may be from before the code changed" if outdated_code(workspace) else ""

    def _newest_version(self) -> str | None:
        """Where `run` has left no record of what it was asked for."""
        workspace, answered = self._workspace, self._workspace.store.runs.answered
        versions = [version for version in answered if workspace.pinned is None or version in workspace.pinned]
        made = [version for version in versions if not workspace.agent(version).is_imported]
        return max(made, key=answered.__getitem__, default=None)


def _rule_reasons(result: RuleResult, renamed: list[LeftBehind], stale_breaks: list[RunSummary]) -> Iterator[str]:
    if not result.counting:
        yield "Every case is flagged as a wrong test." if result.cases else "It has no cases."
    if result.broken_elsewhere:
        yield f"{phrases.also_broken(result)} See {listed(result.broken_elsewhere, 5)}"
    if stale_breaks:
        yield stale_break(stale_breaks)
    for each in renamed:
        if each.rule_now == result.rule.id:
            old_name = f"{each.kind} {each.old_id}"
            yield f"A person found it broken in a run of {old_name}, which seems to be {new_name(each)} now."


def _notes(workspace: Workspace, result: SuiteResult, runs: int | None) -> Iterator[str]:
    yield from (*phrases.cautions(result), *uncounted_notes(workspace, result))
    cases = [case for rule in result.rules for case in rule.counting]
    for agent in result.agents.values():
        yield unseen_changes(workspace, agent, (run for case in cases for run in case.runs))
    if result.by == "checks":
        yield from _notes_on_checks(workspace, cases)
    imported = [case for case in cases if case.runs and all(map(workspace.counting.is_imported, case.runs))]
    if runs and (short := sum(len(case.runs) < runs for case in imported)):
        yield f"{runs:,} runs were not required of {count(short, 'imported case')} with fewer."
    if flagged := sum(len(rule.cases) - rule.of for rule in result.rules):
        yield f"Left out: {count(flagged, 'case')} flagged as wrong."
    yield phrases.drafts(workspace.suite)


def _notes_on_checks(workspace: Workspace, cases: list[CaseResult]) -> Iterator[str]:
    if any(case.case.route == "person" for case in cases):
        yield uncheckable_routes(workspace)
    if bare := sum(not case.case.checks and any(case.routes) for case in cases):
        yield f"Only the route was checked in {count(bare, 'case')} with no checks."
