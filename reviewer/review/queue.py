"""Which run comes next.

Cases are ranked, and a case is finished before the next begins, so that its rule and expectation are read once.
"""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from math import inf
from typing import Literal

from reviewer.basics.errors import UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.records import digest
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Rule
from reviewer.model.totals.results import CaseResult
from reviewer.review import risk
from reviewer.review.agenda import Agenda
from reviewer.review.case_ranking import CaseRanking, Rank
from reviewer.review.filters import Filter
from reviewer.review.saved_ranking import SavedRanking
from reviewer.workspace.change_log import Changes
from reviewer.workspace.saved_results import QueueKind, SavedResults
from reviewer.workspace.share_workspace import share_of
from reviewer.workspace.workspace import Workspace

Order = Literal["risk", "random", "suite"]
CHECKED_AT_ONCE = 1500  # the most runs that are checked while someone waits; the rest are done bit by bit
CHECKED_AT_ONCE_UNDER_GENERAL_RULES = 300


def shuffled(address: CaseAddress) -> str:
    """A case's place in the random order, which is the same for everyone and at every sitting."""
    return digest("shuffle", address)


class Queue:
    def __init__(
        self, workspace: Workspace, order: Order = "risk", only: Filter | None = None, blind: bool = False
    ) -> None:
        self.workspace = workspace
        # The order of risk would give the suggestions away.
        self.order: Order = "suite" if blind and order == "risk" else order
        self.filter = only or Filter()
        self.blind = blind
        self.share = share_of(workspace)  # only its runs come up
        self.agenda = Agenda(workspace, self.filter, blind)
        self._ranking = CaseRanking()
        self._changes: Changes | None = None  # to the workspace, since the cases were ranked
        self._place_of: Callable[[CaseAddress], int]  # in the suite
        self._unchecked: list[tuple[Rank, CaseAddress]] = []  # ranked without their checks, the most pressing last
        self._checks_allowed = 0  # how many more runs may be checked while someone waits
        self._passed_over: set[str] = set()

    @property
    def left(self) -> int:
        """Until all are checked, it includes runs whose only open rules may turn out not to apply."""
        self._catch_up()
        return self._ranking.runs_waiting

    @property
    def kind(self) -> QueueKind:
        return QueueKind(self.order, self.blind)

    @property
    def is_sample(self) -> bool:
        return self.order == "random" and not self.filter

    @property
    def scope(self) -> str:
        """Words to end "nothing is left" with, so that it never claims more than this queue has looked at."""
        share = f" in share {self.share}" if self.share else ""
        if self.filter.is_partial:
            return f"{share} among the matches found so far"
        return f"{share} under this filter" if self.filter else share

    def next(self, after: RunSummary | None = None, in_a_hurry: bool = False) -> RunSummary | None:
        """The next run that needs a verdict: in the same case if there is one, else in the most pressing case.

        In a hurry, it gives up rather than check run after run for one that an open rule applies to.
        """
        self._catch_up()
        run = None
        if after is not None and after.address in self.workspace.cases:
            self._rank(after.address, checked=True)
            run = self._first_in(after.address)
        if run is None:
            self._check_what_could_come_first()
            run = self._first_that_waits(CHECKED_AT_ONCE_UNDER_GENERAL_RULES if in_a_hurry else inf)
        if run is None and self._passed_over:
            self._passed_over.clear()
            return self.next()
        return run

    def cases_in_order(self) -> Generator[CaseAddress, None, None]:
        """Those with a run that waits. Close it before the queue is used again."""
        self._catch_up()
        return self._ranking.in_order()

    def pass_over(self, run: RunSummary) -> None:
        """It comes up again after all the others."""
        self._passed_over.add(run.id)

    def why(self, run: RunSummary) -> list[str]:
        self._catch_up()
        if run.address not in self.workspace.cases or run not in self._ranking.waiting_in(run.address):
            return []
        if self.order == "random":
            return ["at random"]
        if self.blind:
            return ["next in the suite"]
        result = self.workspace.totals.of_case(run.address)
        reasons = risk.all_reasons(self.workspace, result, run, self.agenda.waiting(run))
        return [reason.text for reason in reasons] or ["not reviewed yet"]

    def check_more(self, runs: int = 40) -> bool:
        """Runs a few more checks, and says whether any are left."""
        try:
            self._catch_up()
            while runs > 0 and self._unchecked:
                runs -= self._check_one()
        except UserError:  # a stored file was taken away, and the next refresh ranks everything afresh
            return False
        return bool(self._unchecked)

    def _catch_up(self) -> None:
        if self._changes is None or self._changes.must_start_afresh:
            saved = None if self.filter else self.workspace.saved
            with no_collection():
                if saved and (not self.blind or saved.sums.reviewer == self.workspace.reviewer):
                    self._rank_as(saved)
                else:
                    if not self.filter:
                        self.workspace.store.read_whole_index()
                    for _ in self.rank_in_steps():
                        pass
        for address in self._changes.take() if self._changes else ():
            self._rank(address, checked=True)

    def _rank_as(self, saved: SavedResults) -> None:
        changes = self.workspace.changes()
        self._ranking = SavedRanking(saved, self.kind, partial(self._rank, checked=True))
        self._place_of, self._unchecked = lambda address: saved.of_case(address).place, []
        for address in filter(self.workspace.cases.__contains__, saved.changed):
            self._rank(address, checked=True)
        self._changes = changes

    def rank_in_steps(self) -> Iterator[CaseAddress]:
        """Gives each case that it has looked at. For a queue that is not in use yet.

        Checks read runs from disk, so they are left for later.
        """
        cases, changes = self.workspace.cases, self.workspace.changes()
        self._ranking = CaseRanking()
        self._place_of = self.workspace.places.__getitem__
        for address in self.filter.cases(self.workspace):
            self._rank(address, checked=False)
            yield address
            if changes.must_start_afresh:
                return
        self._changes = changes
        general = bool(self.workspace.general_rules)
        ranks = self._ranking.ranks.items() if general or self.order == "risk" else ()
        self._unchecked = sorted(
            ((rank, address) for address, rank in ranks if general or _has_checks(*cases[address])), reverse=True
        )
        if self.order == "risk":
            self._checks_allowed = CHECKED_AT_ONCE_UNDER_GENERAL_RULES if general else CHECKED_AT_ONCE

    def _first_that_waits(self, most_checks: float) -> RunSummary | None:
        """An unchecked case may be ranked for rules that turn out not to apply to its runs."""
        run, checked = self._ranking.first(self._first_in), set()
        while run is not None and run.address not in checked and not self.agenda.waiting(run):
            most_checks -= len(self._ranking.waiting_in(run.address))
            if most_checks < 0:
                return None
            checked.add(run.address)
            self._rank(run.address, checked=True)
            run = self._ranking.first(self._first_in)
        return run

    def _check_what_could_come_first(self) -> None:
        while self._unchecked and self._checks_allowed > 0 and (self._passed_over or self._top_may_change()):
            self._checks_allowed -= self._check_one()

    def _top_may_change(self) -> bool:
        """Whether the most pressing unchecked case would come first if its checks failed."""
        top = self._ranking.top_rank()
        (key, place), _ = self._unchecked[-1]
        return top is not None and (int(key) - risk.most_from_checking(self.workspace), place) < top

    def _check_one(self) -> int:
        """Ranks the most pressing unchecked case by its checks too, and returns how many runs that took."""
        _, address = self._unchecked.pop()
        runs = len(self._ranking.waiting_in(address))
        self._rank(address, checked=True)
        return runs

    def _rank(self, address: CaseAddress, checked: bool) -> None:
        result = self.workspace.totals.of_case(address)
        waiting = self.agenda.waiting_runs(result, checked)
        if waiting:
            self._ranking.put(address, (self.order_key(result, waiting, checked), self._place_of(address)), waiting)
        else:
            self._ranking.remove(address)

    def order_key(self, result: CaseResult, waiting: list[RunSummary], checked: bool) -> int | str:
        if self.order == "suite":
            return 0
        if self.order == "random":
            return shuffled(result.address)
        worst = max(self._weight(result, run, checked) for run in waiting)
        return -(worst + risk.weight(risk.case_reasons(result)))

    def _weight(self, result: CaseResult, run: RunSummary, checked: bool = True) -> int:
        rules = self.agenda.waiting(run) if checked and self.workspace.general_rules else [run.rule]
        return risk.weight(risk.run_reasons(self.workspace, result, run, rules, checked))

    def _first_in(self, address: CaseAddress) -> RunSummary | None:
        """The first waiting run of the smallest group. Between groups of one size, the order of risk decides."""
        waiting = {run for run in self._ranking.waiting_in(address) if run.id not in self._passed_over}
        if not waiting:
            return None
        group_sizes = {}  # by the group's first waiting run
        for group in self.workspace.groups.of_case(address):
            if first := next((run for run in group if run in waiting), None):
                group_sizes[first] = len(group)
        if self.order != "risk":
            return next(iter(group_sizes))
        result = self.workspace.totals.of_case(address)
        return min(group_sizes, key=lambda run: (group_sizes[run], -self._weight(result, run)))


def _has_checks(rule: Rule, case: Case) -> bool:
    return bool(rule.checks or case.checks)
