"""A rule's verdicts over every run that it covers."""

from collections import Counter
from functools import lru_cache
from typing import Literal

from reviewer.model.address import CaseAddress
from reviewer.model.verdict import RunVerdict

Outcome = Literal["kept", "broken", "open", "na"]
Verdicts = tuple[RunVerdict | None, ...]  # of a case's runs


@lru_cache(maxsize=1024)
def outcome_of(verdicts: Verdicts) -> Outcome:
    """Of a case: broken if any run is, kept if all that the rule applies to are, and na if it applies to none."""
    said = set(verdicts)
    if "broken" in said:
        return "broken"
    if said == {"na"}:
        return "na"
    return "kept" if said - {"na"} == {"kept"} else "open"


class Tally:
    """It is kept up to date a case at a time."""

    def __init__(self) -> None:
        self.by_case: dict[CaseAddress, Verdicts] = {}
        self.hunted: dict[CaseAddress, Verdicts] = {}  # those of them that were picked for breaking
        self.is_complete = False  # until every run has been looked at, the numbers are only a start
        self._cases_with: Counter[Verdicts] = Counter()  # few kinds occur, so totals are quick to add up from these

    def set_case(self, address: CaseAddress, verdicts: Verdicts, is_hunted: bool = False) -> None:
        self.hunted.pop(address, None)
        before = self.by_case.pop(address, None)
        if before:
            self._cases_with[before] -= 1
        if verdicts:
            self.by_case[address] = _shared(verdicts)
            self._cases_with[verdicts] += 1
            if is_hunted:
                self.hunted[address] = verdicts

    @property
    def unhunted(self) -> Counter[Verdicts]:
        """How many of the other cases have each row of verdicts. Only these say how often the rule breaks."""
        return self._cases_with - Counter(self.hunted.values())

    @property
    def hunted_runs(self) -> Counter[RunVerdict | None]:
        return Counter(verdict for verdicts in self.hunted.values() for verdict in verdicts)

    def number(self, verdict: RunVerdict | None) -> int:
        return sum(verdicts.count(verdict) * cases for verdicts, cases in self._cases_with.items())

    def cases(self, outcome: Outcome) -> int:
        return sum(cases for verdicts, cases in self._cases_with.items() if outcome_of(verdicts) == outcome)

    @property
    def runs(self) -> int:
        return sum(len(verdicts) * cases for verdicts, cases in self._cases_with.items())

    @property
    def applies(self) -> int:
        return self.runs - self.number("na")

    @property
    def kept(self) -> int:
        return self.number("kept")

    @property
    def broken(self) -> int:
        return self.number("broken")

    @property
    def open(self) -> int:
        """With no verdict yet, or unsure, or disputed."""
        return self.applies - self.kept - self.broken


@lru_cache(maxsize=1024)
def _shared(verdicts: Verdicts) -> Verdicts:
    """One copy of each, as 40 rules over 10,000 cases would otherwise hold 400,000."""
    return verdicts
