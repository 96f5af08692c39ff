"""Where each run stands for the gate under one rule, and what a set of such runs is failed for."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from reviewer.analysis.gate_result import RunState, TooManyBroken, UndecidedRuns
from reviewer.basics.errors import UserError
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import Standing
from reviewer.model.verdict import RunVerdict, Source

_THRESHOLD = re.compile(
    r"(?P<kept>[0-9]{1,9})\s*of\s*(?P<runs>[0-9]{1,9})|(?P<percent>[0-9]{1,3}(?:\.[0-9]{1,9})?)\s*%", re.IGNORECASE
)
_UNDECIDED: tuple[RunState, ...] = ("unsure", "disputed", "stale", "no verdict")


class GatedRun(NamedTuple):
    run: RunSummary
    state: RunState | Literal["kept", "broken", "na"]
    by_a_person: bool = False  # against the word of the machine in use


def gated_run(run: RunSummary, standing: Standing, verdict: RunVerdict | None, by: Source) -> GatedRun:
    """`verdict` is that of `by`. No machine overrules a person who found a break."""
    if standing.verdict == "broken" or standing.verdict == "disputed":
        return GatedRun(run, standing.verdict, by_a_person=verdict != standing.verdict)
    if verdict is None:
        return GatedRun(run, "stale" if standing.stale and by == "people" else "no verdict")
    return GatedRun(run, verdict)


def too_many_broken(
    runs: Sequence[GatedRun], threshold: str | None, is_imported: Callable[[RunSummary], bool]
) -> TooManyBroken | None:
    """Neither runs that the rule does not apply to nor good imported ones may water down the share that is broken."""
    applying = [each for each in runs if each.state != "na"]
    agents_own = [each for each in applying if not is_imported(each.run)]
    return _beyond(threshold, applying) or _beyond(threshold, agents_own)


def _beyond(threshold: str | None, runs: list[GatedRun]) -> TooManyBroken | None:
    broken = [each for each in runs if each.state == "broken"]
    if len(runs) - len(broken) >= len(runs) * least_share(threshold or "100%"):
        return None
    return TooManyBroken(len(broken), len(runs), sum(each.by_a_person for each in broken), threshold)


def undecided(runs: Sequence[GatedRun]) -> list[UndecidedRuns]:
    states = Counter(each.state for each in runs)
    return [UndecidedRuns(state, states[state]) for state in _UNDECIDED if states[state]]


def least_share(threshold: str) -> Fraction:
    if match := _THRESHOLD.fullmatch(threshold.strip()):
        kept, runs = Fraction(match["kept"] or match["percent"]), int(match["runs"] or 100)
        if runs and kept <= runs:
            return kept / runs
    raise UserError(f'The threshold {threshold!r} is not a share of runs. Write it like "4 of 5" or "80%".')
