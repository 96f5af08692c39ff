"""For each rule, its verdicts over all the runs that it covers, in its own cases or in any other."""

from collections.abc import Callable

from reviewer.model.address import CaseAddress
from reviewer.model.totals.results import CaseResult
from reviewer.model.totals.tally import Tally, Verdicts
from reviewer.model.verdict import RunVerdict, Source
from reviewer.workspace.change_log import Changes
from reviewer.workspace.contents import Contents
from reviewer.workspace.suggestions import Suggestions


class Tallies:
    """A rule's `when` and `checks` read each run from disk, so the work can be done bit by bit."""

    def __init__(self, contents: Contents, suggestions: Suggestions, changes: Changes, by: Source) -> None:
        self._contents, self._suggestions, self._changes, self._by = contents, suggestions, changes, by
        self.by_rule = {rule_id: Tally() for rule_id in contents.rules}
        self.overall = Tally()  # each run once, under all its rules. Only by people, where there are general rules
        self._changed: set[CaseAddress] = set()
        self._uncounted, self._left = iter(contents.cases), len(contents.cases)
        self._also_in: dict[CaseAddress, list[str]] = {}  # the rules that a case counts for only by a person's verdict

    def go_on(self, result_of: Callable[[CaseAddress], CaseResult], most_runs: float) -> None:
        """Cases that have changed come first, so that a verdict shows at once."""
        self._changed |= self._changes.take()
        while (self._changed or self._left) and most_runs > 0:
            result = result_of(self._next_case())
            self._count_own_and_general(result)
            if self._by == "people":
                self._count_other_verdicts(result)
            most_runs -= max(len(result.runs), 1)
        is_complete = not (self._changed or self._left)
        if self.overall.is_complete != is_complete:
            for tally in (self.overall, *self.by_rule.values()):
                tally.is_complete = is_complete

    def _next_case(self) -> CaseAddress:
        if self._changed:
            return self._changed.pop()
        self._left -= 1
        return next(self._uncounted)

    def _count_own_and_general(self, result: CaseResult) -> None:
        address, own = result.address, result.rule.id
        # A wrong test is one for its own rule. Its runs are real conversations to every other.
        self.by_rule[own].set_case(address, () if result.flag else tuple(result.verdicts), result.is_hunted)
        if not self._contents.general_rules:
            return
        by_run = [self._suggestions.general_verdicts(run, self._by) for run in result.runs]
        by_rule = zip(*by_run, strict=True) if by_run else [()] * len(self._contents.general_rules)
        for rule, verdicts in zip(self._contents.general_rules, by_rule, strict=True):
            if rule.id != own:
                self.by_rule[rule.id].set_case(address, verdicts, result.is_hunted)
        if self._by == "people":
            rule_ids = {own, *(rule.id for rule in self._contents.general_rules)}
            counted = filter(None, (self.by_rule[rule_id].by_case.get(address) for rule_id in rule_ids))
            self.overall.set_case(address, tuple(map(_over_all_rules, zip(*counted, strict=True))))

    def _count_other_verdicts(self, result: CaseResult) -> None:
        """A rule that applies only to its own cases still counts another's run where someone judged it so."""
        contents, address = self._contents, result.address
        for rule_id in self._also_in.pop(address, ()):
            self.by_rule[rule_id].set_case(address, ())
        for rule_id, by_run in contents.standings(address, only=result.runs).items():
            rule = contents.rules.get(rule_id)
            if rule and rule_id != address.rule and rule.applies_to == "cases":
                verdicts = (by_run[run.id].verdict for run in result.runs if run.id in by_run)
                self.by_rule[rule_id].set_case(address, tuple(filter(None, verdicts)), result.is_hunted)
                self._also_in.setdefault(address, []).append(rule_id)


def _over_all_rules(verdicts: Verdicts) -> RunVerdict | None:
    """None while any rule waits for a verdict on the run, and then the worst."""
    worst_first: Verdicts = (None, "broken", "disputed", "unsure", "kept")
    return next((verdict for verdict in worst_first if verdict in verdicts), "na")
