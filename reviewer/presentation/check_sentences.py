"""A rule's `when` and `checks` in plain words, for a reader who has never seen the YAML."""

from typing import Any

from reviewer.basics.text import as_json, one_line
from reviewer.model.check import BOUNDS, Check, ToolNames, tool_names
from reviewer.model.checking.operators import bounds_in_words
from reviewer.model.checking.values import steps
from reviewer.model.suite import Rule

_SUBJECTS = {
    "reply": "the reply",
    "route": "the route",
    "confidence": "the confidence",
    "profile": "the profile",
    "said": "the text sent with it",
    "human": "the human's latest message",
    "result": "its result",
    "arguments": "its set of arguments",
}
_TURNS = {"all": "in every turn", "any": "in some turn", "last": "in the last turn"}
_LONGEST_VALUE = 200


def conditions(rule: Rule) -> list[str]:
    return [_sentence(check, usual_turn="any") for check in rule.when]


def checks(rule: Rule) -> list[str]:
    return [_sentence(check, usual_turn="all") for check in rule.checks]


def _sentence(check: Check, usual_turn: str) -> str:
    words = _about_calls(check) if check.tools else _about_path(check)
    turn = check.turn or (None if check.tools else usual_turn)
    if turn is None:
        return words
    return f"{_TURNS.get(str(turn), f'in turn {turn}')}, {words}"


def _about_calls(check: Check) -> str:
    given = f" with {_value(check.with_)}" if check.with_ else ""
    if check.called is not None:
        return f"{_tools(check.called, 'a tool')} is called{given}{_times(check.times)}"
    if check.not_called is not None:
        return f"there is no call to {_tools(check.not_called, 'any tool')}{given}"
    wanted = []
    if check.after is not None:
        wanted.append(f"an earlier call was to {_tools(check.after, 'some tool')}")
    if check.path is not None:
        wanted.append(_about_path(check))
    return f"at each call to {_tools(list(check.tools), 'any tool')}{given}, {' and '.join(wanted)}"


def _tools(written: ToolNames, wildcard: str) -> str:
    *others, last = names = tool_names(written)
    if "*" in names:
        return wildcard
    return f"{', '.join(others)} or {last}" if others else last


def _times(times: int | dict[Any, int] | None) -> str:
    if times is None:
        return ""
    number = bounds_in_words(times) if isinstance(times, dict) else f"exactly {times}"
    return f" {number.removesuffix('1')}once" if number.endswith(" 1") else f" {number} times"


def _about_path(check: Check) -> str:
    part, *deeper = steps(check.path or "reply")
    subject, field = _SUBJECTS.get(part, part), ".".join(deeper)
    if field:
        subject = f"the argument {field}" if part == "arguments" else f"{field} in {subject}"
    return f"{subject} {' and '.join(_test(name, wanted) for name, wanted in check.value_operators)}"


def _test(operator: str, wanted: Any) -> str:
    if operator in BOUNDS:
        return f"is {bounds_in_words({operator: wanted})}"
    if operator == "empty":
        return "is empty" if wanted else "is not empty"
    if operator == "matches":
        return f"matches the pattern /{one_line(wanted, _LONGEST_VALUE)}/"
    items = [_value(item) for item in (wanted if isinstance(wanted, list) else [wanted])]
    if operator == "has":
        return f"has {' and '.join(items)}"
    if operator == "lacks":
        return f"does not have {' or '.join(items)}"
    return f"{'is' if operator == 'is' else 'is not'} {_value(wanted)}"


def _value(value: Any) -> str:
    return one_line(as_json(value), _LONGEST_VALUE)
