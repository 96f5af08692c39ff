"""How far people agree with each other, and how far each machine agrees with them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from reviewer.analysis import statistics
from reviewer.analysis.statistics import Figure
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import MACHINES, Judgement, Machine, RunVerdict
from reviewer.workspace.contents import Contents
from reviewer.workspace.suggestions import Suggestions
from reviewer.workspace.workspace import Workspace

_DECIDED = ("kept", "broken")
_RunsByCase = dict[CaseAddress, list[RunSummary]]


class _Answers(NamedTuple):
    """What each side said of one run."""

    people: RunVerdict | None
    machine: RunVerdict | None


class _Tally(NamedTuple):
    hits: int
    runs: int


@dataclass(frozen=True)
class People:
    reviewers: int
    runs: int  # those with verdicts from two people or more
    cases: int
    disputed: int  # runs whose dispute is not settled
    alpha: Figure | None


@dataclass(frozen=True)
class Score:
    """One machine against people's verdicts."""

    by: Machine
    cases: int
    kept: int  # runs, as people found them
    broken: int
    caught: int  # broken runs that the machine found broken
    flagged: int  # kept runs that it found broken
    unanswered: int  # runs that people decided and the machine did not
    learned_from: int  # cases left out because their verdicts were the judge's examples
    agreement: Figure | None
    kappa: Figure | None
    catches: Figure | None
    flags: Figure | None

    @property
    def runs(self) -> int:
        return self.kept + self.broken

    @property
    def agreeing(self) -> int:
        return self.caught + self.kept - self.flagged


@dataclass(frozen=True)
class Agreement:
    people: People
    machines: list[Score]
    judge_models: list[str]  # every model that the judge's suggestions came from


def agreement(workspace: Workspace, cases: Sequence[CaseAddress] | None = None) -> Agreement:
    """Over the runs of every agent version, unless the workspace pins some."""
    runs = _runs_by_case(workspace, workspace.cases if cases is None else cases)
    judgements = _judgements(workspace.suggestions, runs)
    reviewed = {address: _reviewed(workspace, of_case) for address, of_case in runs.items()}
    return Agreement(
        people=_people(workspace, reviewed),
        machines=list(_scores(workspace, reviewed, judgements)),
        judge_models=sorted({judgement.model for judgement in judgements}),
    )


def _runs_by_case(workspace: Workspace, addresses: Iterable[CaseAddress]) -> _RunsByCase:
    pinned = workspace.pinned
    return {
        address: [run for run in workspace.runs_of(address) if pinned is None or run.agent in pinned]
        for address in addresses
        if workspace.flag(address) is None
    }


def _judgements(suggestions: Suggestions, runs: _RunsByCase) -> list[Judgement]:
    judgements = map(suggestions.judgement, chain.from_iterable(runs.values()))
    return [judgement for judgement in judgements if judgement]


def _reviewed(contents: Contents, runs: list[RunSummary]) -> list[RunSummary]:
    """Leaves out a run whose verdict was carried from another, since a copy is no second opinion."""
    standings = ((run, contents.standing(run)) for run in runs)
    return [run for run, standing in standings if standing.verdict and not standing.carried]


def _people(contents: Contents, reviewed: _RunsByCase) -> People:
    reviewers: set[str] = set()
    disputed = 0
    cases = []  # for each case, the verdicts on each run that two people or more have judged
    for runs in reviewed.values():
        shared_runs = []
        for standing in map(contents.standing, runs):
            verdicts = {who: event.verdict for who, event in standing.opinions.items() if event.via != "carried"}
            reviewers.update(verdicts)
            if standing.verdict == "disputed":
                disputed += 1
            if len(verdicts) > 1:
                shared_runs.append(verdicts.values())
        if shared_runs:
            cases.append(shared_runs)
    return People(len(reviewers), sum(map(len, cases)), len(cases), disputed, statistics.alpha(cases))


def _scores(workspace: Workspace, reviewed: _RunsByCase, judgements: list[Judgement]) -> Iterator[Score]:
    """Of each machine that has something to be scored on."""
    judges_examples = {address for judgement in judgements for address in judgement.learned_from}
    for by in MACHINES:
        score = _score(workspace, by, reviewed, judges_examples if by == "judge" else set())
        if score.cases or score.learned_from:
            yield score


def _score(workspace: Workspace, by: Machine, reviewed: _RunsByCase, examples: set[str]) -> Score:
    cases: list[list[_Answers]] = []
    unanswered = learned_from = 0
    for address, runs in reviewed.items():
        decided = [run for run in runs if workspace.standing(run).verdict in _DECIDED]
        if decided and address in examples:
            learned_from += 1
            continue
        answers = (_Answers(workspace.standing(run).verdict, workspace.suggestions.verdict(run, by)) for run in decided)
        answered = [run for run in answers if run.machine in _DECIDED]
        unanswered += len(decided) - len(answered)
        if answered:
            cases.append(answered)
    return _score_answers(by, cases, unanswered, learned_from)


def _score_answers(by: Machine, cases: list[list[_Answers]], unanswered: int, learned_from: int) -> Score:
    kept, broken = _found_broken(cases, among="kept"), _found_broken(cases, among="broken")
    agreeing = [_Tally(sum(run.people == run.machine for run in runs), len(runs)) for runs in cases]
    return Score(
        by,
        cases=len(cases),
        kept=sum(case.runs for case in kept),
        broken=sum(case.runs for case in broken),
        caught=sum(case.hits for case in broken),
        flagged=sum(case.hits for case in kept),
        unanswered=unanswered,
        learned_from=learned_from,
        agreement=statistics.rate(agreeing),
        kappa=statistics.kappa(cases),
        catches=statistics.rate(broken),
        flags=statistics.rate(kept),
    )


def _found_broken(cases: list[list[_Answers]], among: RunVerdict) -> list[_Tally]:
    """For each case: of the runs to which people gave this verdict, how many the machine found broken."""
    machine_verdicts = ([run.machine for run in runs if run.people == among] for runs in cases)
    return [_Tally(verdicts.count("broken"), len(verdicts)) for verdicts in machine_verdicts]
