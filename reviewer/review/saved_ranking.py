"""A ranking that begins as the index has it, and reads a case only once that could come first."""

from collections import deque
from collections.abc import Callable

from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.review.case_ranking import CaseRanking, Rank
from reviewer.workspace.saved_results import QueueKind, Ranked, SavedResults


class SavedRanking(CaseRanking):
    def __init__(self, saved: SavedResults, kind: QueueKind, rank: Callable[[CaseAddress], None]) -> None:
        """`rank` must `put` or `remove` the case."""
        super().__init__()
        self.runs_waiting = saved.sums.runs_waiting[kind.blind]
        self._saved, self._kind, self._rank = saved, kind, rank
        self._read: set[CaseAddress] = set()
        self._page, self._unread = 0, deque[Ranked](saved.queue(kind, 0))

    def waiting_in(self, address: CaseAddress) -> list[RunSummary]:
        if address not in self._read:
            self._rank(address)
        return super().waiting_in(address)

    def put(self, address: CaseAddress, rank: Rank, waiting: list[RunSummary]) -> None:
        self._take_out_saved(address)
        super().put(address, rank, waiting)

    def remove(self, address: CaseAddress) -> None:
        self._take_out_saved(address)
        super().remove(address)

    def top_rank(self) -> Rank | None:
        while self._unread and ((top := super().top_rank()) is None or self._unread[0][0] < top):
            self.waiting_in(self._unread[0][1])
            if len(self._unread) == 1:
                self._unread += self._saved.queue(self._kind, self._page + 1)
                self._page += 1
            self._unread.popleft()
        return super().top_rank()

    def _take_out_saved(self, address: CaseAddress) -> None:
        if address not in self._read:
            self.runs_waiting -= self._saved.of_case(address).waiting[self._kind.blind]
            self._read.add(address)
