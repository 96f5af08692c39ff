"""Runs that nobody has reviewed and that a machine finds broken. While there are any, no total may look clean."""

from collections import Counter

from reviewer.domain.results import CaseResult, Suspects
from reviewer.review.results import case_result
from reviewer.review.suggestions import suggested
from reviewer.review.workspace import SUITE, Workspace


def suspects(workspace: Workspace, most_runs: float = float("inf")) -> Suspects:
    """A check reads the run from disk. With `most_runs`, each call checks only so many more."""
    return workspace.memo(SUITE, "suspects", lambda: _Search(workspace)).go_on(most_runs)


class _Search:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._changes = workspace, workspace.changes()
        self._waiting = set(workspace.cases)
        self._by_case: dict[str, Counter[str]] = {}

    def go_on(self, most_runs: float) -> Suspects:
        self._waiting |= self._changes.take()
        while self._waiting and most_runs > 0:
            result = case_result(self._workspace, *self._workspace.cases[self._waiting.pop()])
            self._by_case[result.address] = self._in_case(result)
            if not self._by_case[result.address]:
                del self._by_case[result.address]
            most_runs -= max(len(result.runs), 1)
        found = Suspects(complete=not self._waiting)
        for address, tally in self._by_case.items():
            found.by_checks[address.partition("/")[0]] += tally["checks"]
            found.by_others[address.partition("/")[0]] += tally["others"]
        return found

    def _in_case(self, result: CaseResult) -> Counter[str]:
        tally: Counter[str] = Counter()
        for run, verdict in zip(result.runs, result.verdicts, strict=True):
            if verdict is not None or result.flag:
                continue
            if suggested(self._workspace, run, "checks") == "broken":
                tally["checks"] += 1
            elif "broken" in (run.score, suggested(self._workspace, run, "judge")):
                tally["others"] += 1
        return tally
