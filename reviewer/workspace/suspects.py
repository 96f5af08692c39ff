"""Runs that nobody has reviewed and that a machine finds broken. While there are any, no total may look clean."""

from reviewer.model.address import CaseAddress
from reviewer.model.totals.results import CaseResult, Suspects
from reviewer.workspace.change_log import Changes
from reviewer.workspace.contents import Contents
from reviewer.workspace.suggestions import Suggestions
from reviewer.workspace.totals import Totals


class SuspectSearch:
    def __init__(self, contents: Contents, totals: Totals, suggestions: Suggestions, changes: Changes) -> None:
        self._contents, self._totals, self._suggestions, self._changes = contents, totals, suggestions, changes
        self._waiting: set[CaseAddress] | None = None  # None until the search begins
        self._by_case: dict[CaseAddress, Suspects] = {}
        self._total = Suspects()

    def find(self, most_runs: float = float("inf")) -> Suspects:
        """A check reads the run from disk. With `most_runs`, each call checks only so many more."""
        if self._waiting is None:
            cases, saved = self._contents.cases, self._contents.saved
            self._waiting = {*saved.suspected(), *filter(cases.__contains__, saved.changed)} if saved else set(cases)
        self._waiting |= self._changes.take()
        while self._waiting and most_runs > 0:
            result = self._totals.of_case(self._waiting.pop())
            self._set_case(result.address, self._in_case(result))
            most_runs -= max(len(self._contents.runs_of(result.address)), 1)  # all were read, whether they count or not
        return Suspects(+self._total.by_checks, +self._total.by_others, complete=not self._waiting)

    def are_in(self, result: CaseResult) -> bool:
        found = self._in_case(result)
        return bool(found.by_checks or found.by_others)

    def _set_case(self, address: CaseAddress, found: Suspects) -> None:
        if before := self._by_case.pop(address, None):
            self._total.by_checks.subtract(before.by_checks)
            self._total.by_others.subtract(before.by_others)
        if found.by_checks or found.by_others:
            self._by_case[address] = found
            self._total.by_checks.update(found.by_checks)
            self._total.by_others.update(found.by_others)

    def _in_case(self, result: CaseResult) -> Suspects:
        found = Suspects()
        for run in result.runs:
            for rule in self._suggestions.open_rules(run):
                if self._suggestions.verdict(run, "checks", rule.id) == "broken":
                    found.by_checks[rule.id] += 1
                elif any(self._suggestions.verdict(run, by, rule.id) == "broken" for by in ("judge", "imported")):
                    found.by_others[rule.id] += 1
        return found
