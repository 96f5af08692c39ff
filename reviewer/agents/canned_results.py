"""The tools of an agent that does not run them itself: which it is offered, and what they return."""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.model.checking.conversation_facts import parsed
from reviewer.model.run import UNRECORDED_CALLS
from reviewer.model.suite import Case, Message, RecordedCall, Suite, Tool
from reviewer.model.transcript import text_of

_UNRECORDED = "There is no recorded result for {} with these arguments."


def pinned_tools(suite: Suite, case: Case) -> list[Tool]:
    """The suite's own go first, so that a fix to one of them reaches pinned cases too."""
    declared = {tool.name for tool in suite.tools}
    return [tool for tool in case.pinned.tools if tool.name not in declared] if case.pinned else []


def canned_result(suite: Suite, case: Case, call: JsonObject, so_far: list[Message], details: JsonObject) -> Message:
    """`so_far` is the conversation up to this result. A call that has no recorded one is noted in `details`."""
    name = call["function"]["name"]
    canned = {tool.name: tool.result for tool in (*pinned_tools(suite, case), *suite.tools)}
    recorded = _recorded(case, call, so_far)
    if recorded is not None:
        result = recorded.result
    elif name in case.tool_results:
        result = case.tool_results[name]
    elif case.pinned and canned.get(name) is None:
        result = {"error": _UNRECORDED.format(name)}
        details.setdefault(UNRECORDED_CALLS, []).append(call["id"])
    else:
        result = canned.get(name, {"error": f"There is no tool named {name}."})
    text = "ok" if result is None else text_of(result, parts=False)
    return {"role": "tool", "tool_call_id": call["id"], "content": text}


def _recorded(case: Case, call: JsonObject, so_far: list[Message]) -> RecordedCall | None:
    """A call that is made again gets the next result that it had, and then the last one."""
    if case.pinned is None:
        return None
    asked = _asked(call)
    alike = [each for each in case.pinned.calls if (each.name, each.arguments) == asked]
    made_before = _times_made(asked, so_far, up_to=call) - _times_made(asked, case.context)
    return alike[min(made_before, len(alike) - 1)] if alike else None


def _times_made(asked: tuple[str, Any], messages: list[Message], up_to: JsonObject | None = None) -> int:
    times = 0
    for call in (call for message in messages for call in message.get("tool_calls") or ()):
        if call is up_to:
            break
        times += _asked(call) == asked
    return times


def _asked(call: JsonObject) -> tuple[str, Any]:
    function = call.get("function") or {}
    return str(function.get("name", "")), parsed(text_of(function.get("arguments"), parts=False) or "{}")
