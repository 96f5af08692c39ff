"""Runs a case's checks on a run. The result is a suggestion, never a verdict."""

from typing import Any, NamedTuple

from reviewer.basics.text import as_json, count, one_line
from reviewer.model.checking.matching import has_pattern, has_words
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.run import Run, Turn
from reviewer.model.suite import Case, Check, SuiteSettings
from reviewer.model.transcript import said_in_turn
from reviewer.model.verdict import Suggestion

_NO_ROUTE = "it should go to a person, and the run does not show whether it did (set handover_tool in suite.yaml)"


class Failure(NamedTuple):
    check: int | str  # its place among the case's checks, or "route" or "invalid"
    why: str
    turn: int | None = None
    path: str | None = None
    certain: bool = True  # False where the run lacks what the check looks at, so that it neither passes nor fails


class Checked(NamedTuple):
    failures: list[Failure]
    suggestion: Suggestion | None  # None where there was nothing to check


def check_run(suite: SuiteSettings, case: Case, run: Run) -> Checked:
    run = with_tool_effects(suite, run)
    if run.status == "invalid":
        failures = [Failure("invalid", f"no valid turn: {run.error}", len(run.turns) + 1)]
    else:
        results = [_apply(place, check, run, suite) for place, check in enumerate(case.checks)]
        failures = [failure for failure in (*results, _check_route(case, run)) if failure]
    return Checked(failures, _failing(failures) if failures else _passing(case, run))


def _check_route(case: Case, run: Run) -> Failure | None:
    if run.route is None:
        # An agent that has no way to hand over has not handed over, so only "person" is in doubt.
        return Failure("route", _NO_ROUTE, certain=False) if case.route == "person" else None
    if run.route == case.route:
        return None
    did = "went to a person, and should not" if run.route == "person" else "did not go to a person, and should"
    return Failure("route", f"it {did}")


def _failing(failures: list[Failure]) -> Suggestion:
    certain = [failure for failure in failures if failure.certain]
    why = "; ".join(failure.why for failure in failures)
    if certain:
        return Suggestion(by="checks", verdict="broken", why=why, turn=certain[0].turn)
    return Suggestion(by="checks", verdict="unsure", why=why)


def _passing(case: Case, run: Run) -> Suggestion | None:
    passed = [f"{count(len(case.checks), 'check')} passed"] if case.checks else []
    if run.route is not None:
        passed.append("the route is right" if passed else "the route is right, and nothing else is checked")
    return Suggestion(by="checks", verdict="kept", why=" and ".join(passed)) if passed else None


def steps(path: str) -> list[str]:
    """The parts of a path, which may index a list as `skills[0]` or as `skills.0`."""
    return path.replace("[", ".").replace("]", "").split(".")


def value_at(turn: Turn, path: str) -> Any:
    """Anything missing on the way reads as null."""
    first, *rest = steps(path)
    value = getattr(turn, first, None)
    for step in rest:
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def same(left: Any, right: Any) -> bool:
    """Equal as JSON values, where true is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def is_empty(value: Any) -> bool:
    return value is None or value in ("", [], {})


def _apply(place: int, check: Check, run: Run, suite: SuiteSettings) -> Failure | None:
    number = check.turn or len(run.turns)
    if not 1 <= number <= len(run.turns):
        return Failure(place, f"the run has no turn {number or 1}")
    turn = run.turns[number - 1]
    when = f" in turn {number}" if len(run.turns) > 1 else ""
    if check.called is not None:
        called = any(call.name == check.called for call in turn.tool_calls)
        return None if called else Failure(place, f"{check.called} {check.fault or 'was not called'}{when}", number)
    path = check.path or "reply"
    if missing := _missing_part(path, check, turn, suite):
        return Failure(place, f"{path}{when} cannot be checked: the run has no {missing}", number, certain=False)
    value = said_in_turn(run, number) if path == "reply" else value_at(turn, path)
    for operator, wanted in check.operators.items():
        if fault := _fault(operator, wanted, value):
            return Failure(place, f"{path}{when} {check.fault or fault}", number, path)
    return None


def _missing_part(path: str, check: Check, turn: Turn, suite: SuiteSettings) -> str | None:
    """The part of a turn that the path starts at, if the run does not record it. A null there would prove nothing."""
    part = steps(path)[0]
    asks_if_it_is_there = part == path and (check.empty is not None or None in check.operators.values())
    not_written_yet = part == "profile" and suite.profile_tool is not None
    return None if getattr(turn, part, None) is not None or asks_if_it_is_there or not_written_yet else part


def _fault(operator: str, wanted: Any, value: Any) -> str | None:
    match operator:
        case "is" if not same(value, wanted):
            return f"is {_short(value)}, expected {_short(wanted)}"
        case "is_not" if same(value, wanted):
            return f"is {_short(value)}, expected anything else"
        case "empty" if is_empty(value) != wanted:
            return f"is {_short(value)}, expected {'empty' if wanted else 'a value'}"
        case "has" | "lacks":
            items = wanted if isinstance(wanted, list) else [wanted]
            wrong = [_short(item) for item in items if _holds(value, item) != (operator == "has")]
            return f"{'lacks' if operator == 'has' else 'has'} {', '.join(wrong)}" if wrong else None
        case "matches":
            return _mismatch(wanted, value)
    return None


def _holds(value: Any, item: Any) -> bool:
    if isinstance(item, dict | list) or item is None:
        return isinstance(value, list) and any(same(member, item) for member in value)
    words = item if isinstance(item, str) else as_json(item)
    return any(has_words(text, words) for text in _texts(value))


def _mismatch(pattern: str, value: Any) -> str | None:
    try:
        if any(has_pattern(text, pattern) for text in _texts(value)):
            return None
    except TimeoutError:
        return f"took too long to match /{one_line(pattern, 40)}/: simplify the pattern"
    return f"does not match /{one_line(pattern, 40)}/"


def _texts(value: Any) -> list[str]:
    """Each plain value inside this one, as text. Keys are the schema's words, not the agent's, so they stay out."""
    if isinstance(value, dict | list):
        return [text for member in (value.values() if isinstance(value, dict) else value) for text in _texts(member)]
    return [] if value is None else [value if isinstance(value, str) else as_json(value)]


def _short(value: Any) -> str:
    return one_line(as_json(value), 60)
