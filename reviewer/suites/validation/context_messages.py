"""Checks a case's earlier messages against OpenAI's chat shape, since they are sent as they are."""

from collections.abc import Iterator
from typing import Any

from reviewer.basics.text import nearest
from reviewer.model.suite import Message
from reviewer.suites.validation.mistake_wording import Mistake, quoted, suggestion

_ROLES = ("user", "assistant", "system", "developer", "tool", "function")
_KEYS = ("role", "content", "name", "tool_calls", "tool_call_id", "refusal", "reasoning", "reasoning_content")
_OTHER_NAMES = {"human": "user", "agent": "assistant", "ai": "assistant", "bot": "assistant"}
_CALLS = """[{id: c1, type: function, function: {name: NAME, arguments: '{"key": "value"}'}}]"""


def message_mistakes(message: Message, imported: bool) -> Iterator[Mistake]:
    """An imported message is a record of what another tool did, so it only has to be fit to show."""
    calls = message.get("tool_calls") or []
    if not isinstance(calls, list) or not all(_is_call(call, imported) for call in calls):
        yield ("tool_calls",), f'"tool_calls" must look like {_CALLS}, with the arguments as text.'
    if imported:
        return
    slips = {key: meant for key in message if key not in _KEYS and (meant := nearest(key, _KEYS, 0.75))}
    for key, meant in slips.items():
        yield (key,), f"Unknown key {quoted(key)} in a message. Did you mean {quoted(meant)}?"
    role, content = message.get("role"), message.get("content")
    if slips:
        return
    if role is None:
        yield (), 'This message has no "role". Write it as {role: user, content: Hello}.'
    elif role not in _ROLES:
        advice = suggestion(_OTHER_NAMES.get(str(role).lower(), str(role)), _ROLES)
        yield ("role",), f'"role" cannot be {quoted(str(role))}. {advice}'
    elif role == "tool" and not message.get("tool_call_id"):
        yield (), 'A tool\'s message needs "tool_call_id": the id of the call that it answers.'
    if content is None and not calls and not message.get("refusal"):
        yield (), 'This message has no "content". Write what was said.'
    elif not isinstance(content, str | None) and not _is_parts(content):
        yield (
            ("content",),
            '"content" must be text, or a list of parts that each have a "type". Put quotes around JSON.',
        )


def _is_parts(content: Any) -> bool:
    return isinstance(content, list) and all(isinstance(part, dict) and "type" in part for part in content)


def _is_call(call: Any, imported: bool) -> bool:
    if not isinstance(call, dict) or not isinstance(function := call.get("function") or {}, dict):
        return False
    texts = call.get("id"), function.get("name"), function.get("arguments")
    return imported or all(isinstance(text, str) for text in texts)
