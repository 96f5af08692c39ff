"""Mistakes in a check on tool calls."""

from collections.abc import Iterator
from typing import Any

from reviewer.model.check import CALL_OPERATORS, Check, tool_names
from reviewer.model.checking.call_checks import CALL_PATHS
from reviewer.model.checking.values import steps
from reviewer.suites.validation.declarations import Declarations
from reviewer.suites.validation.mistake import Mistake, at, quoted, suggestion

_NOTHING_TO_TEST = (
    'This check can never fail: it asks nothing of the calls. Add "after", or a path with a test, such as '
    '"path: arguments.amount, lte: 100".'
)


def call_mistakes(check: Check, declared: Declarations) -> Iterator[Mistake]:
    if declared.tools:  # an agent in the user's own code has tools that the suite need not declare
        yield from _tool_name_mistakes(check, declared)
    for name, value in (check.with_ or {}).items():
        yield from _argument_mistakes(check, declared, (name,), value)
    if check.each_call is not None:
        yield from _each_call_mistakes(check, declared)
    elif check.path is not None and len(check.operators) == 1:
        message = f'"{next(iter(check.operators))}" looks at tool calls, not at a path. Remove "path".'
        yield Mistake(("path",), message)


def _tool_name_mistakes(check: Check, declared: Declarations) -> Iterator[Mistake]:
    for key in (*CALL_OPERATORS, "after"):
        for name in tool_names(getattr(check, key) or []):
            yield from at((key,), None if name == "*" else declared.tool_fault(name))


def _argument_mistakes(check: Check, declared: Declarations, way: tuple[str, ...], value: Any) -> Iterator[Mistake]:
    if isinstance(value, dict) and value:
        for name, inner in value.items():
            yield from _argument_mistakes(check, declared, (*way, name), inner)
    else:
        yield from at(("with", *way), declared.argument_fault(check.tools, way))


def _each_call_mistakes(check: Check, declared: Declarations) -> Iterator[Mistake]:
    if check.path is not None:
        yield from at(("path",), _call_path_fault(check, check.path, declared))
    elif check.value_operators:
        yield Mistake(("path",), 'This check has no "path". Say what it looks at, such as "path: arguments.amount".')
    elif check.after is None:
        yield Mistake((), _NOTHING_TO_TEST)


def _call_path_fault(check: Check, path: str, declared: Declarations) -> str | None:
    first, *rest = steps(path)
    if first not in CALL_PATHS:
        return f"{quoted(path)} is not part of a tool call. {suggestion(first, CALL_PATHS)}"
    if rest and first in ("said", "human"):
        return f"{quoted(path)} is not part of a tool call: {first} is text. Write {quoted(first)}."
    if not check.value_operators:
        return f'Nothing is asked of {quoted(path)}. Add a test, such as "lte: 100" or "has: yes".'
    return declared.argument_fault(check.tools, rest) if first == "arguments" else None
