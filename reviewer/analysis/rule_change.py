"""Whether a rule that applies to every run got worse or better between two agent versions."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from reviewer.analysis.break_rate import break_rate
from reviewer.analysis.statistics import paired_test
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Rule
from reviewer.model.totals.tally import Outcome, Tally, Verdicts, outcome_of

Direction = Literal["worse", "better", "same", "undecided"]


def _whole_tally() -> Tally:
    tally = Tally()
    tally.is_complete = True
    return tally


@dataclass
class RuleChange:
    """Add every case before asking anything of it."""

    rule: Rule
    old: Tally = field(default_factory=_whole_tally)
    new: Tally = field(default_factory=_whole_tally)
    _pairs: Counter[tuple[Outcome, Outcome]] = field(default_factory=Counter)  # cases, by old and new outcome

    def add_case(
        self, address: CaseAddress, old: Verdicts, new: Verdicts, new_is_whole: bool, is_hunted: bool = False
    ) -> None:
        self.old.set_case(address, old, is_hunted)
        self.new.set_case(address, new, is_hunted)
        before, after = outcome_of(old), outcome_of(new)
        if "open" not in (before, after) and (new_is_whole or after == "broken"):
            self._pairs[before, after] += 1

    @property
    def broke(self) -> int:
        return self._pairs["kept", "broken"] + self._pairs["na", "broken"]

    @property
    def fixed(self) -> int:
        return self._pairs["broken", "kept"]

    @property
    def lapsed(self) -> int:
        """Cases that were broken, and to which the rule no longer applies."""
        return self._pairs["broken", "na"]

    @property
    def p_value(self) -> float | None:
        """None if no case that the rule applies to is decided for both versions."""
        is_paired = self._pairs.total() > self._pairs["na", "na"]
        return paired_test(self.fixed, self.broke, self.lapsed) if is_paired else None

    @cached_property
    def direction(self) -> Direction:
        """By the cases that changed. Where those do not tell, by the share of runs that are broken."""
        if self.shown_by != "intervals":
            if self.broke > self.fixed + self.lapsed:
                return "worse"
            if self.fixed > self.broke:
                return "better"
        return self._direction_of_share

    @cached_property
    def shown_by(self) -> Literal["cases", "intervals"] | None:
        """What shows that the change is more than noise. Logs of different conversations have few cases to pair."""
        if self.p_value is not None and self.p_value < 0.05:
            return "cases"
        old, new = break_rate(self.old), break_rate(self.new)
        if old is None or new is None or self._direction_of_share == "undecided":
            return None
        return "intervals" if new.low > old.high or old.low > new.high else None

    @property
    def _direction_of_share(self) -> Direction:
        old, new = break_rate(self.old), break_rate(self.new)
        if old is None or new is None or self.new.open or self.old.open:
            return "undecided"
        if new.value > old.value:
            return "worse"
        if self.lapsed or self._has_lost_a_broken_case:
            return "undecided"
        return "better" if new.value < old.value else "same"

    @property
    def _has_lost_a_broken_case(self) -> bool:
        """The versions share cases, but the new one has no whole run of one that the old broke."""
        followed_up = sum(cases for (before, _), cases in self._pairs.items() if before == "broken")
        shares_cases = not self.old.by_case.keys().isdisjoint(self.new.by_case)
        return shares_cases and followed_up < self.old.cases("broken")
