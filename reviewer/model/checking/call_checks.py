"""Checks on tool calls: `called`, `not_called` and `each_call`."""

from typing import Any

from reviewer.basics.text import as_json, count
from reviewer.model.checking.conversation_facts import Call, ConversationFacts, parsed
from reviewer.model.checking.failure import Failure, worst
from reviewer.model.checking.operators import OPERATOR_TESTS, TEXT_OPERATORS, bounds_in_words, first_fault
from reviewer.model.checking.turn_checks import in_turn
from reviewer.model.checking.values import inside, same, steps
from reviewer.model.suite import Check, tool_names

CALL_PATHS = ("arguments", "result", "said", "human")


def check_calls(check: Check, facts: ConversationFacts, turn: int | None) -> Failure | None:
    """Over one turn's calls, or with no turn over the whole conversation's."""
    calls = facts.calls_to(check.tools)
    if turn is not None:
        calls = [call for call in calls if call.turn == turn]
    if check.called is not None:
        return _called(check, facts, calls, turn)
    if not calls:
        return None
    if check.not_called is not None:
        results = [_not_called(check, call) for call in calls]
    else:
        results = [_each_call(check, facts, call) for call in calls if _has_arguments(call, check.with_, loosely=True)]
    return _first_of(list(filter(None, results))) if any(results) else None


def _first_of(failures: list[Failure]) -> Failure | None:
    first = worst(failures)
    if first is None or len(failures) == 1:
        return first
    return first._replace(why=f"{first.why} (and {count(len(failures) - 1, 'more call')})")


def _called(check: Check, facts: ConversationFacts, calls: list[Call], turn: int | None) -> Failure | None:
    matching = [call for call in calls if _has_arguments(call, check.with_)] if check.with_ else calls
    if is_often_enough(len(matching), check.times):
        return None
    subject = " or ".join(check.tools).replace("*", "a tool")
    given = f" with {as_json(check.with_)}" if check.with_ else ""
    if check.times is None:
        fault = f"was not called{given}"
    else:
        wanted = bounds_in_words(check.times) if isinstance(check.times, dict) else check.times
        fault = f"was called {count(len(matching), 'time')}{given}, expected {wanted}"
    why = f"{subject} {check.fault or fault}{in_turn(facts, turn) if turn else ''}"
    nearest = (matching or calls)[-1:]
    return _at(nearest[0], why) if nearest else Failure(why, turn)


def is_often_enough(number: int, times: int | dict[Any, int] | None) -> bool:
    if isinstance(times, dict):
        return not any(OPERATOR_TESTS[name](number, bound) for name, bound in times.items())
    return number > 0 if times is None else number == times


def _not_called(check: Check, call: Call) -> Failure | None:
    if check.with_ and not isinstance(call.arguments, dict):
        return _unchecked(call, "its arguments are not a JSON object")
    if not _has_arguments(call, check.with_, loosely=True):
        return None
    given = f" with {as_json(check.with_)}" if check.with_ else ""
    return _at(call, f"{call.name} {check.fault or f'was called{given}'} in turn {call.turn}")


def _each_call(check: Check, facts: ConversationFacts, call: Call) -> Failure | None:
    if check.after is not None:
        needed = tool_names(check.after)
        if not any(earlier.is_to(needed) for earlier in facts.all_calls[: call.place]):
            fault = check.fault or f"came before any call to {' or '.join(needed)}"
            return _at(call, f"{call.name} in turn {call.turn} {fault}")
    return None if check.path is None else _call_path(check, check.path, call)


def _call_path(check: Check, path: str, call: Call) -> Failure | None:
    part, *deeper = steps(path)
    whole = getattr(call, part, None)
    if part == "result" and whole is None and (deeper or not check.asks_for_presence):
        return _unchecked(call, "the run holds no result for it")
    # A whole result is searched as the text that it is, so that `lacks: error` sees {"error": ...}.
    if part == "result" and whole is not None and (deeper or TEXT_OPERATORS.isdisjoint(check.operators)):
        whole = parsed(whole)
    fault = first_fault(check, inside(whole, deeper))
    if fault:
        failure = _at(call, f"{call.name} in turn {call.turn}: {path} {check.fault or fault}")
        return failure._replace(quote=whole) if part in ("said", "human") and whole else failure
    if part == "arguments" and not isinstance(whole, dict):
        return _unchecked(call, "its arguments are not a JSON object")
    return None


def _has_arguments(call: Call, wanted: Any, loosely: bool = False) -> bool:
    return not wanted or _holds(call.arguments, wanted, loosely)


def _holds(value: Any, wanted: Any, loosely: bool) -> bool:
    """Where a match finds fault, it is made `loosely`: a refund of order "7" is a refund of order 7."""
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(_holds(value.get(key), part, loosely) for key, part in wanted.items())
    if loosely and isinstance(value, str) != isinstance(wanted, str):
        return same(as_json(value), wanted) or same(as_json(wanted), value)
    return same(value, wanted)


def _at(call: Call, why: str) -> Failure:
    return Failure(why, call.turn, call=call.place, quote=f"{call.name} {as_json(call.arguments)}")


def _unchecked(call: Call, reason: str) -> Failure:
    return _at(call, f"{call.name} in turn {call.turn} cannot be checked: {reason}")._replace(certain=False)
