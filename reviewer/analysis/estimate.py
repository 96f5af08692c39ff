"""The share of cases that people would find kept, from a random sample of their verdicts and a machine's on all."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from reviewer.analysis.agreement import share
from reviewer.analysis.statistics import Figure, Stratum, kept_share
from reviewer.basics.text import count, percent
from reviewer.model.address import CaseAddress
from reviewer.model.totals.results import CaseResult
from reviewer.model.verdict import Machine
from reviewer.review.queue import shuffled
from reviewer.workspace.workspace import Workspace

_HELPERS: dict[Machine, str] = {"judge": "the judge", "imported": "the imported scores", "checks": "the checks"}


@dataclass(frozen=True)
class Estimate:
    cases: int  # those that have runs and are not flagged
    sampled: int = 0
    open: int = 0  # sampled cases that people left unsure or disputed
    by: Machine | None = None  # whose suggestions narrow it
    kept: Figure | None = None
    sample_alone: Figure | None = None
    machine_alone: float | None = None
    why_not: str = ""  # set when `kept` is None

    def lines(self) -> list[str]:
        if self.kept is None or self.sample_alone is None:
            return [f"No estimate: {self.why_not}"]
        cases, sample = count(self.cases, "case"), f"a random sample of {self.sampled:,}"
        if self.sampled == self.cases:
            exact = f"{round(self.kept.value * self.cases):,} of {cases} ({percent(self.kept.value)})"
            lines = [f"Every run is reviewed, so there is nothing to estimate: kept in {exact}."]
        elif self.by is None or self.machine_alone is None:
            lines = [f"Of {cases}, people would find {share(self.kept)} kept, from {sample}."]
        else:
            lines = [
                f"Of {cases}, people would find {share(self.kept)} kept, from {sample} and {_HELPERS[self.by]}.",
                f"The sample alone gives {share(self.sample_alone)}, "
                f"and {_HELPERS[self.by]} alone {percent(self.machine_alone)}.",
            ]
        if self.open:
            lines.append(f"Counted as not kept: {count(self.open, 'case')} left unsure or disputed.")
        return lines


def estimate(workspace: Workspace, cases: Sequence[CaseAddress] | None = None) -> Estimate:
    results = map(workspace.totals.of_case, workspace.cases if cases is None else cases)
    order = sorted((r for r in results if r.runs and r.flag is None), key=lambda result: shuffled(result.address))
    sample = _sample(order)
    if not sample:
        return Estimate(len(order), why_not=_why_not(order))
    kept = [result.outcome == "kept" for result in sample]
    left_open = sum(result.outcome == "open" for result in sample)
    alone = kept_share([Stratum(len(order), len(sample), sum(kept), guess=0)])
    for by in _HELPERS if len(sample) < len(order) else ():
        # Cases that the judge learned from stay in. They were picked for their verdicts, so dropping them would
        # skew the sample, and the judge's word on each was given without sight of its own.
        said: list[str] = [workspace.totals.of_case(result.address, by).outcome for result in order]
        if set(said) != {"open"}:
            seen = list(zip(said, kept, strict=False))
            strata = [
                Stratum(said.count(word), said[: len(sample)].count(word), seen.count((word, True)), guess)
                for word, guess in (("kept", 1.0), ("broken", 0.0), ("open", alone.value))
            ]
            machine_alone = said.count("kept") / len(order)
            return Estimate(len(order), len(sample), left_open, by, kept_share(strata), alone, machine_alone)
    return Estimate(len(order), len(sample), left_open, kept=alone, sample_alone=alone)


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


def _why_not(order: list[CaseResult]) -> str:
    if not order:
        return "no case has a run."
    if any(map(_has_sampled_verdict, order)):
        gap = next(result for result in order if result.reviewed < len(result.runs))
        return f"the random sample stops at {gap.address}, which has runs with no verdict. Go on in random order."
    return (
        "there is no random sample yet. In the app, switch to the random order and review with no filter. "
        "Verdicts given in any other order would skew it."
    )
