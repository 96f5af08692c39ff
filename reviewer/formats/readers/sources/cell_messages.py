"""Messages that a sheet's cell holds as JSON."""

from typing import Any

from reviewer.formats.readers.conversations.chat_shape import as_chat, is_any_message
from reviewer.formats.readers.conversations.digging import dig
from reviewer.formats.readers.conversations.messages import ROLES
from reviewer.formats.readers.conversations.model_call import answered_in, asked_in, choices_in
from reviewer.formats.readers.files.named_rows import structured
from reviewer.formats.readers.files.rows import has


def as_messages(cell: str) -> list[Any]:
    """Empty for any other text or JSON, which is what someone said."""
    value = structured(cell)
    if isinstance(value, str):
        return []
    if len(choices := choices_in(value)) == 1 and isinstance(dig(choices[0], "message", "content"), dict):
        return as_chat(answered_in(value))
    if isinstance(value, dict) and not is_any_message(value):
        is_request = isinstance(dig(value, "messages", "contents"), list)
        value = asked_in(value) if is_request else dig(value, "message", "output.message", "output")
    messages = as_chat(value if isinstance(value, list) else [value])
    return messages if any(map(role_of, messages)) else []


def role_of(value: Any) -> str | None:
    """None unless this is a message. An agent's own JSON may have a `role` too, such as that of a job."""
    says_something = has(value, "role") and any(key in value for key in ("content", "parts", "tool_calls"))
    return ROLES.get(str(value["role"]).lower()) if says_something else None


def continued(before: list[Any], more: list[Any]) -> list[Any]:
    """A log of model calls repeats the conversation so far in each."""
    repeats = len(more) > len(before) and all(map(_says_the_same, before, more))
    return more if repeats else before + more


def _says_the_same(one: Any, other: Any) -> bool:
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return bool(one == other)
    return all((one.get(key) or None) == (other.get(key) or None) for key in ("role", "content"))
