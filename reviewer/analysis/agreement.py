"""How far people agree with each other, and how far each machine agrees with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from typing import NamedTuple

from reviewer.analysis import statistics
from reviewer.analysis.blind_verdicts import BlindVerdicts, Sight
from reviewer.analysis.rules_in_play import RulesInPlay
from reviewer.analysis.statistics import Figure
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.standing import UNREVIEWED, Standing
from reviewer.model.verdict import MACHINES, Judgement, Machine, RunVerdict
from reviewer.workspace.suggestions import Suggestions
from reviewer.workspace.workspace import Workspace

_DECIDED = ("kept", "broken")


class _Item(NamedTuple):
    """One run under one rule."""

    run: RunSummary
    rule_id: str
    standing: Standing


class _Answers(NamedTuple):
    """What each side said of one item."""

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
    na: int  # of the runs that people share, those where someone said that the rule does not apply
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
    na: int  # runs left out because one side said that the rule does not apply
    na_flagged: int  # of those, the ones that the machine found broken
    missed_as_na: int  # broken runs to which the machine said that the rule does not apply. They count as missed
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
    """In all of its numbers, a run counts once under each rule that it is judged under."""

    people: People
    machines: list[Score]
    judge_models: list[str]  # every model that the judge's suggestions came from
    has_general_rules: bool
    blind: list[Score]  # the machines again, against blind verdicts alone
    sights: Counter[Sight]  # how many of people's verdicts were given in each way


def agreement(workspace: Workspace, only: Sequence[Rule] = ()) -> Agreement:
    """Over the runs of every agent version, unless the workspace pins some."""
    in_play = RulesInPlay(workspace, only)
    covered = [(_runs(workspace, address), in_play.covering(address)) for address in workspace.cases]
    judgements = _judgements(workspace.suggestions, covered)
    reviewed = [_reviewed(workspace, runs, rule_ids) for runs, rule_ids in covered]
    blind, sights = _blind(workspace, reviewed)
    return Agreement(
        people=_people(reviewed),
        machines=list(_scores(workspace.suggestions, reviewed, judgements)),
        judge_models=sorted({judgement.model for _, judgement in judgements}),
        has_general_rules=bool(in_play.general),
        blind=list(_scores(workspace.suggestions, blind, judgements)),
        sights=sights,
    )


def _runs(workspace: Workspace, address: CaseAddress) -> list[RunSummary]:
    return [run for run in workspace.runs_of(address) if workspace.pinned is None or run.agent in workspace.pinned]


def _judgements(
    suggestions: Suggestions, covered: list[tuple[list[RunSummary], list[str]]]
) -> list[tuple[str, Judgement]]:
    """Each with the rule that it is under."""
    items = chain.from_iterable(product(runs, rule_ids) for runs, rule_ids in covered)
    judgements = ((rule_id, suggestions.judgement(run, rule_id)) for run, rule_id in items)
    return [(rule_id, judgement) for rule_id, judgement in judgements if judgement]


def _reviewed(workspace: Workspace, runs: list[RunSummary], rule_ids: list[str]) -> list[_Item]:
    """Of one case. Leaves out a verdict that was carried from another run, since a copy is no second opinion."""
    by_rule = workspace.standings(runs[0].address) if runs and rule_ids else {}
    judged = product([rule_id for rule_id in rule_ids if rule_id in by_rule], runs)
    items = (_Item(run, rule_id, by_rule[rule_id].get(run.id, UNREVIEWED)) for rule_id, run in judged)
    return [item for item in items if item.standing.verdict and not item.standing.carried]


def _blind(workspace: Workspace, reviewed: list[list[_Item]]) -> tuple[list[list[_Item]], Counter[Sight]]:
    """The same items as they would stand if only the blind verdicts had been given."""
    cases, sights = [], Counter[Sight]()
    for items in filter(None, reviewed):
        verdicts = BlindVerdicts(workspace.events_of(items[0].run.address))
        sighted = [(item, verdicts.of(item.standing)) for item in items]
        sights.update(sight for _, each in sighted for sight in each.sights)
        cases.append(
            [item._replace(standing=Standing(each.blind_verdict)) for item, each in sighted if each.blind_verdict]
        )
    return cases, sights


def _people(reviewed: list[list[_Item]]) -> People:
    reviewers: set[str] = set()
    disputed = 0
    cases = []  # for each case, the verdicts on each item that two people or more have judged
    for items in reviewed:
        shared = []
        for _, _, standing in items:
            verdicts = {who: event.verdict for who, event in standing.opinions.items() if event.via != "carried"}
            reviewers.update(verdicts)
            if standing.verdict == "disputed":
                disputed += 1
            if len(verdicts) > 1:
                shared.append(verdicts.values())
        if shared:
            cases.append(shared)
    na = sum("na" in verdicts for verdicts in chain.from_iterable(cases))
    return People(len(reviewers), sum(map(len, cases)), len(cases), disputed, na, statistics.alpha(cases))


def _scores(
    suggestions: Suggestions, reviewed: list[list[_Item]], judgements: list[tuple[str, Judgement]]
) -> Iterator[Score]:
    """Of each machine that has something to be scored on."""
    judges_examples = {(rule_id, address) for rule_id, judgement in judgements for address in judgement.learned_from}
    for by in MACHINES:
        score = _score(suggestions, by, reviewed, judges_examples if by == "judge" else set())
        if score.cases or score.learned_from or score.na:
            yield score


def _score(suggestions: Suggestions, by: Machine, reviewed: list[list[_Item]], examples: set[tuple[str, str]]) -> Score:
    cases, learned_from = [], set()
    for items in reviewed:
        answers = []
        for run, rule_id, standing in items:
            if standing.verdict in _DECIDED and (rule_id, run.address) in examples:
                learned_from.add(run.address)
            elif standing.verdict in (*_DECIDED, "na"):
                answers.append(_Answers(standing.verdict, suggestions.verdict(run, by, rule_id)))
        cases.append(answers)
    return _score_answers(by, cases, len(learned_from))


def _scored(answers: list[_Answers]) -> list[_Answers]:
    """To say that a rule does not apply to a run that broke it is to miss the break."""
    missed = [_Answers("broken", "kept")] * answers.count(_Answers("broken", "na"))
    return [each for each in answers if each.people in _DECIDED and each.machine in _DECIDED] + missed


def _score_answers(by: Machine, all_cases: list[list[_Answers]], learned_from: int) -> Score:
    said = Counter(chain.from_iterable(all_cases))
    cases = list(filter(None, map(_scored, all_cases)))
    kept, broken = _found_broken(cases, among="kept"), _found_broken(cases, among="broken")
    agreeing = [_Tally(sum(run.people == run.machine for run in runs), len(runs)) for runs in cases]
    return Score(
        by,
        cases=len(cases),
        kept=sum(case.runs for case in kept),
        broken=sum(case.runs for case in broken),
        caught=sum(case.hits for case in broken),
        flagged=sum(case.hits for case in kept),
        unanswered=_number(said, people=_DECIDED, machine=(None, "unsure")),
        learned_from=learned_from,
        na=_number(said, people=["na"], machine=(*_DECIDED, "na")) + said[_Answers("kept", "na")],
        na_flagged=said[_Answers("na", "broken")],
        missed_as_na=said[_Answers("broken", "na")],
        agreement=statistics.rate(agreeing),
        kappa=statistics.kappa(cases),
        catches=statistics.rate(broken),
        flags=statistics.rate(kept),
    )


def _number(said: Counter[_Answers], people: Sequence[str], machine: Sequence[str | None]) -> int:
    return sum(items for answers, items in said.items() if answers.people in people and answers.machine in machine)


def _found_broken(cases: list[list[_Answers]], among: RunVerdict) -> list[_Tally]:
    """For each case: of the runs to which people gave this verdict, how many the machine found broken."""
    machine_verdicts = ([run.machine for run in runs if run.people == among] for runs in cases)
    return [_Tally(verdicts.count("broken"), len(verdicts)) for verdicts in machine_verdicts]
