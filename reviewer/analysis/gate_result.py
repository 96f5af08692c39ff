"""Pass or fail, and why. A case passes only on evidence: whatever is missing or undecided is a reason to fail."""

from dataclasses import dataclass
from typing import Literal

from reviewer.analysis.left_behind import LeftBehind
from reviewer.analysis.unseen_tools import UnseenName
from reviewer.basics.errors import Problem
from reviewer.model.address import CaseAddress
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


@dataclass(frozen=True)
class CaseGate:
    result: CaseResult
    reasons: list[CaseReason]  # why it fails
    applies: bool = False  # its rule applies to one of its runs at least

    @property
    def is_left_out(self) -> bool:
        """It neither passes nor fails: it is flagged, or has all its runs and its rule applies to none."""
        return not self.applies and not self.reasons

    @property
    def only_awaits_verdicts(self) -> bool:
        states = [reason.state if isinstance(reason, UndecidedRuns) else None for reason in self.reasons]
        return states == ["no verdict"]


@dataclass(frozen=True)
class InOtherCases:
    """What a general rule fails for in the runs of other rules' cases."""

    reason: TooManyBroken | UndecidedRuns
    cases: list[CaseAddress]


@dataclass(frozen=True)
class RunsMissing:
    """Other rules' cases that lack the current agent's runs, any of which might break a general rule."""

    cases: list[CaseGate]


RuleReason = (
    StaleBreak
    | LeftBehind
    | UnseenName
    | InOtherCases
    | RunsMissing
    | Literal["no cases", "all cases flagged", "broken elsewhere", "applies to no run"]
)


@dataclass(frozen=True)
class RuleGate:
    result: RuleResult
    cases: list[CaseGate]  # its own, with those that are left out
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
    unseen_names: list[UnseenName]  # those that are no plain slip, and so fail nothing

    @property
    def passed(self) -> bool:
        return bool(self.rules) and not self.unreadable and all(rule.passed for rule in self.rules)

    @property
    def counting(self) -> list[CaseResult]:
        return [case for rule in self.result.rules for case in rule.counting]

    @property
    def flagged_cases(self) -> int:
        return sum(case.flag is not None for rule in self.result.rules for case in rule.cases)

    @property
    def na_cases(self) -> int:
        return sum(case.is_left_out and case.result.flag is None for rule in self.rules for case in rule.cases)

    @property
    def has_general_rules(self) -> bool:
        return any(rule.is_general for rule in self.result.rules)

    @property
    def cases_with_only_a_route_to_check(self) -> int:
        unchecked = [case for case in self.counting if not case.case.checks and not case.rule.checks]
        return sum(case.outcome != "na" and any(case.routes) for case in unchecked)

    @property
    def rules_with_no_word(self) -> list[RuleResult]:
        """Those that apply to some run, and have no verdict on any from the source in use."""
        return [rule for rule in self.result.rules if 0 < rule.tally.applies == rule.tally.number(None)]
