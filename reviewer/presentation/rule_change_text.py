"""How a rule that applies to every run changed between two agent versions, as sentences and as JSON."""

from reviewer.analysis.rule_change import RuleChange
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.model.totals.tally import Tally
from reviewer.presentation import tally_text
from reviewer.presentation.certainty import by_luck

_DIRECTIONS = {"worse": "got worse", "better": "got better", "same": "is unchanged", "undecided": "is undecided"}


def headline(change: RuleChange) -> str:
    is_only_a_hint = not (change.shown_by or change.broke or change.fixed)
    if is_only_a_hint and change.direction in ("worse", "better"):
        return f"Rule {change.rule.id} may be {change.direction}"
    return f"Rule {change.rule.id} {_DIRECTIONS[change.direction]}"


def numbers(change: RuleChange) -> str:
    """Such as "broken in 1 of 3 runs → broken in 2 of 3 runs"."""
    return f"{_side(change.old)} → {_side(change.new)}"


def evidence(change: RuleChange) -> str:
    cases = {"broke": change.broke, "fixed": change.fixed, "where it no longer applies": change.lapsed}
    changed = ", ".join(f"{count(number, 'case')} {words}" for words, number in cases.items() if number)
    sentences = [f"{changed}."] if changed else []
    return " ".join(filter(None, [*sentences, _noise(change), _hunted(change)]))


def _hunted(change: RuleChange) -> str:
    cases = len(change.old.hunted.keys() | change.new.hunted.keys())
    return f"The ranges leave out {count(cases, 'hunted case')}, picked for breaking." if cases else ""


def _noise(change: RuleChange) -> str:
    if change.direction not in ("worse", "better"):
        return ""
    if change.shown_by == "intervals":
        return "That is unlikely to be chance: the likely ranges of the two versions do not overlap."
    why = "the likely ranges of the two versions overlap" if change.p_value is None else by_luck(change.p_value)
    return f"That {'is unlikely to be chance' if change.shown_by else 'could be chance'}: {why}."


def as_json(change: RuleChange) -> JsonObject:
    return {
        "id": change.rule.id,
        "change": change.direction,
        "beyond_noise": change.shown_by is not None,
        "p_value": change.p_value,
        "broke": change.broke,
        "fixed": change.fixed,
        "no_longer_applies": change.lapsed,
        "old": tally_text.as_json(change.old) | tally_text.rate_json(change.old),
        "new": tally_text.as_json(change.new) | tally_text.rate_json(change.new),
    }


def _side(tally: Tally) -> str:
    if not tally.applies:
        return "applies to no run"
    if tally.open == tally.applies:
        return f"{count(tally.open, 'run')} undecided"
    broken = f"broken in {tally.broken:,} of {count(tally.applies, 'run')}"
    return f"{broken} ({tally.open:,} undecided)" if tally.open else broken
