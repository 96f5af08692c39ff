"""All that people and machines said of one run under one rule, with each word kept beside whoever said it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reviewer.basics.credentials import keys_in, without_keys
from reviewer.formats.key_removal import run_without_keys, without_echoes
from reviewer.model.run import Run
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.standing import Standing
from reviewer.model.transcript import said_in_turn
from reviewer.model.verdict import Event, Source, Suggestion
from reviewer.workspace.workspace import Workspace


class Remark(NamedTuple):
    """Something that a person said of a run."""

    kind: Literal["verdict", "overruled", "stale", "settlement", "comment"]
    event: Event


class Fault(NamedTuple):
    """Where and why someone finds that a run breaks a rule."""

    run: RunSummary
    rule: Rule
    by: Source
    reviewer: str  # empty for a machine
    why: str
    turn: int | None
    words: str  # from the run; empty if none were pointed at


@dataclass(frozen=True)
class Findings:
    summary: RunSummary
    run: Run
    rule: Rule
    standing: Standing
    suggestions: list[Suggestion]
    is_excused: bool  # the rule's `when` leaves the run out, and no person has said otherwise

    @property
    def looks_broken(self) -> bool:
        """To a machine, while no person has decided."""
        is_open = self.standing.verdict in (None, "unsure")
        return is_open and any(suggestion.verdict == "broken" for suggestion in self.suggestions)

    def remarks(self) -> Iterator[Remark]:
        standing = self.standing
        for event in standing.opinions.values():
            yield Remark("overruled" if _is_overruled(event, standing.settlement) else "verdict", event)
        if standing.settlement:
            yield Remark("settlement", standing.settlement)
        for reviewer, event in standing.comments.items():
            if reviewer not in standing.opinions:
                yield Remark("comment", event)
        for reviewer, event in standing.stale_verdicts.items():
            if reviewer not in standing.opinions:
                yield Remark("stale", event)

    def faults(self) -> Iterator[Fault]:
        """None where people have cleared the run, whatever a machine says."""
        if self.standing.verdict in ("kept", "na"):
            return
        for kind, event in self.remarks():
            if kind in ("verdict", "settlement") and event.verdict == "broken":
                turn = self._in_run(event.turn)
                yield Fault(self.summary, self.rule, "people", event.reviewer, event.comment, turn, self._said(turn))
        for each in self.suggestions:
            if each.verdict == "broken":
                yield Fault(self.summary, self.rule, each.by, "", each.why, self._in_run(each.turn), each.quote)

    def _in_run(self, turn: int | None) -> int | None:
        """A judge or an imported file may name a turn that the run does not have."""
        turns = self.run.turns
        answered = turns[-1].message + 1 if turns else 0
        goes_on = any(message.get("role") == "assistant" for message in self.run.messages[answered:])
        last = len(turns) + 1 if goes_on else len(turns)
        return turn if turn and 1 <= turn <= last else None

    def _said(self, turn: int | None) -> str:
        return said_in_turn(self.run, turn) if turn and turn <= len(self.run.turns) else ""


def findings(workspace: Workspace, summary: RunSummary, rule: Rule) -> Findings:
    run, standing = workspace.run(summary.id), workspace.standing(summary, rule.id)
    suggestions = workspace.suggestions.on(summary, rule.id)
    if run.error or run.score:  # a suggestion may repeat either, and either may repeat a key
        keys = [*keys_in(run.details), *keys_in(workspace.agent(run.agent).parameters)]
        suggestions = [_without_keys(suggestion, keys) for suggestion in suggestions]
    is_left_out = workspace.covers(rule, summary) and not workspace.suggestions.applies(summary, rule.id)
    return Findings(summary, run, rule, standing, suggestions, is_left_out and standing.verdict is None)


def run_to_show(workspace: Workspace, summary: RunSummary) -> Run:
    return run_without_keys(workspace.run(summary.id), keys_in(workspace.agent(summary.agent).parameters))


def _without_keys(suggestion: Suggestion, keys: list[str]) -> Suggestion:
    return suggestion.model_copy(update={"why": without_keys(without_echoes(suggestion.why, keys))})


def _is_overruled(verdict: Event, settlement: Event | None) -> bool:
    return settlement is not None and verdict.id in settlement.targets and verdict.verdict != settlement.verdict
