"""How often a rule is broken, over all the runs that it applies to."""

from collections import Counter

from reviewer.analysis.statistics import Figure, rate_of_counted
from reviewer.model.totals.tally import Tally


def has_only_breaks(tally: Tally) -> bool:
    """So far, as in a rule just made from a failure mode. Those runs were picked for breaking, and give no rate."""
    return bool(tally.broken and not tally.kept and tally.number(None))


def break_rate(tally: Tally) -> Figure | None:
    """The share of the decided runs that are broken. None if no run is decided, or some are still to be counted.

    Runs of one case tend to go the same way, so the interval counts them for less than runs of different cases.
    Hunted cases were picked for breaking, so they are left out.
    """
    if not tally.is_complete or has_only_breaks(tally):
        return None
    cases: Counter[tuple[float, float]] = Counter()  # by their broken and their decided runs
    for verdicts, alike in tally.unhunted.items():
        broken = verdicts.count("broken")
        cases[broken, broken + verdicts.count("kept")] += alike
    return rate_of_counted(cases)
