"""Mistakes that the shape of a file does not show: in what its values mean, and in how they fit together."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from reviewer.basics.text import count
from reviewer.model.suite import OPERATORS, Case, Check, Rule, SuiteSettings
from reviewer.suites.validation.context_messages import message_mistakes
from reviewer.suites.validation.json_schema import schema_mistakes
from reviewer.suites.validation.mistake_wording import Mistake, Where, quoted, suggestion
from reviewer.suites.validation.paths import path_fault
from reviewer.suites.validation.patterns import check_pattern_fault


def settings_mistakes(settings: SuiteSettings) -> Iterator[Mistake]:
    if not settings.name.strip():
        yield ("name",), "The suite's name is empty. Give it one."
    if settings.instructions and settings.prompt_file:
        yield ("instructions",), 'The prompt_file is the whole prompt. Move "instructions" into it, or remove one.'
    if settings.system_prompt and (settings.instructions or settings.prompt_file):
        unsent = "instructions" if settings.instructions else "prompt_file"
        yield (unsent,), f'With "system_prompt: none", the agent is never sent "{unsent}". Remove one of the two.'
    if settings.profile is not None:
        yield from _under(("profile",), schema_mistakes(settings.profile))
        if settings.plain_text and settings.profile_tool is None:
            advice = 'Add "replies: json", name a "profile_tool", or remove "profile".'
            cause = next(key for key in ("replies", "prompt_file", "system_prompt") if getattr(settings, key))
            yield (cause,), f"Plain-text replies hold no profile. {advice}"
    yield from _repeated("tools", "name", [tool.name for tool in settings.tools])
    for place, tool in enumerate(settings.tools):
        yield from _under(("tools", place, "parameters"), schema_mistakes(tool.parameters))
    yield from _at("handover_tool", _tool_fault(settings.handover_tool, settings))
    yield from _at("profile_tool", _tool_fault(settings.profile_tool, settings))


class RuleChecker:
    """Without settings, whatever depends on the profile or the tools goes unchecked."""

    def __init__(self, settings: SuiteSettings | None) -> None:
        self._settings = settings
        self._path_fault: Callable[[str], str | None] = cache(partial(path_fault, settings=settings))

    def mistakes(self, rule: Rule) -> Iterator[Mistake]:
        yield from _at("id", _id_fault(rule.id))
        yield from _at("threshold", _threshold_fault(rule.threshold))
        if not rule.text.strip():
            yield ("text",), "The rule's text is empty. Say what the agent must, must not or may do."
        for place, path in enumerate(rule.looks_at):
            yield from _under(("looks_at",), _at(place, self._path_fault(path)))
        yield from _repeated("cases", "id", [case.id for case in rule.cases])
        for place, case in enumerate(rule.cases):
            yield from _under(("cases", place), self._case(case))

    def _case(self, case: Case) -> Iterator[Mistake]:
        imported = case.written_by == "imported"
        yield from _at("id", _id_fault(case.id))
        yield from _at("threshold", _threshold_fault(case.threshold))
        if not case.turns and not imported:
            yield ("turns",), 'This case has no "turns". List at least one thing that the human says.'
        for place, message in enumerate(case.context):
            yield from _under(("context", place), message_mistakes(message, imported))
        for name in case.tool_results:
            yield from _under(("tool_results",), _at(name, _tool_fault(name, self._settings)))
        for place, check in enumerate(case.checks):
            yield from _under(("checks", place), self._check(check, len(case.turns)))

    def _check(self, check: Check, turns: int) -> Iterator[Mistake]:
        operators = check.operators
        if not operators:
            yield (), f"This check tests nothing. Add one of: {', '.join(OPERATORS)}."
        elif len(operators) > 1:
            yield (), f"This check has {' and '.join(operators)}. Give each operator a check of its own."
        if turns and (check.turn or 0) > turns:
            yield ("turn",), f"There is no turn {check.turn}: the case has {count(turns, 'turn')}, counted from 1."
        if check.called is not None:
            # An agent in the user's own code has tools that the suite need not declare.
            if self._settings and self._settings.tools:
                yield from _at("called", _tool_fault(check.called, self._settings))
            if check.path is not None and len(operators) == 1:
                yield ("path",), '"called" looks at tool calls, not at a path. Remove "path".'
        elif check.path is not None:
            yield from _at("path", self._path_fault(check.path))
        elif operators:
            yield ("path",), 'This check has no "path". Say what it looks at, such as "path: reply".'
        if check.matches is not None:
            yield from _at("matches", check_pattern_fault(check.matches))
        for name in ("has", "lacks", "matches", "called"):
            if name in operators and _says_nothing(operators[name]):
                yield (name,), f'"{name}" is empty, so the check tests nothing. Give it a value, or use "empty".'


def _says_nothing(value: object) -> bool:
    items = value if isinstance(value, list) else [value]
    return value is None or not items or "" in items


def _id_fault(name: str) -> str | None:
    if "/" in name:
        return f"The id {quoted(name)} holds a /, which separates a rule from its case. Use - instead."
    if not name or name != name.strip() or not name.isprintable():
        return f"{quoted(name)} cannot be an id. Use a number or a word, on one line and with no space around it."
    return None


def _threshold_fault(threshold: str | None) -> str | None:
    if threshold is None:
        return None
    share, _, whole = threshold.removesuffix("%").partition(" of ")
    if float(share) > float(whole or 100):
        return f'No runs can reach a threshold of {quoted(threshold)}. Write one such as "4 of 5" or "80%".'
    return None


def _tool_fault(name: str | None, settings: SuiteSettings | None) -> str | None:
    if name is None or settings is None or name in (declared := [tool.name for tool in settings.tools]):
        return None
    advice = suggestion(name, declared) or 'Declare it under "tools" in suite.yaml.'
    return f"The suite has no tool {quoted(name)}. {advice}"


def _repeated(listing: str, key: str, names: list[str]) -> Iterator[Mistake]:
    seen: set[str] = set()
    for place, name in enumerate(names):
        if name in seen:
            yield (listing, place, key), f"Two {listing} have the {key} {quoted(name)}. Change one."
        seen.add(name)


def _at(step: str | int, fault: str | None) -> list[Mistake]:
    return [((step,), fault)] if fault else []


def _under(start: Where, mistakes: Iterable[Mistake]) -> Iterator[Mistake]:
    return (((*start, *where), message) for where, message in mistakes)
