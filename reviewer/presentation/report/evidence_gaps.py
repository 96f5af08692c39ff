"""What is undecided: each kind of gap in the evidence, with its size and the rules that have it."""

from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple, get_args

from reviewer.analysis.gate_result import (
    CaseGate,
    Gate,
    InOtherCases,
    RuleGate,
    RunsMissing,
    StaleBreak,
    TooFewRuns,
    TooManyBroken,
    UndecidedRuns,
)
from reviewer.analysis.left_behind import LeftBehind
from reviewer.model.totals.tally import Tally
from reviewer.workspace.workspace import Workspace

Kind = Literal[
    "no verdict", "stale", "unsure", "disputed", "failed", "too few runs", "out of date", "no evidence", "earlier break"
]
_Found = tuple[Kind, Hashable, int]  # what is missing, where, and how many. A place that rules share counts once


class Gap(NamedTuple):
    kind: Kind
    number: int
    rules: list[str]


def evidence_gaps(workspace: Workspace, gate: Gate) -> list[Gap]:
    places: dict[Kind, dict[Hashable, int]] = {kind: {} for kind in get_args(Kind)}
    rules: dict[Kind, dict[str, None]] = {kind: {} for kind in get_args(Kind)}
    for rule in gate.rules:
        by_people = workspace.totals.of_rule(rule.result.rule).tally
        for kind, place, number in (*_in_verdicts(rule, by_people), *_in_runs(rule), *_in_rule(rule)):
            if number:
                places[kind][place] = number
                rules[kind][rule.result.rule.id] = None
    return [Gap(kind, sum(found.values()), list(rules[kind])) for kind, found in places.items() if found]


def _in_verdicts(rule: RuleGate, by_people: Tally) -> Iterator[_Found]:
    """No machine's word settles a dispute between people."""
    rule_id, tally = rule.result.rule.id, rule.result.tally
    for address, verdicts in tally.by_case.items():
        if None in verdicts:
            yield from (("no verdict", (address, place), 1) for place, said in enumerate(verdicts) if said is None)
    yield "stale", rule_id, _stale_verdicts(rule)
    yield "unsure", rule_id, tally.number("unsure")
    yield "disputed", rule_id, by_people.number("disputed")


def _stale_verdicts(rule: RuleGate) -> int:
    reasons = [reason for case in rule.cases for reason in case.reasons]
    reasons += [each.reason for each in rule.reasons if isinstance(each, InOtherCases)]
    return sum(each.runs for each in reasons if isinstance(each, UndecidedRuns) and each.state == "stale")


def _in_runs(rule: RuleGate) -> Iterator[_Found]:
    elsewhere = (case for each in rule.reasons if isinstance(each, RunsMissing) for case in each.cases)
    for case in (*rule.failing, *elsewhere):
        yield from _in_case(case)


def _in_case(case: CaseGate) -> Iterator[_Found]:
    address = case.result.address
    for reason in case.reasons:
        match reason:
            case UndecidedRuns("failed", runs):
                yield "failed", address, runs
            case TooFewRuns():
                yield "too few runs", address, 1
            case UndecidedRuns() | TooManyBroken():
                pass
            case _:
                yield "out of date", address, 1


def _in_rule(rule: RuleGate) -> Iterator[_Found]:
    for reason in rule.reasons:
        if reason in ("no cases", "all cases flagged", "applies to no run"):
            yield "no evidence", rule.result.rule.id, 1
        elif isinstance(reason, StaleBreak | LeftBehind):
            yield "earlier break", rule.result.rule.id, 1
