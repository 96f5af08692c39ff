"""Results by case, rule and suite. Each is worked out once, and again only when something under it changes."""

from collections.abc import Sequence
from dataclasses import replace

from reviewer.domain.memory import no_collection
from reviewer.domain.results import CaseResult, RuleResult, SuiteResult
from reviewer.domain.standing import UNREVIEWED, Standing, flag_of, in_force
from reviewer.domain.suite import Case, Rule
from reviewer.domain.summary import RunSummary
from reviewer.domain.verdict import Event, RunVerdict, Source
from reviewer.review.suggestions import route, suggested
from reviewer.review.workspace import SUITE, Changes, Workspace


def case_result(
    workspace: Workspace, rule: Rule, case: Case, by: Source = "people", version: str | None = None
) -> CaseResult:
    """`version` is the agent version whose runs to take, where that is not the workspace's own choice."""
    address = f"{rule.id}/{case.id}"

    def work_out() -> CaseResult:
        counting = workspace.counting
        if version is not None:
            counting = replace(counting, pinned=frozenset({version}), asked_for=None)
        runs, failed = counting.runs(workspace.runs_of(rule.id, case.id), case)
        by_rule = workspace.standings(address, only=runs)
        own = by_rule.get(rule.id, {})
        standings = [own.get(run.id, UNREVIEWED) for run in runs]
        verdicts: list[RunVerdict | None] = (
            [standing.verdict for standing in standings]
            if by == "people"
            else [suggested(workspace, run, by) for run in runs]
        )
        also = {other: _found_broken(runs, by_run) for other, by_run in by_rule.items() if other != rule.id}
        also = {other: run_ids for other, run_ids in also.items() if run_ids and other in workspace.rules}
        routes = [route(workspace, run) for run in runs]
        return CaseResult(rule, case, runs, failed, standings, verdicts, routes, flag(workspace, address), also)

    return workspace.memo(address, (by, version), work_out)


def _found_broken(runs: list[RunSummary], standings: dict[str, Standing]) -> list[str]:
    """A dispute does not clear a rule: it stands as broken until that is settled."""
    return [run.id for run in runs if standings.get(run.id, UNREVIEWED).verdict in ("broken", "disputed")]


def flag(workspace: Workspace, address: str) -> Event | None:
    events = [event for event in workspace.events_of(address) if event.type in ("flag", "unflag", "undo")]
    wording = workspace.wording_id(address, address.partition("/")[0]) if events else None
    return flag_of(in_force(events), wording) if wording else None


def rule_result(workspace: Workspace, rule: Rule, by: Source = "people") -> RuleResult:
    return _by_rule(workspace, by)[rule.id]


def suite_result(workspace: Workspace, by: Source = "people", only: Sequence[Rule] = ()) -> SuiteResult:
    by_rule = _by_rule(workspace, by)
    rules = [by_rule[rule.id] for rule in only] or list(by_rule.values())
    versions = sorted({version for rule in rules for version in rule.versions})
    agents = {version: workspace.agent(version) for version in versions}
    return SuiteResult(workspace.suite.name, workspace.suite.note, by, rules, agents, workspace.brief)


def _by_rule(workspace: Workspace, by: Source) -> dict[str, RuleResult]:
    def work_out() -> tuple[Changes, dict[str, RuleResult]]:
        with no_collection():
            by_rule = {
                rule.id: RuleResult(rule, [case_result(workspace, rule, case, by) for case in rule.cases])
                for rule in workspace.rules.values()
            }
        for case in (case for result in by_rule.values() for case in result.cases):
            for other in case.also_breaks:
                by_rule[other].note_other_case(case)
        return workspace.changes(), by_rule

    changes, by_rule = workspace.memo(SUITE, ("results", by), work_out)
    for address in changes.take():
        result = case_result(workspace, *workspace.cases[address], by)
        replaced = by_rule[result.rule.id].update(result)
        for other in replaced.also_breaks | result.also_breaks:
            by_rule[other].note_other_case(result)
    return by_rule
