"""What changed between two agent versions, and the sentences that say so."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from reviewer.analysis.statistics import sign_test
from reviewer.basics.text import count
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult, Outcome
from reviewer.model.verdict import Source
from reviewer.presentation.phrases import review_state

Change = Literal["broke", "got worse", "broke another way", "fixed", "stayed broken", "stayed kept", "undecided"]
CHANGES: tuple[Change, ...] = get_args(Change)
TO_LOOK_AT = CHANGES[:4]

_BY_OUTCOMES: dict[tuple[Outcome, Outcome], Change] = {
    ("kept", "broken"): "broke",
    ("broken", "kept"): "fixed",
    ("kept", "kept"): "stayed kept",
}
_FEWEST_TELLING = 6  # five changes that all go one way have p = 0.0625


@dataclass(frozen=True)
class Side:
    """One version's runs of a case."""

    result: CaseResult
    faults: dict[RunSummary, set[str]]  # each broken run, with what is known of how: failed checks, fields, other rules

    @property
    def outcome(self) -> Outcome:
        return "broken" if self.faults else self.result.outcome

    @property
    def ways(self) -> set[str]:
        return {way for ways in self.faults.values() for way in ways}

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
    def address(self) -> str:
        return self.new.result.address

    @cached_property
    def change(self) -> Change:
        if self.old.outcome == self.new.outcome == "broken":
            if self.new.broken_share > self.old.broken_share:
                return "got worse"
            return "broke another way" if self.new_ways else "stayed broken"
        change = _BY_OUTCOMES.get((self.old.outcome, self.new.outcome), "undecided")
        return "undecided" if change == "fixed" and (self.shortened or self.new.result.failed) else change

    @property
    def new_ways(self) -> list[str]:
        return sorted(self.new.ways - self.old.ways)

    @property
    def pair(self) -> tuple[RunSummary | None, RunSummary | None]:
        """A run of each version that shows its outcome. Where there is a choice, two that differ."""
        old, new = _telling(self.old), _telling(self.new)
        if self.change == "got worse":
            old = [run for run in self.old.result.runs if run not in self.old.faults] or old
        new = [run for run in new if self.new.faults.get(run, set()) - self.old.ways] or new
        differing = ((first, second) for first in old for second in new if first.output != second.output)
        return next(differing, (old[0] if old else None, new[0] if new else None))

    def detail(self) -> str:
        states = " → ".join(review_state(side.result) or "no runs" for side in (self.old, self.new))
        if self.shortened:
            return f"{states}; the new runs are of a shorter conversation"
        return f"{states}; new: {', '.join(self.new_ways)}" if self.new_ways else states


@dataclass(frozen=True)
class Comparison:
    old: AgentVersion
    new: AgentVersion
    by: Source
    cases: list[CaseChange]  # in the order of CHANGES, then of the suite
    notes: list[str]  # what a reader must know before trusting it

    def number(self, change: Change) -> int:
        return sum(case.change == change for case in self.cases)

    @property
    def p_value(self) -> float | None:
        """None if no case is decided for both versions."""
        decided = len(self.cases) - self.number("undecided")
        return sign_test(self.number("fixed"), self.number("broke")) if decided else None

    def title(self) -> str:
        return f"{self.old.label} → {self.new.label}"

    def totals(self) -> str:
        shown = [
            change for change in CHANGES if self.number(change) or change not in ("got worse", "broke another way")
        ]
        return f"Of {count(len(self.cases), 'case')}: {', '.join(f'{self.number(c):,} {c}' for c in shown)}."

    def conclusion(self) -> str:
        worse = self.number("got worse") + self.number("broke another way")
        if not worse:
            return self._test_of_outcomes()
        cases = count(worse, "case that was broken now breaks", "cases that were broken now break")
        return f"{cases} more often or in another way. {self._test_of_outcomes()}"

    def _test_of_outcomes(self) -> str:
        fixed, broke, chance = self.number("fixed"), self.number("broke"), self.p_value
        if chance is None:
            return "No case is decided for both versions, so there is nothing to test."
        if not fixed + broke:
            return "No case went from kept to broken, or back."
        test = f"exact paired test on cases, {'p < 0.001' if chance < 0.001 else f'p = {chance:.3f}'}"
        if chance < 0.05:
            return f"The new version is {'better' if fixed > broke else 'worse'} by more than noise ({test})."
        few = f" It takes at least {_FEWEST_TELLING} changed cases to tell." if fixed + broke < _FEWEST_TELLING else ""
        return f"The change could be noise ({test}).{few}"


def _telling(side: Side) -> list[RunSummary]:
    return list(side.faults) or side.result.runs
