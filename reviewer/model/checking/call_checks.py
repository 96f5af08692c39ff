"""Checks on tool calls: `called`, `not_called` and `each_call`."""

from typing import Any

from reviewer.basics.text import as_json, count
from reviewer.model.check import Check, tool_names
from reviewer.model.checking.conversation_facts import Call, ConversationFacts, parsed
from reviewer.model.checking.failure import Failure, worst
from reviewer.model.checking.operators import (
    OPERATOR_TESTS,
    TEXT_OPERATORS,
    bounds_in_words,
    fails_by_form,
    first_fault,
)
from reviewer.model.checking.turn_checks import in_turn
from reviewer.model.checking.values import alike, inside, same, steps

CALL_PATHS = ("arguments", "result", "said", "human")
_PATHS_IN_WORDS = {"said": "the text sent with it", "human": "the human's latest message"}


def check_calls(check: Check, facts: ConversationFacts, turn: int | None) -> Failure | None:
    """Over one turn's calls, or with no turn over the whole conversation's."""
    calls = facts.calls_to(check.tools)
    if turn is not None:
        calls = [call for call in calls if call.turn == turn]
    if check.called is not None:
        return _called(check, facts, calls, turn)
    results = [_one_call(check, facts, call) for call in calls]
    return _first_of(list(filter(None, results))) if any(results) else None


def _one_call(check: Check, facts: ConversationFacts, call: Call) -> Failure | None:
    if check.with_ and _is_garbled(call):
        return _unchecked(call, "its arguments are not a JSON object")
    if not _has_arguments(call, check.with_, loosely=True):
        return None
    return _each_call(check, facts, call) if check.not_called is None else _not_called(check, call)


def _first_of(failures: list[Failure]) -> Failure | None:
    first = worst(failures)
    if first is None or len(failures) == 1:
        return first
    others = tuple(each for each in failures if each is not first)
    return first._replace(why=f"{first.why} (and {count(len(others), 'more call')})", others=others)


def _called(check: Check, facts: ConversationFacts, calls: list[Call], turn: int | None) -> Failure | None:
    """It must pass both with the calls that surely have the arguments, and with all that may have them."""
    readings = _surely_and_maybe(calls, check.with_) if check.with_ else [calls]
    failing = [counted for counted in readings if not is_often_enough(len(counted), check.times)]
    if not failing:
        return None
    failure = _wrong_number(check, facts, len(failing[0]), turn)
    nearest = failing[0] or calls
    if nearest:
        failure = _at(nearest[-1], failure.why)._replace(is_about_form=len(failing) < len(readings))
    return failure


def _surely_and_maybe(calls: list[Call], wanted: Any) -> list[list[Call]]:
    surely = [call for call in calls if _has_arguments(call, wanted)]
    return [surely, [call for call in calls if _is_garbled(call) or _has_arguments(call, wanted, loosely=True)]]


def _wrong_number(check: Check, facts: ConversationFacts, number: int, turn: int | None) -> Failure:
    subject = " or ".join(check.tools).replace("*", "a tool")
    return Failure(f"{subject} {check.fault or _how_often(check, number)}{in_turn(facts, turn) if turn else ''}", turn)


def _how_often(check: Check, number: int) -> str:
    if check.times is None:
        return f"was not called{_given(check)}"
    wanted = bounds_in_words(check.times) if isinstance(check.times, dict) else check.times
    return f"was called {count(number, 'time')}{_given(check)}, expected {wanted}"


def _given(check: Check) -> str:
    return f" with {as_json(check.with_)}" if check.with_ else ""


def is_often_enough(number: int, times: int | dict[Any, int] | None) -> bool:
    if isinstance(times, dict):
        return not any(OPERATOR_TESTS[name](number, bound) for name, bound in times.items())
    return number > 0 if times is None else number == times


def _not_called(check: Check, call: Call) -> Failure | None:
    return _at(call, f"{call.name} {check.fault or f'was called{_given(check)}'} in turn {call.turn}")


def _each_call(check: Check, facts: ConversationFacts, call: Call) -> Failure | None:
    in_order = None if check.after is None else _after(check, tool_names(check.after), facts, call)
    on_path = None if check.path is None else _call_path(check, check.path, call)
    return worst([in_order, on_path]) if in_order and on_path else in_order or on_path


def _after(check: Check, needed: tuple[str, ...], facts: ConversationFacts, call: Call) -> Failure | None:
    first = next((earlier for earlier in facts.all_calls[: call.place] if earlier.is_to(needed)), None)
    if first is None:
        fault = check.fault or f"came before any call to {' or '.join(needed)}"
        return _at(call, f"{call.name} in turn {call.turn} {fault}")
    # With no result in the run, one message is only how an agent lists the calls that it has already made.
    if first.message == call.message and first.result is not None:
        return _unchecked(call, f"it was sent together with {first.name}, so it may not have come after it")
    return None


def _call_path(check: Check, path: str, call: Call) -> Failure | None:
    part, *deeper = steps(path)
    if part == "result":
        return _call_result(check, deeper, call)
    failure = _test(check, call, inside(getattr(call, part), deeper))
    if part != "arguments":
        return failure and failure._replace(quote=getattr(call, part) or failure.quote)
    if not _is_garbled(call):
        return failure
    return failure._replace(is_about_form=True) if failure else _unchecked(call, "its arguments are not a JSON object")


def _call_result(check: Check, way: list[str], call: Call) -> Failure | None:
    if call.result is None:
        is_about_presence = check.asks_for_presence and not way
        return _test(check, call, None) if is_about_presence else _unchecked(call, "the run holds no result for it")
    # A whole result is searched as the text that it is, so that `lacks: error` sees {"error": ...}.
    is_read_as_text = not way and not TEXT_OPERATORS.isdisjoint(check.operators)
    return _test(check, call, call.result if is_read_as_text else inside(parsed(call.result), way))


def _test(check: Check, call: Call, value: Any) -> Failure | None:
    fault = first_fault(check, value)
    if fault is None:
        return None
    subject = _PATHS_IN_WORDS.get(check.path or "", check.path)
    failure = _at(call, f"{call.name} in turn {call.turn}: {subject} {check.fault or fault}")
    return failure._replace(is_about_form=fails_by_form(check, value))


def _is_garbled(call: Call) -> bool:
    return not isinstance(call.arguments, dict)


def _has_arguments(call: Call, wanted: Any, loosely: bool = False) -> bool:
    return not wanted or _holds(call.arguments, wanted, loosely)


def _holds(value: Any, wanted: Any, loosely: bool) -> bool:
    """Where a match finds fault, it is made `loosely`: a refund of order "7" is a refund of order 7."""
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(_holds(value.get(key), part, loosely) for key, part in wanted.items())
    return alike(value, wanted) if loosely else same(value, wanted)


def _at(call: Call, why: str) -> Failure:
    return Failure(why, call.turn, call=call.place, quote=f"{call.name} {as_json(call.arguments)}")


def _unchecked(call: Call, reason: str) -> Failure:
    return _at(call, f"{call.name} in turn {call.turn} cannot be checked: {reason}")._replace(certain=False)
