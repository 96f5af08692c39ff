"""Checks a case's earlier messages against OpenAI's chat shape, since they are sent as they are."""

from collections.abc import Iterator
from typing import Any

from reviewer.basics.text import nearest
from reviewer.model.suite import Message
from reviewer.suites.validation.mistake import Mistake, quoted, suggestion

_ROLES = ("user", "assistant", "system", "developer", "tool", "function")
_KEYS = ("role", "content", "name", "tool_calls", "tool_call_id", "refusal", "reasoning", "reasoning_content")
_ROLE_SYNONYMS = {"human": "user", "agent": "assistant", "ai": "assistant", "bot": "assistant"}
_EXAMPLE_CALLS = """[{id: c1, type: function, function: {name: NAME, arguments: '{"key": "value"}'}}]"""


def message_mistakes(message: Message, imported: bool) -> Iterator[Mistake]:
    """An imported message is a record of what another tool did, so it only has to be fit to show."""
    calls = message.get("tool_calls") or []
    if not isinstance(calls, list) or not all(_is_call(call, imported) for call in calls):
        yield Mistake(("tool_calls",), f'"tool_calls" must look like {_EXAMPLE_CALLS}, with the arguments as text.')
    if imported:
        return
    misspelt = list(_misspelt_keys(message))
    if misspelt:  # which may be why the role or the content seems to be missing
        yield from misspelt
    else:
        yield from _role_mistakes(message)
        yield from _content_mistakes(message)


def _misspelt_keys(message: Message) -> Iterator[Mistake]:
    for key in message:
        meant = None if key in _KEYS else nearest(key, _KEYS, 0.75)
        if meant:
            yield Mistake((key,), f"Unknown key {quoted(key)} in a message. Did you mean {quoted(meant)}?")


def _role_mistakes(message: Message) -> Iterator[Mistake]:
    role = message.get("role")
    if role is None:
        yield Mistake((), 'This message has no "role". Write it as {role: user, content: Hello}.')
    elif role not in _ROLES:
        advice = suggestion(_ROLE_SYNONYMS.get(str(role).lower(), str(role)), _ROLES)
        yield Mistake(("role",), f'"role" cannot be {quoted(str(role))}. {advice}')
    elif role == "tool" and not message.get("tool_call_id"):
        yield Mistake((), 'A tool\'s message needs "tool_call_id": the id of the call that it answers.')


def _content_mistakes(message: Message) -> Iterator[Mistake]:
    content = message.get("content")
    if content is None and not message.get("tool_calls") and not message.get("refusal"):
        yield Mistake((), 'This message has no "content". Write what was said.')
    elif not isinstance(content, str | None) and not _is_parts(content):
        fault = '"content" must be text, or a list of parts that each have a "type". Put quotes around JSON.'
        yield Mistake(("content",), fault)


def _is_parts(content: Any) -> bool:
    return isinstance(content, list) and all(isinstance(part, dict) and "type" in part for part in content)


def _is_call(call: Any, imported: bool) -> bool:
    if not isinstance(call, dict):
        return False
    function = call.get("function") or {}
    if not isinstance(function, dict):
        return False
    texts = call.get("id"), function.get("name"), function.get("arguments")
    return imported or all(isinstance(text, str) for text in texts)
