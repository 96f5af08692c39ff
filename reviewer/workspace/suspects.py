"""Runs that nobody has reviewed and that a machine finds broken. While there are any, no total may look clean."""

from collections import Counter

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
        self._by_case: dict[CaseAddress, Counter[str]] = {}

    def find(self, most_runs: float = float("inf")) -> Suspects:
        """A check reads the run from disk. With `most_runs`, each call checks only so many more."""
        if self._waiting is None:
            self._waiting = set(self._contents.cases)
        self._waiting |= self._changes.take()
        while self._waiting and most_runs > 0:
            result = self._totals.of_case(self._waiting.pop())
            self._by_case.pop(result.address, None)
            if tally := self._in_case(result):
                self._by_case[result.address] = tally
            most_runs -= max(len(result.runs), 1)
        found = Suspects(complete=not self._waiting)
        for address, tally in self._by_case.items():
            found.by_checks[address.rule] += tally["checks"]
            found.by_others[address.rule] += tally["others"]
        return found

    def _in_case(self, result: CaseResult) -> Counter[str]:
        tally: Counter[str] = Counter()
        for run, verdict in zip(result.runs, result.verdicts, strict=True):
            if verdict is not None or result.flag:
                continue
            if self._suggestions.verdict(run, "checks") == "broken":
                tally["checks"] += 1
            elif "broken" in (run.score, self._suggestions.verdict(run, "judge")):
                tally["others"] += 1
        return tally
