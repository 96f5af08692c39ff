"""Results by case, rule and suite. Each is worked out once, and again only when something under it changes."""

from collections import Counter
from collections.abc import Collection, Sequence

from reviewer.domain.memory import no_collection
from reviewer.domain.results import CaseResult, RuleResult, SuiteResult, counted
from reviewer.domain.standing import UNREVIEWED, flag_of, in_force
from reviewer.domain.suite import Case, Rule
from reviewer.domain.verdict import Event, RunVerdict, Source
from reviewer.review.suggestions import route, suggested
from reviewer.review.workspace import SUITE, Changes, Workspace


def case_result(
    workspace: Workspace, rule: Rule, case: Case, by: Source = "people", versions: Collection[str] | None = None
) -> CaseResult:
    """`versions` are the agent versions to choose from, where that is not the workspace's own choice."""
    address = f"{rule.id}/{case.id}"
    chosen = versions or workspace.pinned

    def work_out() -> CaseResult:
        runs, failed = counted(workspace.runs_of(rule.id, case.id), case, chosen)
        by_rule = workspace.standings(address, only=runs)
        own = by_rule.get(rule.id, {})
        standings = [own.get(run.id, UNREVIEWED) for run in runs]
        verdicts: list[RunVerdict | None] = (
            [standing.verdict for standing in standings]
            if by == "people"
            else [suggested(workspace, run, by) for run in runs]
        )
        also = {
            other: broken
            for other, by_run in by_rule.items()
            if other != rule.id and by == "people"
            if (broken := sum(by_run.get(run.id, UNREVIEWED).verdict == "broken" for run in runs))
        }
        routes = [route(workspace, run) for run in runs]
        return CaseResult(rule, case, runs, failed, standings, verdicts, routes, flag(workspace, address), also)

    return workspace.memo(address, (by, chosen and frozenset(chosen)), work_out)


def flag(workspace: Workspace, address: str) -> Event | None:
    events = [event for event in workspace.events_of(address) if event.type in ("flag", "unflag", "undo")]
    wording = workspace.wording_id(address, address.partition("/")[0]) if events else None
    return flag_of(in_force(events), wording) if wording else None


def rule_result(workspace: Workspace, rule: Rule, by: Source = "people") -> RuleResult:
    return _by_rule(workspace, by)[rule.id]


def suite_result(workspace: Workspace, by: Source = "people", only: Sequence[Rule] = ()) -> SuiteResult:
    by_rule = _by_rule(workspace, by)
    also: Counter[str] = Counter()
    for result in by_rule.values():
        if result.also_breaks:
            also.update(result.also_breaks)
    rules = [by_rule[rule.id] for rule in only] or list(by_rule.values())
    versions = sorted({version for rule in rules for version in rule.versions})
    agents = {version: workspace.agent(version) for version in versions}
    return SuiteResult(workspace.suite.name, workspace.suite.note, by, rules, agents, workspace.brief, also)


def _by_rule(workspace: Workspace, by: Source) -> dict[str, RuleResult]:
    def work_out() -> tuple[Changes, dict[str, RuleResult]]:
        with no_collection():
            return workspace.changes(), {
                rule.id: RuleResult(rule, [case_result(workspace, rule, case, by) for case in rule.cases])
                for rule in workspace.rules.values()
            }

    changes, by_rule = workspace.memo(SUITE, ("results", by), work_out)
    for address in changes.take():
        rule, case = workspace.cases[address]
        by_rule[rule.id].update(case_result(workspace, rule, case, by))
    return by_rule
