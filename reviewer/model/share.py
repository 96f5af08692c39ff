"""Fixed parts of the work, for people or CI jobs that cannot ask each other who takes what.

A hash decides, so nothing is stored and nothing moves as the suite grows. Teams rely on that: never change the recipe.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from reviewer.basics.errors import UserError
from reviewer.basics.records import digest
from reviewer.basics.text import one_line
from reviewer.model.address import CaseAddress
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary

MOST_PARTS = 1000


class Lot(NamedTuple):
    """What a case or a conversation drew: two numbers from 0 up to 1."""

    for_part: float
    for_overlap: float


def lot_of_case(address: CaseAddress) -> Lot:
    return _draw(address, "")


def lot_of_run(run: RunSummary, agent: AgentVersion) -> Lot:
    """A run goes with its case, so a job judges what it ran. But one case may hold any number of imported
    conversations, so these go one by one, and only those that did the same stay together, to be judged as a group.
    """
    return _draw(run.address, run.behaviour if agent.is_imported else "")


@lru_cache(maxsize=200_000)
def _draw(address: str, behaviour: str) -> Lot:
    drawn = digest("share", address, behaviour)
    return Lot(int(drawn[:8], 16) / 16**8, int(drawn[8:], 16) / 16**8)


@dataclass(frozen=True)
class Share:
    part: int  # from 1
    parts: int
    overlap: float = 0.0  # how much of the whole is in every part

    def __str__(self) -> str:
        return f"{self.part}/{self.parts}"

    def holds(self, lot: Lot) -> bool:
        return self.overlaps(lot) or self.part_of(lot) == self.part

    def overlaps(self, lot: Lot) -> bool:
        return lot.for_overlap < self.overlap

    def part_of(self, lot: Lot) -> int:
        return int(lot.for_part * self.parts) + 1


def parse_share(share: str, overlap: str | None = None) -> Share:
    numbers = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", share)
    if numbers is None or not 1 <= int(numbers[1]) <= int(numbers[2]) <= MOST_PARTS:
        raise UserError(
            f"{one_line(share, 40)!r} is not a share. Write 2/3 for the second of three parts. "
            f"They count from 1, and there may be up to {MOST_PARTS:,}."
        )
    return Share(int(numbers[1]), int(numbers[2]), 0.0 if overlap is None else _parse_overlap(overlap))


def _parse_overlap(typed: str) -> float:
    """A bare 1 could mean 1% or everything."""
    if percentage := re.fullmatch(r"\s*([0-9]{1,3}(?:\.[0-9]+)?)\s*%\s*", typed):
        if float(percentage[1]) <= 100:
            return float(percentage[1]) / 100
    elif re.fullmatch(r"0|0?\.[0-9]+", typed.strip()):
        return float(typed)
    raise UserError(f"{one_line(typed, 40)!r} is not an overlap. Write it with its sign, from 0% to 100%, such as 10%.")
