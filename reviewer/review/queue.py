"""Which run comes next.

Cases are ranked, and a case is finished before the next begins, so that its rule and expectation are read once.
"""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from reviewer.basics.errors import UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.records import digest
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.review import risk
from reviewer.review.filters import Filter
from reviewer.workspace.change_log import Changes
from reviewer.workspace.workspace import Workspace

Order = Literal["risk", "random", "suite"]
Rank = tuple[int | str, int]
CHECKED_AT_ONCE = 1500  # the most runs that are checked while someone waits; the rest are done bit by bit


def shuffled(address: CaseAddress) -> str:
    """A case's place in the random order, which is the same for everyone and at every sitting."""
    return digest("shuffle", address)


@dataclass
class _Ranking:
    changes: Changes
    places: dict[CaseAddress, int]
    ranks: dict[CaseAddress, Rank] = field(default_factory=dict)
    waiting: dict[CaseAddress, list[RunSummary]] = field(default_factory=dict)
    heap: list[tuple[Rank, CaseAddress]] = field(
        default_factory=list
    )  # entries that `ranks` no longer bears out are dropped
    unchecked: list[tuple[Rank, CaseAddress]] = field(default_factory=list)  # the most pressing last
    left: int = 0
    patience: int = 0  # how many more runs may be checked while someone waits

    def may_change_at_the_top(self) -> bool:
        """Whether a case that is still unchecked would come first if its checks failed."""
        while self.heap and self.ranks.get(self.heap[0][1]) != self.heap[0][0]:
            heapq.heappop(self.heap)
        first, place = self.unchecked[-1][0]
        return bool(self.heap) and (int(first) - risk.FAILED, place) < self.heap[0][0]


class Queue:
    def __init__(
        self, workspace: Workspace, order: Order = "risk", only: Filter | None = None, blind: bool = False
    ) -> None:
        self.workspace = workspace
        # The order of risk would give the suggestions away.
        self.order: Order = "suite" if blind and order == "risk" else order
        self.filter = only or Filter()
        self.blind = blind
        self._ranked: _Ranking | None = None
        self._passed_over: set[str] = set()
        self._revisited: set[str] = set()

    @property
    def left(self) -> int:
        return self._ranking().left

    @property
    def is_sample(self) -> bool:
        return self.order == "random" and not self.filter

    def next(self, after: RunSummary | None = None) -> RunSummary | None:
        """The next run that needs a verdict: in the same case if there is one, else in the most pressing case."""
        ranking = self._ranking()
        found = self._first_in(after.address) if after else None
        while found is None and ranking.unchecked and ranking.patience > 0:
            if not (self._passed_over or ranking.may_change_at_the_top()):
                break
            ranking.patience -= self._check_one(ranking)
        aside = []
        while found is None and ranking.heap:
            rank, address = ranking.heap[0]
            if ranking.ranks.get(address) != rank:
                heapq.heappop(ranking.heap)
            elif (found := self._first_in(address)) is None:
                aside.append(heapq.heappop(ranking.heap))
        for entry in aside:
            heapq.heappush(ranking.heap, entry)
        if found is None and self._passed_over:
            self._passed_over.clear()
            return self.next()
        return found

    def pass_over(self, run: RunSummary) -> None:
        """It comes up again after all the others."""
        self._passed_over.add(run.id)

    def revisit(self, run_ids: Iterable[str], done: bool) -> None:
        """Under a filter on verdicts, having a verdict does not take a run off the queue: being looked at does."""
        self._revisited = self._revisited.union(run_ids) if done else self._revisited.difference(run_ids)

    def why(self, run: RunSummary) -> list[str]:
        if run not in self._ranking().waiting.get(run.address, ()):
            return []
        if self.order == "random" or self.blind:
            return ["random order" if self.order == "random" else "next in the suite"]
        result = self._result(run.address)
        reasons = risk.run_reasons(self.workspace, result, run) + risk.case_reasons(result)
        smallest, *others = self.workspace.groups.of_case(result.address)
        if others and run in smallest and len(smallest) < min(len(others[0]), len(others[-1])):
            reasons = [(points, "the odd one out" if points == risk.DISAGREE else text) for points, text in reasons]
        return [text for _, text in sorted(reasons, reverse=True)] or ["no sign of risk, but not reviewed"]

    def check_more(self, runs: int = 40) -> bool:
        """Runs a few more checks, and says whether any are left."""
        try:
            ranking = self._ranking()
            while runs > 0 and ranking.unchecked:
                runs -= self._check_one(ranking)
        except UserError:  # a stored file was taken away, and the next refresh ranks everything afresh
            return False
        return bool(ranking.unchecked)

    def _ranking(self) -> _Ranking:
        if self._ranked is None or self._ranked.changes.must_start_afresh:
            self._ranked = self._rank_all()
        ranking = self._ranked
        for address in ranking.changes.take():
            self._rank(ranking, address, checked=True)
        return ranking

    def _rank_all(self) -> _Ranking:
        with no_collection():
            ranking = _Ranking(self.workspace.changes(), {address: n for n, address in enumerate(self.workspace.cases)})
            for address in self.workspace.cases:
                self._rank(ranking, address, checked=False)
            if self.order == "risk":
                with_checks = [address for address in ranking.ranks if self.workspace.cases[address][1].checks]
                ranking.unchecked = sorted(((ranking.ranks[address], address) for address in with_checks), reverse=True)
                ranking.patience = CHECKED_AT_ONCE
        return ranking

    def _check_one(self, ranking: _Ranking) -> int:
        """Ranks the most pressing unchecked case by its checks too, and returns how many runs that took."""
        _, address = ranking.unchecked.pop()
        self._rank(ranking, address, checked=True)
        return len(ranking.waiting.get(address, ()))

    def _rank(self, ranking: _Ranking, address: CaseAddress, checked: bool) -> None:
        result = self._result(address)
        waiting = self._waiting(result)
        ranking.left += len(waiting) - len(ranking.waiting.pop(address, ()))
        old = ranking.ranks.pop(address, None)
        if not waiting:
            return
        first: int | str = shuffled(address) if self.order == "random" else 0
        if self.order == "risk":
            worst = max(risk.weight(risk.run_reasons(self.workspace, result, run, checked)) for run in waiting)
            first = -worst - risk.weight(risk.case_reasons(result))
        rank = ranking.ranks[address] = (first, ranking.places[address])
        ranking.waiting[address] = waiting
        if rank != old:
            heapq.heappush(ranking.heap, (rank, address))

    def _waiting(self, result: CaseResult) -> list[RunSummary]:
        if result.flag is not None:
            return []
        if self.filter.revisits:
            return [run for run in self.filter.runs(self.workspace, result) or () if run.id not in self._revisited]
        pairs = zip(result.runs, result.standings, strict=True)
        if self.blind:
            waiting = [run for run, standing in pairs if self.workspace.reviewer not in standing.opinions]
        else:
            waiting = [run for run, standing in pairs if standing.verdict is None]
        if waiting and self.filter:
            matching = set(self.filter.runs(self.workspace, result) or ())
            return [run for run in waiting if run in matching]
        return waiting

    def _first_in(self, address: CaseAddress) -> RunSummary | None:
        waiting = {run for run in self._ranking().waiting.get(address, ()) if run.id not in self._passed_over}
        if not waiting:
            return None
        result = self._result(address)
        found = [
            (len(g), run)
            for g in self.workspace.groups.of_case(result.address)
            if (run := next((r for r in g if r in waiting), None))
        ]
        if self.order != "risk":
            return found[0][1]
        return min(found, key=lambda pair: (pair[0], -risk.weight(risk.run_reasons(self.workspace, result, pair[1]))))[
            1
        ]

    def _result(self, address: CaseAddress) -> CaseResult:
        return self.workspace.totals.of_case(address)
