"""A test for each operator. It takes the value and what the check wants, and says what is wrong, if anything."""

import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from reviewer.basics.text import as_json, one_line
from reviewer.model.check import Check
from reviewer.model.checking.matching import has_pattern, has_words
from reviewer.model.checking.values import alike, is_empty, same

TEXT_OPERATORS = frozenset({"has", "lacks", "matches"})  # these get a tool's result as text, and the others as JSON
_BOUNDS = {
    "lt": (operator.lt, "less than"),
    "lte": (operator.le, "at most"),
    "gt": (operator.gt, "more than"),
    "gte": (operator.ge, "at least"),
}


def first_fault(check: Check, value: Any) -> str | None:
    for name, wanted in check.value_operators:
        fault = OPERATOR_TESTS[name](value, wanted)
        if fault:
            return fault
    return None


def fails_by_form(check: Check, value: Any) -> bool:
    """For a value that fails: whether that may be only because it is text and not a number, or the other way round."""
    if check.operators.keys().isdisjoint(_BOUNDS):
        return "is" in check.operators and alike(value, check.is_)
    return isinstance(value, str)


def bounds_in_words(bounds: Mapping[Any, float]) -> str:
    return " and ".join(f"{_BOUNDS[name][1]} {bound}" for name, bound in bounds.items())


def _is(value: Any, wanted: Any) -> str | None:
    return None if same(value, wanted) else f"is {_short(value)}, expected {_short(wanted)}"


def _is_not(value: Any, unwanted: Any) -> str | None:
    return f"is {_short(value)}, expected anything else" if same(value, unwanted) else None


def _empty(value: Any, wanted: bool) -> str | None:
    return None if is_empty(value) == wanted else f"is {_short(value)}, expected {'empty' if wanted else 'a value'}"


def _has(value: Any, wanted: Any) -> str | None:
    missing = [_short(item) for item in _as_list(wanted) if not _holds(value, item)]
    return f"lacks {', '.join(missing)}" if missing else None


def _lacks(value: Any, unwanted: Any) -> str | None:
    present = [_short(item) for item in _as_list(unwanted) if _holds(value, item)]
    return f"has {', '.join(present)}" if present else None


def _matches(value: Any, pattern: str) -> str | None:
    try:
        if any(has_pattern(text, pattern) for text in _texts(value)):
            return None
    except TimeoutError:
        return f"took too long to match /{one_line(pattern, 40)}/: simplify the pattern"
    return f"does not match /{one_line(pattern, 40)}/"


def _within(name: str, value: Any, bound: float) -> str | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return f"is {_short(value)}, which is not a number"
    compare, words = _BOUNDS[name]
    return None if compare(value, bound) else f"is {_short(value)}, expected {words} {bound}"


OPERATOR_TESTS: dict[str, Callable[[Any, Any], str | None]] = {
    "is": _is,
    "is_not": _is_not,
    "empty": _empty,
    "has": _has,
    "lacks": _lacks,
    "matches": _matches,
    **{name: partial(_within, name) for name in _BOUNDS},
}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _holds(value: Any, item: Any) -> bool:
    if isinstance(item, dict | list) or item is None:
        return isinstance(value, list) and any(same(member, item) for member in value)
    words = item if isinstance(item, str) else as_json(item)
    if isinstance(value, str):
        return has_words(value, words)
    return any(has_words(text, words) for text in _texts(value))


def _texts(value: Any) -> list[str]:
    """Each plain value inside this one, as text. Keys are the schema's words, not the agent's, so they stay out."""
    if isinstance(value, dict | list):
        return [text for member in (value.values() if isinstance(value, dict) else value) for text in _texts(member)]
    return [] if value is None else [value if isinstance(value, str) else as_json(value)]


def _short(value: Any) -> str:
    return one_line(as_json(value), 60)
