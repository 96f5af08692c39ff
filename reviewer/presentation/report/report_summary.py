"""The figures at the top of the report. templates/summary.html lays them out."""

from dataclasses import dataclass

from reviewer.model.totals.results import SuiteResult, Suspects


@dataclass(frozen=True)
class ReportSummary:
    agents: list[str]
    reviewers: list[str]  # empty where the report goes by a machine
    broken_rules: int
    cases: int
    kept_cases: int
    open_cases: int
    suspected_runs: int  # nobody has reviewed them, and a machine finds them broken


def summarise(result: SuiteResult, suspects: Suspects) -> ReportSummary:
    rules = result.rules
    return ReportSummary(
        agents=sorted({agent.name for agent in result.agents.values()}),
        reviewers=_reviewers(result) if result.by == "people" else [],
        broken_rules=sum(rule.outcome == "broken" for rule in rules),
        cases=sum(rule.of for rule in rules),
        kept_cases=sum(rule.kept for rule in rules),
        open_cases=sum(rule.of - rule.decided for rule in rules),
        suspected_runs=sum(suspects.in_rule(rule.rule.id) for rule in rules),
    )


def _reviewers(result: SuiteResult) -> list[str]:
    standings = (standing for rule in result.rules for case in rule.cases for standing in case.standings)
    return sorted({name for standing in standings for name in standing.opinions})
