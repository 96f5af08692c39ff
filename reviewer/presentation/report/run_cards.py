"""What the report shows of each run: its turns, and what people said of it. templates/run.html lays it out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from reviewer.basics.text import one_line
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.labelled import LabelledRun
from reviewer.model.run import Run, Turn
from reviewer.model.totals.results import CaseResult
from reviewer.model.transcript import Entry, entries
from reviewer.model.verdict import Event, RunVerdict
from reviewer.presentation.profile_lines import ProfileLine, profile_before, profile_lines


class ShownTurn(NamedTuple):
    number: int
    entries: list[Entry]
    turn: Turn | None  # None for whatever was said after the last valid turn
    profile: list[ProfileLine]
    at_fault: bool


class Remark(NamedTuple):
    """Something that a person said of a run."""

    kind: Literal["verdict", "overruled", "stale", "settlement", "comment"]
    event: Event
    other_rule: str | None = None  # the rule that it was said under, if not that of the run's case


@dataclass(frozen=True)
class RunCard:
    number: int  # among the runs of its case, from 1
    verdict: RunVerdict | None  # from the source that the report goes by
    is_first_with_verdict: bool
    labelled: LabelledRun  # under the rule of its case
    under_other_rules: list[LabelledRun]

    @property
    def run(self) -> Run:
        return self.labelled.run

    @property
    def looks_at(self) -> list[str]:
        return self.labelled.rule.looks_at if self.labelled.rule else []

    @property
    def gist(self) -> str | None:
        run = self.run
        return one_line(run.turns[-1].reply, 160) if run.turns and run.status == "complete" else run.error

    @property
    def starts_open(self) -> bool:
        """The first run with each verdict, and any that people had more to say of. The rest are a click away."""
        standing = self.labelled.standing
        if self.is_first_with_verdict or self.under_other_rules or standing.settlement:
            return True
        return any(event.comment for event in (*standing.opinions.values(), *standing.comments.values()))

    def turns(self) -> Iterator[ShownTurn]:
        run = with_tool_effects(self.labelled.suite, self.run)
        for number, said in groupby(_without_system_prompt(run), key=lambda entry: entry.turn):
            turn = run.turns[number - 1] if number <= len(run.turns) else None
            profile = []
            if turn and turn.profile is not None:
                profile = profile_lines(profile_before(run.messages, run.turns, number), turn.profile)
            yield ShownTurn(number, list(said), turn, profile, number == self.labelled.turn_at_fault)

    def remarks(self) -> Iterator[Remark]:
        for labelled in (self.labelled, *self.under_other_rules):
            yield from _remarks(labelled)


class CaseRuns(NamedTuple):
    cards: list[RunCard]
    failure_reasons: list[str]  # of the failed runs, which get no card


def case_runs(result: CaseResult, labelled: list[LabelledRun]) -> CaseRuns:
    """`labelled` has each run under its own rule, and then under any other that it was judged under."""
    by_run: dict[str, list[LabelledRun]] = {}
    for item in labelled:
        by_run.setdefault(item.run.id, []).append(item)
    cards = []
    for place, (run, verdict) in enumerate(zip(result.runs, result.verdicts, strict=True)):
        own, *others = by_run[run.id]
        cards.append(RunCard(place + 1, verdict, result.verdicts.index(verdict) == place, own, others))
    reasons = dict.fromkeys(by_run[run.id][0].run.error or "" for run in result.failed)
    return CaseRuns(cards, list(reasons))


def _without_system_prompt(run: Run) -> list[Entry]:
    """It is the same in every run, and may not be meant for the report's readers."""
    said = list(entries(run.messages, run.turns))
    return said[1:] if said and said[0].speaker == "system" else said


def _remarks(labelled: LabelledRun) -> Iterator[Remark]:
    standing, settlement = labelled.standing, labelled.standing.settlement
    other_rule = None if labelled.under_own_rule else labelled.rule_id
    for event in standing.opinions.values():
        yield Remark("overruled" if _is_overruled(event, settlement) else "verdict", event, other_rule)
    if settlement:
        yield Remark("settlement", settlement, other_rule)
    for reviewer, event in standing.comments.items():
        if reviewer not in standing.opinions:
            yield Remark("comment", event)
    for event in _stale_verdicts(labelled):
        yield Remark("stale", event, other_rule)


def _is_overruled(verdict: Event, settlement: Event | None) -> bool:
    return settlement is not None and verdict.id in settlement.targets and verdict.verdict != settlement.verdict


def _stale_verdicts(labelled: LabelledRun) -> list[Event]:
    """The last of each person who has given no verdict since the rewording."""
    last = {event.reviewer: event for event in labelled.history if event.verdict and event.wording != labelled.wording}
    return [event for reviewer, event in last.items() if reviewer not in labelled.standing.opinions]
