"""The share of cases that people would find kept, from a random sample of their verdicts and a machine's on all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from typing import NamedTuple

from reviewer.analysis.rules_in_play import RulesInPlay
from reviewer.analysis.statistics import Figure, Stratum, kept_share
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Rule
from reviewer.model.totals.tally import Outcome, Verdicts, outcome_of
from reviewer.model.verdict import Machine, Source
from reviewer.review.queue import shuffled
from reviewer.workspace.workspace import Workspace

_MACHINES_BY_PREFERENCE: tuple[Machine, ...] = ("judge", "imported", "checks")


@dataclass(frozen=True)
class Estimate:
    cases: int  # those that have runs which some rule applies to
    sampled: int = 0
    open: int = 0  # sampled cases that people left unsure or disputed
    by: Machine | None = None  # whose suggestions narrow it
    kept: Figure | None = None  # None if there is no random sample
    sample_alone: Figure | None = None
    machine_alone: float | None = None
    sample_stops_at: CaseAddress | None = None  # the unreviewed case that keeps sampled verdicts from counting
    hunted: int = 0  # cases that are left out, as they were picked for breaking


class _Case(NamedTuple):
    """What people found of a case, under all the rules in play together."""

    address: CaseAddress
    outcome: Outcome
    is_reviewed: bool  # no run lacks a verdict under any of them
    is_sampled: bool  # some verdict was given in the random order


def estimate(workspace: Workspace, only: Sequence[Rule] = ()) -> Estimate:
    in_play = RulesInPlay(workspace, only)
    cases = _in_random_order(workspace, in_play)
    unhunted = [case for case in cases if workspace.cases[case.address][1].hunted is None]
    return replace(_estimate_over(workspace, in_play, unhunted), hunted=len(cases) - len(unhunted))


def _estimate_over(workspace: Workspace, in_play: RulesInPlay, order: list[_Case]) -> Estimate:
    sample = [case.outcome for case in _sample(order)]
    if not sample:
        return Estimate(len(order), sample_stops_at=_gap_in_sample(order))
    alone = kept_share([Stratum(len(order), len(sample), sample.count("kept"), guess=0)])
    from_sample = Estimate(len(order), len(sample), sample.count("open"), kept=alone, sample_alone=alone)
    if len(sample) == len(order):
        return from_sample
    for by in _MACHINES_BY_PREFERENCE:
        # Cases that the judge learned from stay in. They were picked for their verdicts, so dropping them would
        # skew the sample, and the judge was not shown a case's own verdict when it judged that case.
        suggested = [_suggested(workspace, in_play, case.address, by) for case in order]
        if set(suggested) != {"open"}:
            kept = kept_share(_strata(suggested, sample, alone.value))
            return replace(from_sample, by=by, kept=kept, machine_alone=suggested.count("kept") / len(order))
    return from_sample


def _in_random_order(workspace: Workspace, in_play: RulesInPlay) -> list[_Case]:
    cases = []
    for address in sorted(workspace.cases, key=shuffled):
        said = _verdicts(workspace, in_play, address, "people")
        if said and outcome_of(said) != "na":
            cases.append(_Case(address, outcome_of(said), None not in said, _is_sampled(workspace, in_play, address)))
    return cases


def _verdicts(workspace: Workspace, in_play: RulesInPlay, address: CaseAddress, by: Source) -> Verdicts:
    """Each that some run of the case has under some rule, once."""
    by_rule = in_play.verdicts(workspace.totals.of_case(address, by), by)
    return tuple(set(chain.from_iterable(by_rule.values())))


def _suggested(workspace: Workspace, in_play: RulesInPlay, address: CaseAddress, by: Machine) -> Outcome:
    outcome = outcome_of(_verdicts(workspace, in_play, address, by))
    return "open" if outcome == "na" else outcome


def _is_sampled(workspace: Workspace, in_play: RulesInPlay, address: CaseAddress) -> bool:
    runs = workspace.totals.of_case(address).runs
    by_rule = workspace.standings(address, only=runs)
    judged = [by_rule[rule_id] for rule_id in in_play.covering(address) if rule_id in by_rule]
    standings = (by_run[run.id] for by_run in judged for run in runs if run.id in by_run)
    return any(event.sampled for standing in standings for event in standing.opinions.values())


def _strata(suggested: list[Outcome], sample: list[Outcome], kept_in_sample: float) -> list[Stratum]:
    """Groups the cases by what the machine suggests. `sample` is what people found of the first few."""
    guesses: dict[Outcome, float] = {"kept": 1.0, "broken": 0.0, "open": kept_in_sample}
    strata = []
    for outcome, guess in guesses.items():
        sampled = [people for people, machine in zip(sample, suggested, strict=False) if machine == outcome]
        strata.append(Stratum(suggested.count(outcome), len(sampled), sampled.count("kept"), guess))
    return strata


def _sample(order: list[_Case]) -> list[_Case]:
    """The start of the random order, as far as people followed it. It is random whoever reviewed those cases first.

    An unsure or disputed case stays in, or the sample would hold only the cases that are easy to judge.
    """
    reviewed = list(takewhile(lambda case: case.is_reviewed, order))
    if len(reviewed) < len(order):
        # Past the last sampled verdict, cases were reviewed because they looked risky.
        while reviewed and not reviewed[-1].is_sampled:
            reviewed.pop()
    return reviewed


def _gap_in_sample(order: list[_Case]) -> CaseAddress | None:
    if not any(case.is_sampled for case in order):
        return None
    return next(case.address for case in order if not case.is_reviewed)
