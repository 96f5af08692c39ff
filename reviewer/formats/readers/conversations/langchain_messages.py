"""LangChain's messages, in each way that it writes them: plain, under `data`, or as a constructor with `kwargs`."""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_text, without
from reviewer.formats.readers.conversations.messages import ROLES
from reviewer.formats.readers.files.rows import filled, has

_KINDS = ("human", "ai", "system", "tool", "function", "chat", "user", "assistant")
_EXTRAS = ("tool_calls", "function_call", "refusal", "reasoning_content")


def is_message(value: Any) -> bool:
    return _kind(value) in _KINDS and "content" in _fields(value) and not has(value, "role")


def is_pair(value: Any) -> bool:
    """The short form, such as ["user", "Hi"]."""
    return isinstance(value, list) and len(value) == 2 and str(value[0]) in ROLES


def as_message(value: JsonObject) -> JsonObject:
    fields = _fields(value)
    extras = fields["additional_kwargs"] if isinstance(fields.get("additional_kwargs"), dict) else {}
    message = {"role": _kind(value)} | without(fields, "type", "tool_call_chunks", "invalid_tool_calls")
    message |= filled({name: extras.get(name) for name in _EXTRAS})
    message["additional_kwargs"] = without(extras, *_EXTRAS)
    # `additional_kwargs` has the same calls once more, as the provider wrote them.
    if calls := as_list(fields.get("tool_calls")) + as_list(fields.get("invalid_tool_calls")):
        message |= {"tool_calls": calls, "function_call": None}
    return message


def _kind(value: Any) -> str:
    kind = dig_text(value, "type").strip()
    if kind == "constructor":
        kind = "".join(map(str, as_list(value.get("id"))[-1:]))
    return kind.removesuffix("Chunk").removesuffix("Message").lower()


def _fields(value: JsonObject) -> JsonObject:
    inner = dig(value, "kwargs", "data")
    return inner if isinstance(inner, dict) and "content" not in value else value
