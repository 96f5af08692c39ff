"""Repeats of a case that did the same thing, which a person can judge together."""

from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.workspace.suggestions import Suggestions
from reviewer.workspace.totals import Totals

MOST_REPLIES = 8  # nobody compares more at once, so a group with more distinct replies is split

Group = list[RunSummary]


class Groups:
    def __init__(self, totals: Totals, suggestions: Suggestions) -> None:
        self._totals, self._suggestions = totals, suggestions
        self._known: dict[CaseAddress, tuple[CaseResult, list[Group]]] = {}  # each with the result that it came from

    def of_case(self, address: CaseAddress) -> list[Group]:
        """Runs with the same profiles, routes, tool calls and check results. The smallest group comes first."""
        result = self._totals.of_case(address)
        if address not in self._known or self._known[address][0] is not result:
            self._known[address] = (result, self._work_out(result))
        return self._known[address][1]

    def of_run(self, run: RunSummary) -> Group:
        return next((group for group in self.of_case(run.address) if run in group), [run])

    def _work_out(self, result: CaseResult) -> list[Group]:
        # Any other check gives the same result for runs that behaved the same.
        checks = (*result.case.checks, *result.rule.checks, *result.rule.when)
        reads_words = any(check.path in ("reply", "confidence", "said") for check in checks)
        alike: dict[object, dict[str, Group]] = {}
        for run in result.runs:
            failed = tuple(failure.check for failure in self._suggestions.failures(run)) if reads_words else ()
            general = self._suggestions.general_verdicts(run, "checks") if len(result.runs) > 1 else ()
            alike.setdefault((run.behaviour, failed, general), {}).setdefault(run.output, []).append(run)
        smallest_first = sorted(alike.values(), key=lambda by_output: sum(map(len, by_output.values())))
        return [group for by_output in smallest_first for group in _split(list(by_output.values()))]


def _split(same_outputs: list[Group]) -> list[Group]:
    starts = range(0, len(same_outputs), MOST_REPLIES)
    return [[run for same in same_outputs[start : start + MOST_REPLIES] for run in same] for start in starts]
