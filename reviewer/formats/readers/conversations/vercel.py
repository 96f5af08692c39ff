"""Version 4 of Vercel's AI SDK keeps tool calls and their results inside the message that answers."""

from itertools import groupby
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.files.rows import has
from reviewer.model.transcript import text_of


def unfolded(messages: list[Any]) -> list[Any]:
    """With each step's calls, and each result, as a message ahead of the answer. Other messages pass unchanged."""
    return [step for message in messages for step in _steps(message)]


def _steps(message: Any) -> list[Any]:
    invocations = _invocations(message)
    if not invocations:
        return [message]
    steps: list[JsonObject] = []
    for _, group in groupby(invocations, key=lambda invocation: invocation.get("step")):
        together = list(group)
        steps.append({"role": "assistant", "content": None, "tool_calls": list(map(_call, together))})
        steps += [_result(invocation) for invocation in together if "result" in invocation]
    answer = {name: value for name, value in message.items() if name != "toolInvocations"}
    if answer.get("content"):
        return [*steps, answer]
    return [answer | steps[0], *steps[1:]]


def _invocations(message: Any) -> list[JsonObject]:
    if not has(message, "role") or message["role"] != "assistant":
        return []
    invocations = message.get("toolInvocations")
    if not invocations and isinstance(message.get("parts"), list):
        invocations = [part["toolInvocation"] for part in message["parts"] if has(part, "toolInvocation")]
    if isinstance(invocations, list) and all(has(invocation, "toolName") for invocation in invocations):
        return invocations
    return []


def _call(invocation: JsonObject) -> JsonObject:
    return {"id": invocation.get("toolCallId"), "name": invocation["toolName"], "arguments": invocation.get("args")}


def _result(invocation: JsonObject) -> JsonObject:
    content = text_of(invocation["result"], parts=False)
    return {"role": "tool", "tool_call_id": invocation.get("toolCallId"), "content": content}
