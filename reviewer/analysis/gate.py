"""Holds a suite's results against what the gate requires."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from reviewer.analysis.gate_result import (
    CaseGate,
    CaseReason,
    Gate,
    InOtherCases,
    OtherVersion,
    RuleGate,
    RuleReason,
    RunsMissing,
    StaleBreak,
    TooFewRuns,
    UndecidedRuns,
)
from reviewer.analysis.gated_runs import GatedRun, gated_run, least_share, too_many_broken, undecided
from reviewer.analysis.left_behind import left_behind
from reviewer.analysis.rules_in_play import cases_drawn_on
from reviewer.analysis.unseen_tools import UnseenName, bearing_on
from reviewer.basics.errors import Problem
from reviewer.basics.garbage_collector import no_collection
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult, RuleResult
from reviewer.model.totals.standing import UNREVIEWED, Standings
from reviewer.model.verdict import Source
from reviewer.workspace.contents import Contents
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
        least_share(threshold)  # refuses a bad one, even if no case comes to use it
    result = workspace.totals.of_suite(by, only)
    cases = cases_drawn_on(workspace, result)
    required = _Requirements(workspace, cases, by, runs or workspace.suite.runs, threshold)
    unseen = bearing_on(workspace, result)
    slips = [each for each in unseen if each.is_slip]
    other_unseen = [each for each in unseen if not each.is_slip]
    with no_collection():
        rules = [required.of_rule(rule, slips) for rule in result.rules]
    excused = _imported_cases_short_of(runs, workspace, cases) if runs else 0
    return Gate(result, rules, _unreadable_results(workspace, by), excused, runs, other_unseen)


class _Requirements:
    def __init__(
        self, workspace: Workspace, cases: list[CaseResult], by: Source, runs: int, threshold: str | None
    ) -> None:
        self._workspace, self._cases, self._by, self._runs, self._threshold = workspace, cases, by, runs, threshold
        self._is_imported = workspace.counting.is_imported
        self._version = workspace.current.version.version if workspace.current else self._newest_version()
        self._hidden_breaks = [lost for lost in left_behind(workspace) if lost.hides_a_break]
        self._stale_breaks = workspace.totals.stale_breaks()

    def of_rule(self, result: RuleResult, slips: list[UnseenName]) -> RuleGate:
        cases = [self._of_case(case) for case in result.cases]
        reasons = list(self._general_reasons(result, cases) if result.is_general else _own_reasons(result, cases))
        if runs := self._stale_breaks.get(result.rule.id):
            reasons.append(StaleBreak(runs))
        reasons += [lost for lost in self._hidden_breaks if lost.counts_against(result.rule)]
        reasons += [slip for slip in slips if slip.name.rule_id == result.rule.id]
        return RuleGate(result, cases, reasons)

    def _of_case(self, result: CaseResult) -> CaseGate:
        if result.flag:
            return CaseGate(result, [])
        said = zip(result.runs, result.standings, result.verdicts, strict=True)
        runs = [gated_run(run, standing, verdict, self._by) for run, standing, verdict in said]
        threshold = result.case.threshold or result.rule.threshold or self._threshold
        broken = too_many_broken(runs, threshold, self._is_imported)
        reasons = [*([broken] if broken else []), *self._lacks(result), *undecided(runs)]
        return CaseGate(result, reasons, applies=any(each.state != "na" for each in runs))

    # A rule that applies to every run

    def _general_reasons(self, result: RuleResult, own_cases: list[CaseGate]) -> Iterator[RuleReason]:
        """The runs of other rules' cases are held to the threshold together, since a log has one run to a case."""
        runs = [each for each in self._runs_of_other_cases(result) if each.state != "na"]
        if not runs and not any(case.applies for case in own_cases):
            yield "applies to no run"
        if broken := too_many_broken(runs, result.rule.threshold or self._threshold, self._is_imported):
            yield InOtherCases(broken, _cases_with(runs, "broken"))
        for reason in undecided(runs):
            yield InOtherCases(reason, _cases_with(runs, reason.state))
        if lacking := self._other_cases_that_lack_runs(result.rule):
            yield RunsMissing(lacking)

    def _other_cases_that_lack_runs(self, rule: Rule) -> list[CaseGate]:
        return [case for case in self._cases_that_lack_runs if case.result.rule.id != rule.id]

    def _runs_of_other_cases(self, result: RuleResult) -> Iterator[GatedRun]:
        rule_id = result.rule.id
        for case, standings in zip(self._cases, self._standings, strict=True):
            if case.runs and case.rule.id != rule_id:
                by_run = standings.get(rule_id, {})
                for run, verdict in zip(case.runs, result.tally.by_case[case.address], strict=True):
                    yield gated_run(run, by_run.get(run.id, UNREVIEWED), verdict, self._by)

    @cached_property
    def _standings(self) -> list[Standings]:
        return [self._workspace.standings(case.address, only=case.runs) for case in self._cases]

    @cached_property
    def _cases_that_lack_runs(self) -> list[CaseGate]:
        cases = (CaseGate(case, list(self._lacks(case))) for case in self._cases)
        return [case for case in cases if case.reasons]

    # Whether a case has the runs that it needs

    def _lacks(self, result: CaseResult) -> Iterator[CaseReason]:
        own_runs = [run for run in result.runs if not self._is_imported(run)]
        if result.flag:
            # It need not be run. But what runs it has count under a general rule, so they must be today's.
            yield from self._outdated(own_runs)
            return
        if result.failed:
            yield UndecidedRuns("failed", len(result.failed))
        if self._needs_the_agent(result):
            # A failed run is a reason of its own, so it is not also counted as missing.
            attempts = len(own_runs) + sum(not self._is_imported(run) for run in result.failed)
            if attempts < self._runs:
                yield TooFewRuns(len(own_runs), self._runs)
            yield from self._outdated(own_runs)

    def _needs_the_agent(self, result: CaseResult) -> bool:
        """Imported runs cannot be topped up, so they are enough for a case that no agent is run on."""
        if not any(map(self._is_imported, (*result.runs, *result.failed))):
            return True
        if self._workspace.pinned is not None and self._version is None:
            return False
        ever_run = not all(map(self._is_imported, self._workspace.runs_of(result.address)))
        return ever_run or (not result.case.is_only_a_log and self._version is not None)

    def _outdated(self, own_runs: list[RunSummary]) -> Iterator[CaseReason]:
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


def _own_reasons(result: RuleResult, cases: list[CaseGate]) -> Iterator[RuleReason]:
    """Of a rule that applies only to its own cases."""
    if not result.counting:
        yield "all cases flagged" if result.cases else "no cases"
    elif all(case.is_left_out for case in cases):
        yield "applies to no run"
    if result.broken_elsewhere:
        yield "broken elsewhere"


def _cases_with(runs: list[GatedRun], state: str) -> list[CaseAddress]:
    return list(dict.fromkeys(each.run.address for each in runs if each.state == state))


def _unreadable_results(workspace: Workspace, by: Source) -> list[Problem]:
    """The judge's files matter only to a gate that goes by the judge."""
    judges_folder = workspace.data / "suggestions"
    return [problem for problem in workspace.problems if by == "judge" or Path(problem.file).parent != judges_folder]


def _imported_cases_short_of(runs: int, contents: Contents, cases: list[CaseResult]) -> int:
    short = [case for case in cases if case.flag is None and 0 < len(case.runs) < runs]
    return sum(all(map(contents.counting.is_imported, case.runs)) for case in short)
