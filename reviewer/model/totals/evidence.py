"""How much a set of results can be trusted."""

import math
from collections.abc import Sequence
from functools import lru_cache

_LEVELS = ((29, "well tested"), (10, "tested"), (1, "lightly tested"), (0, "untested"))


def level(decided: int) -> str:
    return next(name for least, name in _LEVELS if decided >= least)


def next_level(decided: int) -> tuple[int, str] | None:
    """How many more decided cases reach the next level, and its name."""
    return next(((least - decided, name) for least, name in reversed(_LEVELS) if least > decided), None)


@lru_cache(maxsize=4096)
def upper_bound(hits: int, trials: int, alpha: float = 0.05) -> float:
    """The exact (Clopper-Pearson) one-sided upper confidence bound on a rate."""
    if hits >= trials:
        return 1.0
    low, high = hits / trials, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _at_most(hits, trials, middle) > alpha else (low, middle)
    return high


def _at_most(hits: int, trials: int, rate: float) -> float:
    """The binomial chance of no more than `hits`, for a rate above hits/trials, where the terms fall quickly."""
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
    total = term = math.exp(ways + hits * math.log(rate) + (trials - hits) * math.log1p(-rate))
    for k in range(hits, 0, -1):
        term *= k * (1 - rate) / ((trials - k + 1) * rate)
        total += term
        if term <= total * 1e-15:
            break
    return total


def pass_k(cases: Sequence[tuple[int, int]]) -> list[float]:
    """For k = 1, 2, ...: the chance that k repeats of a case are all kept, from each case's (kept, decided) runs.

    It stops at the fewest repeats that any case has, so that every figure is over the same cases.
    """
    chances = [1.0] * len(cases)
    means = []
    for drawn in range(min((decided for _, decided in cases), default=0)):
        chances = [
            p * max(kept - drawn, 0) / (decided - drawn) for p, (kept, decided) in zip(chances, cases, strict=True)
        ]
        means.append(sum(chances) / len(cases))
    return means
