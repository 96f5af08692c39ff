"""The share of cases that people would find kept, from a random sample of their verdicts and a machine's on all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from reviewer.analysis.statistics import Figure, Stratum, kept_share
from reviewer.model.address import CaseAddress
from reviewer.model.totals.results import CaseResult
from reviewer.model.totals.tally import Outcome
from reviewer.model.verdict import Machine
from reviewer.review.queue import shuffled
from reviewer.workspace.workspace import Workspace

_MACHINES_BY_PREFERENCE: tuple[Machine, ...] = ("judge", "imported", "checks")


@dataclass(frozen=True)
class Estimate:
    cases: int  # those that have runs and are not flagged
    sampled: int = 0
    open: int = 0  # sampled cases that people left unsure or disputed
    by: Machine | None = None  # whose suggestions narrow it
    kept: Figure | None = None  # None if there is no random sample
    sample_alone: Figure | None = None
    machine_alone: float | None = None
    sample_stops_at: CaseAddress | None = None  # the unreviewed case that keeps sampled verdicts from counting


def estimate(workspace: Workspace, cases: Sequence[CaseAddress] | None = None) -> Estimate:
    order = _in_random_order(map(workspace.totals.of_case, workspace.cases if cases is None else cases))
    sample = [result.outcome for result in _sample(order)]
    if not sample:
        return Estimate(len(order), sample_stops_at=_gap_in_sample(order))
    alone = kept_share([Stratum(len(order), len(sample), sample.count("kept"), guess=0)])
    from_sample = Estimate(len(order), len(sample), sample.count("open"), kept=alone, sample_alone=alone)
    if len(sample) == len(order):
        return from_sample
    for by in _MACHINES_BY_PREFERENCE:
        # Cases that the judge learned from stay in. They were picked for their verdicts, so dropping them would
        # skew the sample, and the judge was not shown a case's own verdict when it judged that case.
        suggested = [workspace.totals.of_case(result.address, by).outcome for result in order]
        if set(suggested) != {"open"}:
            kept = kept_share(_strata(suggested, sample, alone.value))
            return replace(from_sample, by=by, kept=kept, machine_alone=suggested.count("kept") / len(order))
    return from_sample


def _in_random_order(results: Iterable[CaseResult]) -> list[CaseResult]:
    counting = [result for result in results if result.runs and result.flag is None]
    return sorted(counting, key=lambda result: shuffled(result.address))


def _strata(suggested: list[Outcome], sample: list[Outcome], kept_in_sample: float) -> list[Stratum]:
    """Groups the cases by what the machine suggests. `sample` is what people found of the first few."""
    guesses: dict[Outcome, float] = {"kept": 1.0, "broken": 0.0, "open": kept_in_sample}
    strata = []
    for outcome, guess in guesses.items():
        sampled = [people for people, machine in zip(sample, suggested, strict=False) if machine == outcome]
        strata.append(Stratum(suggested.count(outcome), len(sampled), sampled.count("kept"), guess))
    return strata


def _sample(order: list[CaseResult]) -> list[CaseResult]:
    """The start of the random order, as far as people followed it. It is random whoever reviewed those cases first.

    An unsure or disputed case stays in, or the sample would hold only the cases that are easy to judge.
    """
    reviewed = list(takewhile(lambda result: result.reviewed == len(result.runs), order))
    if len(reviewed) < len(order):
        # Past the last sampled verdict, cases were reviewed because they looked risky.
        while reviewed and not _has_sampled_verdict(reviewed[-1]):
            reviewed.pop()
    return reviewed


def _has_sampled_verdict(result: CaseResult) -> bool:
    return any(event.sampled for standing in result.standings for event in standing.opinions.values())


def _gap_in_sample(order: list[CaseResult]) -> CaseAddress | None:
    if not any(map(_has_sampled_verdict, order)):
        return None
    return next(result.address for result in order if result.reviewed < len(result.runs))
