"""Can we ship? The gate decides. This tells a rule that is broken from one that is not known to be kept."""

from dataclasses import dataclass
from typing import Literal

from reviewer.analysis.gate_result import Gate, InOtherCases, RuleGate, TooManyBroken
from reviewer.model.totals.results import Suspects
from reviewer.model.totals.tally import Tally
from reviewer.presentation.report.evidence_gaps import Gap
from reviewer.workspace.workspace import Workspace

Word = Literal["yes", "no", "not yet", "only these rules"]


@dataclass(frozen=True)
class ShipAnswer:
    word: Word
    broken: list[str]  # the rules that are broken more often than the gate allows
    tolerated: list[str]  # broken, but within their thresholds
    suspected: list[str]  # neither, but a machine finds them broken in runs that nobody has reviewed
    found_by_people: list[str]  # the rules that a person found broken, whatever the report goes by
    rules_left_out: int


def ship_answer(workspace: Workspace, gate: Gate, gaps: list[Gap], suspects: Suspects) -> ShipAnswer:
    broken, tolerated, suspected, found_by_people = [], [], [], []
    for rule in gate.rules:
        rule_id = rule.result.rule.id
        by_people = workspace.totals.of_rule(rule.result.rule).tally
        if by_people.broken:
            found_by_people.append(rule_id)
        if _fails_for_a_break(rule, by_people):
            broken.append(rule_id)
        elif rule.result.tally.broken or by_people.broken:
            tolerated.append(rule_id)
        elif suspects.in_rule(rule_id):
            suspected.append(rule_id)
    left_out = len(workspace.rules) - len(gate.rules)
    word = _word(bool(broken), gate.passed and not gaps, left_out)
    return ShipAnswer(word, broken, tolerated, suspected, found_by_people, left_out)


def _word(is_broken: bool, is_all_clear: bool, rules_left_out: int) -> Word:
    if is_broken:
        return "no"
    if not is_all_clear:
        return "not yet"
    return "only these rules" if rules_left_out else "yes"


def _fails_for_a_break(rule: RuleGate, by_people: Tally) -> bool:
    in_other_cases = [each.reason for each in rule.reasons if isinstance(each, InOtherCases)]
    in_own_cases = [reason for case in rule.cases for reason in case.reasons]
    if any(isinstance(reason, TooManyBroken) for reason in (*in_other_cases, *in_own_cases)):
        return True
    # A dispute in another rule's case fails the gate too, but it is no break until it is settled.
    elsewhere = rule.result.broken_elsewhere if "broken elsewhere" in rule.reasons else {}
    return any("broken" in by_people.by_case.get(address, ()) for address in elsewhere)
