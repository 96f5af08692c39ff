"""The sentences for a rule that applies to every conversation, so that the app, `status` and the report agree."""

import math
from collections.abc import Callable

from reviewer.analysis.break_rate import break_rate, has_only_breaks
from reviewer.analysis.statistics import Figure
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.model.totals.tally import Tally
from reviewer.model.verdict import Source
from reviewer.presentation import hunted_notes

SOURCES = {"people": "people's verdicts", "checks": "the checks", "judge": "the judge", "imported": "imported scores"}


def summary(tally: Tally, by: Source) -> str:
    """All that there is to say: the headline, what is undecided, and the interval."""
    return " ".join(filter(None, [headline(tally, by), undecided(tally, by), interval(tally)]))


def headline(tally: Tally, by: Source) -> str:
    """Such as "Broken in 29 of the 89 runs it applies to, by the checks." """
    is_about_verdicts = tally.is_complete and tally.applies
    return f"{broken_in(tally)}, by {SOURCES[by]}." if is_about_verdicts else f"{broken_in(tally)}."


def broken_in(tally: Tally) -> str:
    """With no full stop. It never says "0 of 89" while some of the 89 may yet be found broken."""
    if not tally.is_complete:
        return f"Still counting: broken in {count(tally.broken, 'run')} so far" if tally.broken else "Still counting"
    if not tally.runs:
        return "No runs yet"
    if not tally.applies:
        return "Does not apply to the one run" if tally.runs == 1 else f"Applies to none of the {tally.runs:,} runs"
    return _among_those_it_applies_to(tally)


def _among_those_it_applies_to(tally: Tally) -> str:
    if tally.applies == 1:
        outcome = "Broken" if tally.broken else "Kept" if tally.kept else "Not decided yet"
        return f"{outcome} in the one run it applies to"
    runs = f"the {tally.applies:,} runs it applies to"
    if tally.open == tally.applies:
        return f"Not decided yet in any of {runs}"
    if tally.open and not tally.broken:
        return f"Kept so far in {tally.kept:,} of {runs}"
    return f"Broken in {tally.broken:,} of {runs}"


def undecided(tally: Tally, by: Source) -> str:
    """Such as "12 runs are undecided: 10 not reviewed, 2 unsure." Empty if the headline has said it all."""
    if not tally.is_complete or not tally.open or tally.number(None) == tally.applies:
        return ""
    states = {
        "not reviewed" if by == "people" else f"with no word from {SOURCES[by]}": tally.number(None),
        "could not be checked" if by == "checks" else "unsure": tally.number("unsure"),
        "disputed": tally.number("disputed"),
    }
    parts = ", ".join(f"{runs:,} {state}" for state, runs in states.items() if runs)
    return f"{count(tally.open, 'run is', 'runs are')} undecided: {parts}."


def interval(tally: Tally) -> str:
    return f"{_interval(tally)} {hunted_notes.beside_rate(tally)}".strip()


def decided_in_rate(tally: Tally) -> int:
    hunted = tally.hunted_runs
    return tally.kept + tally.broken - hunted["kept"] - hunted["broken"]


def _interval(tally: Tally) -> str:
    """Empty if no run is decided."""
    rate = break_rate(tally)
    if rate is None:
        is_early = tally.is_complete and has_only_breaks(tally)
        return "Only breaks are decided so far, which does not say how often it breaks." if is_early else ""
    decided = decided_in_rate(tally)
    if decided == 1:
        return "One decided run is too few to say how often it breaks."
    likely = f"In more runs like these, expect {span(rate)} to break it."
    if not rate.value:
        return likely
    bias = " That is too high if the likely breaks were reviewed first." if tally.number(None) else ""
    return f"Of the {decided:,} decided, {share(rate.value)} broke it. {likely}{bias}"


def span(rate: Figure) -> str:
    """Such as "23% to 44%". It is rounded outwards, so that it claims no more than the evidence shows."""
    low, high = _rounded(rate.low, math.floor), _rounded(rate.high, math.ceil)
    return f"{low} to {high}" if rate.value else f"up to {high}"


def share(value: float) -> str:
    """Never 0% if some run is broken, nor 100% if some run is kept."""
    if 0 < value < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < value < 1 else f"{value:.0%}"


def as_json(tally: Tally) -> JsonObject:
    return {name: getattr(tally, name) for name in ("runs", "applies", "kept", "broken", "open")}


def rate_json(tally: Tally) -> JsonObject:
    rate = break_rate(tally)
    return {
        "break_rate": round(rate.value, 6) if rate else None,
        "break_rate_interval": [round(rate.low, 6), round(rate.high, 6)] if rate else None,
    }


def _rounded(value: float, to_whole: Callable[[float], int]) -> str:
    steps = 10 if value < 0.01 else 1  # in each percent
    return f"{to_whole(round(value * 100 * steps, 6)) / steps:g}%"
