"""A stored message in the shape that each family of readers wants."""

import json
from contextlib import suppress
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of


def for_openai(message: Message) -> Message:
    """Without reasoning and the other extras that a fine-tuning service refuses. Tool arguments are JSON text."""
    calls = [_call(call) for call in message.get("tool_calls") or []]
    shaped: Message = {"role": message.get("role"), "content": _content(message, bool(calls))}
    shaped |= {key: message[key] for key in ("name", "tool_call_id") if message.get(key)}
    if calls:
        shaped["tool_calls"] = calls
    return shaped


def for_templates(message: Message) -> Message:
    """As chat templates take it: content is never null, roles are the usual four, and tool arguments are objects."""
    shaped = for_openai(message)
    shaped["role"] = {"developer": "system", "function": "tool"}.get(shaped["role"], shaped["role"])
    shaped["content"] = shaped["content"] or ""
    for call in shaped.get("tool_calls", []):
        call["function"]["arguments"] = _parsed(call["function"]["arguments"])
    return shaped


def with_tools(row: JsonObject, tools: list[JsonObject]) -> JsonObject:
    return row | {"tools": tools} if tools else row


def _content(message: Message, has_calls: bool) -> Any:
    content = message.get("content") or message.get("refusal")
    if not content:
        return None if has_calls else ""
    return content if _has_attachments(content) else text_of(content)


def _call(call: JsonObject) -> JsonObject:
    function = call.get("function") or {}
    arguments = text_of(function.get("arguments"), parts=False) or "{}"
    named = {"name": str(function.get("name", "")), "arguments": arguments}
    return {"id": str(call.get("id") or ""), "type": "function", "function": named}


def _parsed(arguments: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(arguments)
    return arguments


def _has_attachments(content: Any) -> bool:
    return isinstance(content, list) and any(isinstance(part, dict) and "text" not in part for part in content)
