"""What was worked out of every case when the index was made, so that totals and the queue need not read them all."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.model.address import CaseAddress
from reviewer.model.totals.case_count import CaseCount
from reviewer.model.totals.counting import Counting
from reviewer.storage.index.entries import Entries

_PAGE = 200  # cases of a queue

Ranked = tuple[tuple[int | str, int], CaseAddress]  # a case's rank in a queue, and its address


class QueueKind(NamedTuple):
    order: str
    blind: bool


class SavedCase(NamedTuple):
    adds: CaseCount
    place: int  # in the suite
    waiting: dict[bool, int]  # the runs that need a verdict, by whether the review is blind


@dataclass
class Sums:
    """Over all cases. The first two are what the results depend on, beside the suite and a case's runs and events."""

    counting: Counting
    judgements: int
    reviewer: str  # whose blind queues these are
    kinds: dict[str, Counter[CaseCount]] = field(default_factory=dict)  # by rule
    notable: dict[CaseAddress, CaseCount] = field(default_factory=dict)
    # See Contents.is_stray. Also those that have left the suite.
    strays: list[CaseAddress] = field(default_factory=list)
    runs_waiting: Counter[bool] = field(default_factory=Counter)

    def add(self, address: CaseAddress, case: SavedCase) -> None:
        self.kinds.setdefault(address.rule, Counter())[case.adds] += 1
        if case.adds.is_notable:
            self.notable[address] = case.adds
        self.runs_waiting.update(case.waiting)


class SavedResults:
    """They are by people's word. Those of a `changed` case are only good for taking it out of the sums."""

    def __init__(self, index: Entries) -> None:
        self.sums: Sums = index.need("results", "sums")
        self.changed: set[CaseAddress] = set()
        self._index = index

    def of_case(self, address: CaseAddress) -> SavedCase:
        case: SavedCase = self._index.need("results by case", address)
        return case

    def suspected(self) -> list[CaseAddress]:
        """The cases with an unreviewed run that a machine finds broken."""
        return list(map(CaseAddress, self._index.need("results", "suspected")))

    def queue(self, kind: QueueKind, page: int) -> list[Ranked]:
        """Its pages go on until an empty one."""
        ranked: list[Ranked] = self._index.need("queue", f"{kind} {page}")
        return ranked


def save_cases(index: Entries, cases: dict[CaseAddress, SavedCase]) -> None:
    index.put_all("results by case", ((address, None, case) for address, case in cases.items()))


def save_sums(index: Entries, sums: Sums, suspected: list[CaseAddress], queues: dict[QueueKind, list[Ranked]]) -> None:
    index.put("results", "sums", sums)
    index.put("results", "suspected", list(map(str, suspected)))
    for kind, ranked in queues.items():
        ranked.sort()
        for page, start in enumerate(range(0, len(ranked) + _PAGE, _PAGE)):
            index.put("queue", f"{kind} {page}", ranked[start : start + _PAGE])
