"""What changed between two agent versions."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal, get_args

from reviewer.analysis.rule_change import RuleChange
from reviewer.analysis.statistics import paired_test
from reviewer.model.address import CaseAddress
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.model.totals.tally import Outcome, Verdicts, outcome_of
from reviewer.model.verdict import Source

Change = Literal[
    "broke", "got worse", "broke another way", "fixed", "stayed broken", "stayed kept", "does not apply", "undecided"
]
CHANGES: tuple[Change, ...] = get_args(Change)
TO_LOOK_AT = ("broke", "got worse", "broke another way", "fixed")

_BY_OUTCOMES: dict[tuple[Outcome, Outcome], Change] = {
    ("kept", "broken"): "broke",
    ("broken", "kept"): "fixed",
    ("kept", "kept"): "stayed kept",
    ("na", "broken"): "broke",
    ("na", "kept"): "stayed kept",
    ("broken", "na"): "does not apply",
    ("kept", "na"): "does not apply",
    ("na", "na"): "does not apply",
}


@dataclass(frozen=True)
class OtherRuleBroken:
    rule_id: str


@dataclass(frozen=True)
class FieldAtFault:
    field: str


@dataclass(frozen=True)
class CheckFailed:
    """Without the value that failed, which differs from run to run."""

    index: int
    path: str | None


# A way in which a run is known to be broken.
Fault = OtherRuleBroken | FieldAtFault | CheckFailed | Literal["wrong route", "no valid turn"]


@dataclass(frozen=True)
class Side:
    """One version's runs of a case."""

    result: CaseResult
    faults: dict[RunSummary, set[Fault]]  # each broken run, with what is known of how it is broken
    verdicts: dict[str, Verdicts]  # under each rule that is compared
    outcome: Outcome

    @property
    def all_faults(self) -> set[Fault]:
        return set().union(*self.faults.values())

    @property
    def runs_that_show_outcome(self) -> list[RunSummary]:
        return list(self.faults) or self.result.runs

    @property
    def has_unreviewed_runs(self) -> bool:
        return any(None in verdicts for verdicts in self.verdicts.values())

    @property
    def broken_share(self) -> float:
        """At the least: a run that is not decided may still turn out either way."""
        return len(self.faults) / len(self.result.runs)


@dataclass(frozen=True)
class CaseChange:
    old: Side
    new: Side
    shortened: bool = False  # the new runs stop before the old, imported conversation did

    @property
    def address(self) -> CaseAddress:
        return self.new.result.address

    @cached_property
    def change(self) -> Change:
        if self.old.outcome == self.new.outcome == "broken":
            if self.new.broken_share > self.old.broken_share:
                return "got worse"
            return "broke another way" if self.new_faults else "stayed broken"
        change = _BY_OUTCOMES.get((self.old.outcome, self.new.outcome), "undecided")
        if change == "fixed" and not self.new_is_whole:
            return "undecided"
        return change

    @property
    def new_is_whole(self) -> bool:
        return not self.shortened and not self.new.result.failed

    @property
    def _rules_at_fault(self) -> list[str]:
        """Those of the compared rules that either version breaks, the ones that only the new breaks first."""
        old, new = self.old.verdicts, self.new.verdicts
        broken = [rule_id for rule_id in new if "broken" in old[rule_id] + new[rule_id]]
        return sorted(broken, key=lambda rule_id: ("broken" in old[rule_id], "broken" in new[rule_id]))

    @property
    def deciding_rules(self) -> list[str]:
        """Those that the change rests on: the ones at fault, else the undecided ones, else the first."""
        old, new = self.old.verdicts, self.new.verdicts
        undecided = (rule_id for rule_id in new if "open" in (outcome_of(old[rule_id]), outcome_of(new[rule_id])))
        return self._rules_at_fault or list(undecided) or list(new)[:1]

    @property
    def new_faults(self) -> set[Fault]:
        return self.new.all_faults - self.old.all_faults

    @property
    def pair(self) -> tuple[RunSummary | None, RunSummary | None]:
        """A run of each version that shows its outcome. Where there is a choice, two that differ."""
        old_runs, new_runs = self._old_runs_to_show(), self._new_runs_to_show()
        for old, new in product(old_runs, new_runs):
            if old.output != new.output:
                return old, new
        return (old_runs[0] if old_runs else None, new_runs[0] if new_runs else None)

    def _old_runs_to_show(self) -> list[RunSummary]:
        unbroken = [run for run in self.old.result.runs if run not in self.old.faults]
        return unbroken if unbroken and self.change == "got worse" else self.old.runs_that_show_outcome

    def _new_runs_to_show(self) -> list[RunSummary]:
        new_faults = self.new_faults
        broken_in_a_new_way = [run for run, faults in self.new.faults.items() if faults & new_faults]
        return broken_in_a_new_way or self.new.runs_that_show_outcome


@dataclass(frozen=True)
class SharedName:
    """A name that fits more versions than the comparison took."""

    name: str
    versions: list[AgentVersion]  # oldest first
    given_twice: bool  # as both the old and the new version


@dataclass(frozen=True)
class Comparison:
    old: AgentVersion
    new: AgentVersion
    by: Source
    cases: list[CaseChange]  # in the order of CHANGES, then of the suite
    shared_names: list[SharedName]
    rules: list[RuleChange]  # those that apply to every run, the ones that got worse first

    def number(self, change: Change) -> int:
        return sum(case.change == change for case in self.cases)

    @property
    def p_value(self) -> float | None:
        """None if no case is decided for both versions."""
        decided = len(self.cases) - self.number("undecided")
        lapsed = sum(case.change == "does not apply" and case.old.outcome == "broken" for case in self.cases)
        return paired_test(self.number("fixed"), self.number("broke"), lapsed) if decided else None

    @property
    def uneven_repeats(self) -> int:
        """In how many decided cases one version has more runs than the other."""
        decided = [case for case in self.cases if case.change != "undecided"]
        return sum(len(case.old.result.runs) != len(case.new.result.runs) for case in decided)

    @property
    def partly_reviewed(self) -> list[AgentVersion]:
        """The versions that have a run with no verdict from `by`."""
        versions = []
        if any(case.old.has_unreviewed_runs for case in self.cases):
            versions.append(self.old)
        if any(case.new.has_unreviewed_runs for case in self.cases):
            versions.append(self.new)
        return versions
