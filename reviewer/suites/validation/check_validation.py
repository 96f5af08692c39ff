"""Mistakes in one check.

An operator is declared on `Check` in model/suite.py, and the type of its field there is enforced as the file is read.
It needs an entry in the two tables below only if some values of that type make no sense.
"""

from collections.abc import Callable, Iterator
from typing import Any

from reviewer.basics.text import count
from reviewer.model.check import BOUNDS, CALL_OPERATORS, OPERATORS, Check
from reviewer.suites.validation.call_validation import call_mistakes
from reviewer.suites.validation.declarations import Declarations
from reviewer.suites.validation.foregone_checks import foregone_fault
from reviewer.suites.validation.mistake import Mistake, at
from reviewer.suites.validation.pattern_validation import check_pattern_fault

# By operator, a function that is given the value and says what is wrong with it, if anything.
_VALUE_FAULTS: dict[str, Callable[[Any], str | None]] = {"matches": check_pattern_fault}
# The operators that would test nothing with null, an empty text or an empty list.
_NEVER_EMPTY = {"has", "lacks", "matches", *CALL_OPERATORS}
# The keys that say more about an operator, and mean nothing without one of these.
_GOES_WITH = {"with": CALL_OPERATORS, "times": ("called",), "after": ("each_call",)}


def check_mistakes(check: Check, declared: Declarations, turns: int | None = None) -> Iterator[Mistake]:
    """`turns` is how many turns the conversation has, where that is known."""
    mistakes = list(_writing_mistakes(check, declared, turns))
    yield from mistakes
    if not mistakes and (declared.is_thorough or turns is None or check.tools):
        yield from at((), foregone_fault(check))


def _writing_mistakes(check: Check, declared: Declarations, turns: int | None) -> Iterator[Mistake]:
    yield from _operator_mistakes(check)
    if not check.model_fields_set.isdisjoint({"with_", "times", "after"}):
        yield from _companion_mistakes(check)
    if turns and isinstance(check.turn, int) and check.turn > turns:
        yield Mistake(("turn",), f"There is no turn {check.turn}: the case has {count(turns, 'turn')}, counted from 1.")
    if check.tools:
        yield from call_mistakes(check, declared)
    elif check.operators.keys().isdisjoint(CALL_OPERATORS):
        yield from _path_mistakes(check, declared)
    yield from _value_mistakes(check)


def _operator_mistakes(check: Check) -> Iterator[Mistake]:
    operators = list(check.operators)
    tests = {"bounds" if name in BOUNDS else name for name in operators}
    if check.value_operators:
        tests.discard("each_call")  # it says which calls the other operator tests
    if not operators:
        yield Mistake((), f"This check tests nothing. Add one of: {', '.join(OPERATORS)}.")
    elif len(tests) > 1:
        yield Mistake((), f"This check has {' and '.join(operators)}. Give each operator a check of its own.")


def _companion_mistakes(check: Check) -> Iterator[Mistake]:
    for key, value in check.model_dump(by_alias=True, include={"with_", "times", "after"}, exclude_unset=True).items():
        if check.operators.keys().isdisjoint(_GOES_WITH[key]):
            needed = " or ".join(f'"{name}"' for name in _GOES_WITH[key])
            yield Mistake((key,), f'"{key}" goes with {needed}, and does nothing here.')
        elif _is_empty(value) or value == {}:
            yield Mistake((key,), f'"{key}" is empty. Give it a value, or remove it.')


def _path_mistakes(check: Check, declared: Declarations) -> Iterator[Mistake]:
    if check.path is not None:
        yield from at(("path",), declared.path_fault(check.path))
    elif check.operators:
        yield Mistake(("path",), 'This check has no "path". Say what it looks at, such as "path: reply".')


def _value_mistakes(check: Check) -> Iterator[Mistake]:
    for name, value in check.operators.items():
        if name in _VALUE_FAULTS and value is not None:
            yield from at((name,), _VALUE_FAULTS[name](value))
    for name, value in check.operators.items():
        if name in _NEVER_EMPTY and _is_empty(value):
            yield Mistake((name,), f'"{name}" is empty, so the check tests nothing. Give it a value, or use "empty".')


def _is_empty(value: object) -> bool:
    if isinstance(value, list):
        return not value or "" in value
    return value is None or value == ""
