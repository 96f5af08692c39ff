"""What stands beside a figure that leaves hunted cases out, and what is said of finds that wait."""

from collections.abc import Iterable

from reviewer.basics.records import JsonObject
from reviewer.basics.text import count, listed
from reviewer.model.suite import Rule
from reviewer.model.totals.results import RuleResult
from reviewer.model.totals.tally import Tally


def left_out(cases: int) -> str:
    return f"That leaves out {count(cases, 'hunted case')}, picked for breaking." if cases else ""


def beside_bound(result: RuleResult) -> str:
    hunted = result.hunted
    if not hunted.total():
        return ""
    cases = f"How well it is tested leaves out {count(hunted.total(), 'hunted case')}, picked for breaking"
    return f"{cases}: {_outcomes(hunted['broken'], hunted['kept'], hunted['open'])}."


def beside_rate(tally: Tally) -> str:
    runs = tally.hunted_runs
    applying = runs.total() - runs["na"]
    if not applying or not tally.is_complete:
        return ""
    outcomes = _outcomes(runs["broken"], runs["kept"], applying - runs["broken"] - runs["kept"])
    return f"The rate leaves out {count(applying, 'run')} of hunted cases, picked for breaking: {outcomes}."


def _outcomes(broken: int, kept: int, undecided: int) -> str:
    numbers = {"broken": broken, "kept": kept, "undecided": undecided}
    return ", ".join(f"{number:,} {word}" for word, number in numbers.items() if number)


def as_json(result: RuleResult) -> JsonObject:
    cases, runs = result.hunted, result.tally.hunted_runs
    return {
        "cases": cases.total(),
        "kept": cases["kept"],
        "broken": cases["broken"],
        "runs": runs.total() - runs["na"],
        "broken_runs": runs["broken"],
    }


def finds_waiting(rules: Iterable[Rule]) -> list[str]:
    """The id of each one's rule. `rules` are the suite's own, which have their drafts."""
    return [rule.id for rule in rules for case in rule.draft_cases if case.hunted]


def waiting(rules: Iterable[Rule]) -> str:
    finds = finds_waiting(rules)
    if not finds:
        return ""
    rule_ids = list(dict.fromkeys(finds))
    which = f"{'rule' if len(rule_ids) == 1 else 'rules'} {listed(rule_ids, 5)}"
    return (
        f"A hunt found {count(len(finds), 'way')} to break {which}. "
        "A find is a draft, and counts for nothing until it is accepted: press D in the app."
    )
