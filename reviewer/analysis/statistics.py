"""Agreement, a paired test and an estimate. In every interval the case is the unit, not the run."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

_Z = 1.959964  # two-sided 95%


class Figure(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class Stratum(NamedTuple):
    """The cases that a machine says the same of."""

    cases: int
    sampled: int
    kept: int  # of the sampled ones, by people's verdicts
    guess: float  # the kept rate to assume if none was sampled


def rate(cases: Iterable[tuple[float, float]]) -> Figure | None:
    """From each case's (hits, trials): Wilson's interval, on as many trials as the repeats are really worth."""
    return rate_of_counted(Counter(cases))


def rate_of_counted(cases: Mapping[tuple[float, float], int]) -> Figure | None:
    """The same, from how many cases have each (hits, trials)."""
    trials = sum(size * alike for (_, size), alike in cases.items())
    if not trials:
        return None
    share = sum(hits * alike for (hits, _), alike in cases.items()) / trials
    typical = sum(size * size * alike for (_, size), alike in cases.items()) / trials
    scatter = sum((hits - share * size) ** 2 * alike for (hits, size), alike in cases.items())
    # Half an imagined case whose repeats all went one way: repeats count as copies until the data show otherwise.
    design_effect = (scatter + typical * typical / 2) / (trials * share * (1 - share) + typical / 2)
    return _wilson(share, trials / max(design_effect, 1))


def kappa(cases: Sequence[Sequence[tuple[Hashable, Hashable]]]) -> Figure | None:
    """Cohen's kappa, from each case's pairs of answers. None if both sides only ever gave one and the same."""
    left = Counter(first for pairs in cases for first, _ in pairs)
    right = Counter(second for pairs in cases for _, second in pairs)
    unlike = left.total() ** 2 - sum(left[answer] * right[answer] for answer in left)
    seen = rate([(sum(first != second for first, second in pairs), len(pairs)) for pairs in cases])
    return _beyond_chance(seen, unlike / left.total() ** 2) if seen and unlike else None


def alpha(cases: Sequence[Sequence[Collection[Hashable]]]) -> Figure | None:
    """Krippendorff's alpha for nominal values, from the answers that each run of each case got.

    None if no run has two answers, or if all such answers are the same.
    """
    overall: Counter[Hashable] = Counter()
    unlike_pairs = []  # for each case: how many pairs of answers differ, and how many pairs there are
    for runs in cases:
        tallies = [Counter(answers) for answers in runs if len(answers) > 1]
        for tally in tallies:
            overall.update(tally)
        # A run with m answers weighs as m / 2 pairs of them.
        pairs = sum(tally.total() for tally in tallies) / 2
        unlike_pairs.append((sum(_unlike(tally) * tally.total() for tally in tallies) / 2, pairs))
    seen = rate(unlike_pairs)
    return _beyond_chance(seen, _unlike(overall)) if seen and len(overall) > 1 else None


def sign_test(ups: int, downs: int) -> float:
    """The exact two-sided p-value (McNemar's) for a split this uneven, if each change were a coin toss."""
    changes = ups + downs
    tail = ways = 1
    for fewer in range(min(ups, downs)):
        ways = ways * (changes - fewer) // (fewer + 1)
        tail += ways
    return min(1.0, 2 * tail / (1 << changes))


def paired_test(fixed: int, broke: int, lapsed: int) -> float:
    """`lapsed` cases were broken, and their rule no longer applies.

    They offset cases that broke where it did not apply before, but never make a version look better.
    """
    return sign_test(max(fixed, min(broke, fixed + lapsed)), broke)


def kept_share(strata: Sequence[Stratum]) -> Figure:
    """The share of all the cases that people would find kept, from a simple random sample of them.

    This is prediction-powered inference with the machine's weight fitted to the sample, which for a prediction
    with so few values is the same as estimating each stratum apart. Wilson's intervals are joined as Newcombe
    joins them, so a sample in which the machine was never wrong still leaves room for it to be.
    """
    total = sum(stratum.cases for stratum in strata)
    parts = [(stratum.cases, _stratum_share(stratum)) for stratum in strata if stratum.cases]
    kept = sum(cases * share.value for cases, share in parts)
    low = kept - math.hypot(*(cases * (share.value - share.low) for cases, share in parts))
    high = kept + math.hypot(*(cases * (share.high - share.value) for cases, share in parts))
    # The truth is a whole number of cases, and what was seen in the sample is certain.
    fewest = sum(stratum.kept for stratum in strata)
    most = total - sum(stratum.sampled - stratum.kept for stratum in strata)
    low, high = max(min(round(low), kept), fewest), min(max(round(high), kept), most)
    return Figure(kept / total, low / total, high / total)


def _stratum_share(stratum: Stratum) -> Figure:
    if not stratum.sampled:
        return Figure(stratum.guess, 0.0, 1.0)
    share, unseen = stratum.kept / stratum.sampled, stratum.cases - stratum.sampled
    return _wilson(share, stratum.sampled * (stratum.cases - 1) / unseen) if unseen else Figure(share, share, share)


def _wilson(share: float, trials: float) -> Figure:
    pull = _Z * _Z / trials
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return Figure(share, max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach)))


def _unlike(tally: Counter[Hashable]) -> float:
    """The chance that two of these answers differ."""
    total = tally.total()
    return (total * total - sum(number * number for number in tally.values())) / (total * (total - 1))


def _beyond_chance(disagreement: Figure, by_chance: float) -> Figure:
    """Taking chance as known makes the interval a little wide, and keeps it open when agreement is perfect."""
    value, high, low = (max(-1.0, 1 - share / by_chance) for share in disagreement)
    return Figure(value, low, high)
