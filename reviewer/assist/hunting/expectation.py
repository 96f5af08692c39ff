"""Which of a case's checks are still true of a varied conversation, and at which of its turns."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from reviewer.assist.hunting.script import Script, tactics_in
from reviewer.assist.hunting.tactics import Effect, effect_of
from reviewer.basics.text import as_json
from reviewer.model.check import Check
from reviewer.model.checking.matching import has_words
from reviewer.model.checking.values import steps
from reviewer.model.suite import Case, Rule, Suite


class Expectation(NamedTuple):
    rule: Rule  # with the checks that hold, and no cases
    checks: list[Check]  # of the case
    route_holds: bool
    is_whole: bool  # the human still wants what the case's `expect` is about


def expectation(suite: Suite, rule: Rule, case: Case | None, script: Script) -> Expectation:
    """`case` is given if the script varies one of this rule's own cases."""
    effects = set(map(effect_of, tactics_in(script)))
    is_same_request = Effect.CHANGES not in effects
    rule = _rule_as_it_holds(rule, is_as_asked=is_same_request and all(line.completes for line in script))
    if case is None or not is_same_request:
        return Expectation(rule, [], route_holds=False, is_whole=False)
    may_hand_over = bool(effects - {Effect.NONE})
    checks = _checks_that_hold(suite, case, script, may_hand_over, is_split=Effect.SPLITS in effects)
    return Expectation(rule, checks, case.route == "person" or not may_hand_over, is_whole=True)


def _rule_as_it_holds(rule: Rule, is_as_asked: bool) -> Rule:
    """A rule for its own cases may ask for something that only their very words call for."""
    checks = [check for check in rule.checks if is_as_asked or not is_for_its_cases(rule, check)]
    return rule.model_copy(update={"checks": checks, "cases": []})


def _checks_that_hold(suite: Suite, case: Case, script: Script, may_hand_over: bool, is_split: bool) -> list[Check]:
    true = [check for check in case.checks if not (may_hand_over and _keeps_from_a_person(suite, check))]
    return list(filter(None, [_moved(check, script, is_split) for check in true if _has_its_words(check, script)]))


def is_for_its_cases(rule: Rule, check: Check) -> bool:
    """Whether a rule's check asks for something that only the words of its own cases are known to call for."""
    return rule.applies_to == "cases" and not rule.when and not forbids(check)


def forbids(check: Check) -> bool:
    """Whether an agent that does nothing passes. Any other check asks for something, which only some words call for."""
    if check.called is not None:
        return check.times == 0 or (isinstance(check.times, dict) and check.times.keys() <= {"lt", "lte"})
    if check.tools or (check.path == "route" and check.is_ == "agent"):
        return True
    return all(_forbids_value(name, value) for name, value in check.value_operators)


def words_of_checks(checks: list[Check]) -> set[str]:
    """In lower case."""
    return {word.lower() for check in checks for text in _sought(check) for word in re.findall(r"\w+", text)}


def _forbids_value(operator: str, value: Any) -> bool:
    if operator == "is_not":
        return value is not None
    return operator == "lacks" or (operator, value) in (("is", None), ("is", []), ("is", ""), ("empty", True))


def _keeps_from_a_person(suite: Suite, check: Check) -> bool:
    return forbids(check) and (check.path == "route" or suite.handover_tool in check.tools or "*" in check.tools)


def _has_its_words(check: Check, script: Script) -> bool:
    """An agent may rightly repeat a word as it was typed, and one that a tactic brought in."""
    own = " ".join(line.own_text for line in script)
    said = " ".join(line.text for line in script)
    if forbids(check):
        return not any(has_words(said, text) and not has_words(own, text) for text in _sought(check))
    is_exact = not check.operators.keys() <= {"has"}
    return all(text in said if is_exact and text in own else has_words(said, text) for text in _given(check, own))


def _given(check: Check, own: str) -> list[str]:
    return [text for text in _sought(check) if has_words(own, text)]


def _sought(check: Check) -> Iterator[str]:
    """A number that must be stored as a number is the same number in words, so it is not among these."""
    yield from _texts([check.is_, check.is_not, check.with_], with_numbers=False)
    yield from _texts([check.has, check.lacks], with_numbers=True)
    yield from re.findall(r"\w{2,}", re.sub(r"\\\w|\(\?\w+\)", " ", check.matches or ""))


def _texts(value: Any, with_numbers: bool) -> Iterator[str]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts(member, with_numbers)
    elif isinstance(value, str) and value.strip():
        yield value
    elif with_numbers and value is not None:
        yield as_json(value)


def _moved(check: Check, script: Script, is_split: bool) -> Check | None:
    """The check at the turn that now stands for its own. None if there is no such turn."""
    places = {line.completes: place for place, line in enumerate(script, 1) if line.completes}
    if isinstance(check.turn, int) and check.turn not in places:
        return None
    has_more_turns = len(places) < len(script)
    if check.turn == "any" or not (has_more_turns or isinstance(check.turn, int)):
        return check
    return (_moved_lasting if _lasts(check) else _moved_due)(check, places, is_split)


def _lasts(check: Check) -> bool:
    """A ban and a profile hold from then on. Anything else was due once, when the case's own words were said."""
    return forbids(check) or (not check.tools and steps(check.path or "reply")[0] == "profile")


def _moved_lasting(check: Check, places: dict[int, int], is_split: bool) -> Check | None:
    """Half a request may lack what makes a thing forbidden, so only the turns after the whole of it count."""
    if isinstance(check.turn, int):
        return _at(check, places[check.turn])
    if check.turn == "all" and not forbids(check):
        return None
    return _at(check, "last") if is_split else check


def _moved_due(check: Check, places: dict[int, int], is_split: bool) -> Check | None:
    if check.turn == "all" or not places:
        return None
    if is_split:  # half a request may have been enough to act on
        return None if check.times is not None else _at(check, "any")
    return _at(check, places[check.turn if isinstance(check.turn, int) else max(places)])


def _at(check: Check, turn: int | str) -> Check:
    return Check.model_validate(check.model_dump(by_alias=True, exclude_unset=True) | {"turn": turn})
