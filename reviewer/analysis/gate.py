"""Holds a suite's results against what the gate requires."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from reviewer.analysis.gate_result import (
    CaseGate,
    CaseReason,
    Gate,
    OtherVersion,
    RuleGate,
    RuleReason,
    RunState,
    StaleBreak,
    TooFewRuns,
    TooManyBroken,
    UndecidedRuns,
)
from reviewer.analysis.left_behind import left_behind
from reviewer.basics.errors import Problem, UserError
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult
from reviewer.model.verdict import RunVerdict, Source
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace

_THRESHOLD = re.compile(
    r"(?P<kept>[0-9]{1,9})\s*of\s*(?P<runs>[0-9]{1,9})|(?P<percent>[0-9]{1,3}(?:\.[0-9]{1,9})?)\s*%", re.IGNORECASE
)


def gate(
    workspace: Workspace,
    by: Source = "people",
    only: Sequence[Rule] = (),
    runs: int | None = None,
    threshold: str | None = None,
) -> Gate:
    """`threshold` is for cases that have none of their own or their rule's. `runs` replaces the suite's."""
    if threshold is not None:
        _least_share(threshold)  # refuses a bad one, even if no case comes to use it
    result = workspace.totals.of_suite(by, only)
    required = _Requirements(workspace, by, runs or workspace.suite.runs, threshold)
    rules = [required.of_rule(rule) for rule in result.rules]
    excused = _imported_cases_short_of(runs, workspace, result) if runs else 0
    return Gate(result, rules, _unreadable_results(workspace, by), excused, runs)


class _Requirements:
    def __init__(self, workspace: Workspace, by: Source, runs: int, threshold: str | None) -> None:
        self._workspace, self._by, self._runs, self._threshold = workspace, by, runs, threshold
        self._is_imported = workspace.counting.is_imported
        self._version = workspace.current.version.version if workspace.current else self._newest_version()
        self._hidden_breaks = [lost for lost in left_behind(workspace) if lost.hides_a_break]
        self._stale_breaks = workspace.totals.stale_breaks()

    def of_rule(self, result: RuleResult) -> RuleGate:
        cases = [CaseGate(case, list(self._case_reasons(case))) for case in result.cases]
        return RuleGate(result, cases, list(self._rule_reasons(result)))

    def _rule_reasons(self, result: RuleResult) -> Iterator[RuleReason]:
        if not result.counting:
            yield "all cases flagged" if result.cases else "no cases"
        if result.broken_elsewhere:
            yield "broken elsewhere"
        if runs := self._stale_breaks.get(result.rule.id):
            yield StaleBreak(runs)
        yield from (lost for lost in self._hidden_breaks if lost.rule_now == result.rule.id)

    def _case_reasons(self, result: CaseResult) -> Iterator[CaseReason]:
        if result.flag:
            return
        threshold = result.case.threshold or result.rule.threshold or self._threshold
        own_runs = [run for run in result.runs if not self._is_imported(run)]
        # Good imported runs must not water down the share of the agent's own that are broken.
        broken = _too_many_broken(result, result.runs, threshold) or _too_many_broken(result, own_runs, threshold)
        if broken:
            yield broken
        if result.failed:
            yield UndecidedRuns("failed", len(result.failed))
        if self._needs_the_agent(result):
            yield from self._missing_or_outdated(own_runs, result.failed)
        yield from _undecided_runs(result, self._by)

    def _needs_the_agent(self, result: CaseResult) -> bool:
        """Imported runs cannot be topped up, so they are enough for a case that no agent is run on."""
        if not any(map(self._is_imported, (*result.runs, *result.failed))):
            return True
        if self._workspace.pinned is not None and self._version is None:
            return False
        ever_run = not all(map(self._is_imported, self._workspace.runs_of(result.address)))
        return ever_run or (result.case.written_by != "imported" and self._version is not None)

    def _missing_or_outdated(self, own_runs: list[RunSummary], failed: list[RunSummary]) -> Iterator[CaseReason]:
        # A failed run is a reason of its own, so it is not also counted as missing.
        attempts = len(own_runs) + sum(not self._is_imported(run) for run in failed)
        if attempts < self._runs:
            yield TooFewRuns(len(own_runs), self._runs)
        if not own_runs:
            return
        workspace, version, current = self._workspace, own_runs[0].agent, self._workspace.current
        if version != self._version:
            yield OtherVersion(workspace.agent(version), workspace.agent(self._version or ""))
        elif workspace.agent(version).brief not in (None, workspace.prompt_hash):
            yield "prompt changed"
        elif current and (current.code_is_missing or current.changed_files):
            yield "code changed"

    def _newest_version(self) -> str | None:
        """Stands in for the current version where `run` has left no record of which that is."""
        workspace, answered = self._workspace, self._workspace.store.runs.answered
        versions = [version for version in answered if workspace.pinned is None or version in workspace.pinned]
        not_imported = [version for version in versions if not workspace.agent(version).is_imported]
        return max(not_imported, key=answered.__getitem__, default=None)


def _too_many_broken(result: CaseResult, among: Sequence[RunSummary], threshold: str | None) -> TooManyBroken | None:
    chosen = set(among)
    verdicts = zip(result.runs, _binding_verdicts(result), result.verdicts, strict=True)
    broken = [by_source for run, binding, by_source in verdicts if run in chosen and binding == "broken"]
    if len(among) - len(broken) >= len(among) * _least_share(threshold or "100%"):
        return None
    return TooManyBroken(len(broken), len(among), len(broken) - broken.count("broken"), threshold)


def _least_share(threshold: str) -> Fraction:
    if match := _THRESHOLD.fullmatch(threshold.strip()):
        kept, runs = Fraction(match["kept"] or match["percent"]), int(match["runs"] or 100)
        if runs and kept <= runs:
            return kept / runs
    raise UserError(f'The threshold {threshold!r} is not a share of runs. Write it like "4 of 5" or "80%".')


def _undecided_runs(result: CaseResult, by: Source) -> list[UndecidedRuns]:
    verdicts = Counter(_binding_verdicts(result))
    stale = result.stale if by == "people" else 0
    states: dict[RunState, int] = {
        "unsure": verdicts["unsure"],
        "disputed": verdicts["disputed"],
        "stale": stale,
        "no verdict": verdicts[None] - stale,
    }
    return [UndecidedRuns(state, runs) for state, runs in states.items() if runs]


def _binding_verdicts(result: CaseResult) -> Iterator[RunVerdict | None]:
    """What the gate goes by for each run. No machine overrules a person who found a break."""
    for standing, by_source in zip(result.standings, result.verdicts, strict=True):
        yield standing.verdict if standing.verdict in ("broken", "disputed") else by_source


def _unreadable_results(workspace: Workspace, by: Source) -> list[Problem]:
    """The judge's files matter only to a gate that goes by the judge."""
    judges_folder = workspace.data / "suggestions"
    return [problem for problem in workspace.problems if by == "judge" or Path(problem.file).parent != judges_folder]


def _imported_cases_short_of(runs: int, contents: Contents, result: SuiteResult) -> int:
    cases = (case for rule in result.rules for case in rule.counting)
    return sum(0 < len(case.runs) < runs and all(map(contents.counting.is_imported, case.runs)) for case in cases)
