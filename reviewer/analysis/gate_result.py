"""Pass or fail, and why. A case passes only on evidence: whatever is missing or undecided is a reason to fail."""

from dataclasses import dataclass
from typing import Literal

from reviewer.analysis.left_behind import LeftBehind
from reviewer.basics.errors import Problem
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult

RunState = Literal["failed", "unsure", "disputed", "stale", "no verdict"]


@dataclass(frozen=True)
class TooManyBroken:
    broken: int
    runs: int
    by_a_person: int  # of the broken runs, those that the machine in use did not find broken
    threshold: str | None


@dataclass(frozen=True)
class TooFewRuns:
    whole: int
    wanted: int


@dataclass(frozen=True)
class UndecidedRuns:
    state: RunState
    runs: int


@dataclass(frozen=True)
class OtherVersion:
    ran: AgentVersion
    wanted: AgentVersion


@dataclass(frozen=True)
class StaleBreak:
    """Runs that someone found broken before a rewording, and that nobody has judged since."""

    runs: list[RunSummary]


CaseReason = TooManyBroken | TooFewRuns | UndecidedRuns | OtherVersion | Literal["prompt changed", "code changed"]
RuleReason = StaleBreak | LeftBehind | Literal["no cases", "all cases flagged", "broken elsewhere"]


@dataclass(frozen=True)
class CaseGate:
    result: CaseResult
    reasons: list[CaseReason]  # why it fails


@dataclass(frozen=True)
class RuleGate:
    result: RuleResult
    cases: list[CaseGate]  # flagged ones too, which neither pass nor fail
    reasons: list[RuleReason]  # why it fails, apart from its cases

    @property
    def failing(self) -> list[CaseGate]:
        return [case for case in self.cases if case.reasons]

    @property
    def passed(self) -> bool:
        return not self.reasons and not self.failing


@dataclass(frozen=True)
class Gate:
    result: SuiteResult
    rules: list[RuleGate]
    unreadable: list[Problem]  # stored files that may hold results that the gate needs
    excused_imports: int  # imported cases that have fewer runs than `runs_asked_for`
    runs_asked_for: int | None  # in place of the suite's number

    @property
    def passed(self) -> bool:
        return bool(self.rules) and not self.unreadable and all(rule.passed for rule in self.rules)

    @property
    def counting(self) -> list[CaseResult]:
        return [case for rule in self.result.rules for case in rule.counting]

    @property
    def flagged_cases(self) -> int:
        return sum(len(rule.cases) - rule.of for rule in self.result.rules)

    @property
    def cases_with_only_a_route_to_check(self) -> int:
        return sum(not case.case.checks and any(case.routes) for case in self.counting)
