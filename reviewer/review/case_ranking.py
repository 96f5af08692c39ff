"""The cases that have runs waiting for a verdict, in the order of their ranks."""

import heapq
from collections.abc import Callable, Generator
from contextlib import closing

from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary

# The key of the chosen order, then the case's place in the suite. The lowest rank comes first.
Rank = tuple[int | str, int]


class CaseRanking:
    """A heap. When a case's rank changes, its old entry stays until it comes to the top, and is dropped then."""

    def __init__(self) -> None:
        self.ranks: dict[CaseAddress, Rank] = {}
        self.runs_waiting = 0
        self._waiting: dict[CaseAddress, list[RunSummary]] = {}
        self._heap: list[tuple[Rank, CaseAddress]] = []

    def waiting_in(self, address: CaseAddress) -> list[RunSummary]:
        return self._waiting.get(address, [])

    def put(self, address: CaseAddress, rank: Rank, waiting: list[RunSummary]) -> None:
        if self.ranks.get(address) != rank:
            heapq.heappush(self._heap, (rank, address))
        self.runs_waiting += len(waiting) - len(self._waiting.get(address, ()))
        self.ranks[address], self._waiting[address] = rank, waiting

    def remove(self, address: CaseAddress) -> None:
        self.runs_waiting -= len(self._waiting.pop(address, ()))
        self.ranks.pop(address, None)

    def top_rank(self) -> Rank | None:
        while self._heap:
            rank, address = self._heap[0]
            if self.ranks.get(address) == rank:
                return rank
            heapq.heappop(self._heap)
        return None

    def first(self, pick: Callable[[CaseAddress], RunSummary | None]) -> RunSummary | None:
        """Goes down the cases until `pick` gives a run of one."""
        with closing(self.in_order()) as cases:
            return next(filter(None, map(pick, cases)), None)

    def in_order(self) -> Generator[CaseAddress, None, None]:
        """Close it before the ranking is used again."""
        passed = []
        try:
            while self.top_rank() is not None:
                passed.append(heapq.heappop(self._heap))
                yield passed[-1][1]
        finally:
            for entry in passed:
                heapq.heappush(self._heap, entry)
