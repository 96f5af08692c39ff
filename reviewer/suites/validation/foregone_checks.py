"""Checks whose result is known before any run: those that can never fail, and those that can never pass."""

import re
from collections.abc import Iterator, Mapping
from math import inf
from typing import Any

from reviewer.model.check import BOUNDS, Check
from reviewer.model.checking.call_checks import is_often_enough
from reviewer.model.checking.matching import has_pattern
from reviewer.model.checking.operators import first_fault
from reviewer.model.suite import Rule
from reviewer.suites.validation.mistake import Mistake

_TEXT_PATHS = ("reply", "said", "human")
# What makes a pattern depend on the text around it: anchors, word edges, look-arounds and (*FAIL).
_LOOKS_AROUND = re.compile(r"(?<!\[)\^|\$|\\[AZzbBmMG]|\(\?<?[=!(]|\(\*")
_LEADING_FLAGS = re.compile(r"^\(\?[a-z]+\)")


def foregone_fault(check: Check) -> str | None:
    """For a check that has no other mistake."""
    if reason := _why_it_never_fails(check):
        return f"This check can never fail: {reason}"
    if reason := _why_it_never_passes(check):
        return f"This check can never pass: {reason}"
    return None


def settled_by_when(rule: Rule) -> Iterator[Mistake]:
    """Checks that pass on every run that the rule's `when` lets through."""
    for place, check in enumerate(rule.checks):
        if check.tools and any(_settles(condition, check) for condition in rule.when):
            message = 'This check can never fail: "when" leaves out every run that would fail it. Change one of them.'
            yield Mistake(("checks", place), message)


def _settles(condition: Check, check: Check) -> bool:
    if condition == check:
        return True
    if condition.called is not None:
        asks_no_more = check.model_fields_set <= {"called", "fault"} and condition.times is None
        return asks_no_more and _covers(check, condition)
    rules_out_calls = condition.not_called is not None and not condition.with_ and not condition.turn
    return rules_out_calls and check.called is None and _covers(condition, check)


def _covers(wider: Check, narrower: Check) -> bool:
    return "*" in wider.tools or set(narrower.tools) <= set(wider.tools)


def _why_it_never_fails(check: Check) -> str | None:
    if isinstance(check.times, dict) and all(_counts_that_pass(check.times)):
        return 'any number of calls passes. Give "times" a limit, such as {lte: 2}.'
    if check.path in _TEXT_PATHS:
        return _why_all_text_passes(check)
    if check.path == "route" and not check.asks_for_presence and _passes_with(check, "agent", "person"):
        return 'the route is "agent" or "person", and both pass.'
    if check.path == "confidence" and _bounds(check) and _passes_with(check, 0, 1):
        return "confidence runs from 0 to 1, and all of that passes."
    return None


def _why_all_text_passes(check: Check) -> str | None:
    if "is_not" in check.operators and not isinstance(check.is_not, str):
        return f'{check.path} is always text. Put the value in quotes, or ask for some text with "empty: false".'
    if check.matches and _matches_any_text(check.matches):
        return "the pattern matches any text, even none. Look for a stray | or a * that should be +."
    return None


def _why_it_never_passes(check: Check) -> str | None:
    if isinstance(check.times, dict) and not any(_counts_that_pass(check.times)):
        return 'no number of calls fits "times".'
    if check.after is not None and check.after == check.each_call and not check.with_ and not check.turn:
        return 'the first such call cannot come after another. Name the tool that must come first in "after".'
    return _why_no_value_fits(check, _bounds(check))


def _why_no_value_fits(check: Check, bounds: list[float]) -> str | None:
    if bounds and check.path in (*_TEXT_PATHS, "route"):
        return f'{check.path} is text, and not a number. Use "has" or "matches".'
    # If any number fits, then one between two bounds or beyond them all does.
    numbers = [-inf, inf, *((low + high) / 2 for low in bounds for high in bounds)]
    if bounds and not any(_passes_with(check, number) for number in numbers):
        return "no number lies within these bounds."
    return None


def _counts_that_pass(times: Mapping[Any, int]) -> list[bool]:
    """The answer changes only at a bound, so the numbers beside the bounds stand for all."""
    numbers = {0, *(max(bound + step, 0) for bound in times.values() for step in (-1, 0, 1))}
    return [is_often_enough(number, dict(times)) for number in numbers]


def _bounds(check: Check) -> list[float]:
    return [bound for name, bound in check.value_operators if name in BOUNDS]


def _passes_with(check: Check, *values: Any) -> bool:
    return not any(first_fault(check, value) for value in values)


def _matches_any_text(pattern: str) -> bool:
    """A pattern that matches no text at all finds that at one end of every text."""
    body = _LEADING_FLAGS.sub("", pattern)
    body = body.removeprefix("^") if body.startswith("^") else body.removesuffix("$")
    return not _LOOKS_AROUND.search(body) and has_pattern("", pattern)
