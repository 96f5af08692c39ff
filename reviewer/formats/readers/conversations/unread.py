"""Counts the messages and parts that were not understood, and the fields that seem to hold more than is shown."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.tidy import Notes
from reviewer.formats.readers.files.json_rows import parse_or_keep
from reviewer.formats.readers.files.rows import shown
from reviewer.model.hidden_content import has_hidden_content

_FIELD = "Messages whose {} seems to hold words or tool calls, which are kept only in the run's details"
_BLOCK = "Blocks of the type {}, which are shown as JSON text and not as tool use"
_PART = "Parts of the type {}, which were not understood and are shown as they came"
_AS_CAME = {
    "message": "Messages that were not understood, and are shown as they came",
    "part": "Parts of messages that were not understood, and are shown as they came",
}
_WAITING = "Tool calls that await approval, and are shown as calls without a result"
_HIDDEN = (
    "Runs in which the tracer hid messages or tool calls, so that checks on them cannot pass "
    "(turn on its recording of content)"
)
_UNDERSTOOD = ("text", "refusal", "image", "audio", "video", "file", "document")

_FOR_CALLS = re.compile(r"(tool|function|call|invocation|action)(s|_?uses?|_?used|_?results?|_?name)?\Z", re.IGNORECASE)
_FOR_WORDS = re.compile(r"(text|content|message|reply|answer|response|output|transcript|body)s?\Z", re.IGNORECASE)
_PROSE = re.compile(r"[^\W\d]{2}[,.!?]? [^\W\d]{2}|[^\x00-\x7f]{4}")
_ONLY_DESCRIBES = (
    "id",
    "type",
    "role",
    "state",
    "status",
    "author",
    "user",
    "model",
    "toolCallId",
    "finish_reason",
    "tool_name",
)


def unread_fields(conversation: Conversation) -> Notes:
    notes: Notes = Counter({_HIDDEN: int(has_hidden_content(conversation.messages))})
    for index, leftovers in conversation.leftovers.items():
        # Many tools keep a second copy of a message, or of the calls that led to it, beside it.
        nearby = _shown_near(conversation, int(index))
        names = {name for fields in leftovers for name, value in fields.items() if _is_hidden(name, value, nearby)}
        notes.update(_FIELD.format(shown(name)) for name in sorted(names))
        notes.update(_WAITING for fields in leftovers if fields.get("state") == "approval-requested")
    return notes + _shown_as_came(conversation)


def _shown_as_came(conversation: Conversation) -> Notes:
    notes: Notes = Counter()
    for kind in _unknown_parts(conversation):
        notes[(_BLOCK if "tool" in kind or "function" in kind else _PART).format(shown(kind))] += 1
    notes.update(_AS_CAME[what] for unread in conversation.as_came.values() for what in unread)
    return notes


def _unknown_parts(conversation: Conversation) -> Iterator[str]:
    for message in conversation.messages:
        if isinstance(message["content"], list):
            kinds = (str(part["type"]) for part in message["content"])
            yield from (kind for kind in kinds if kind.removeprefix("input_").removesuffix("_url") not in _UNDERSTOOD)


def _shown_near(conversation: Conversation, index: int) -> str:
    """The texts of this message, and of the agent's steps since the human last spoke."""
    messages, first = conversation.messages, index
    while first > 0 and messages[first - 1]["role"] in ("assistant", "tool") and index - first < 20:
        first -= 1
    return "\n".join(text for _, text in _texts("", messages[first : index + 1]))


def _is_hidden(name: str, value: Any, nearby: str) -> bool:
    return any(
        text not in nearby and (_FOR_CALLS.search(field) or _FOR_WORDS.search(field) or _PROSE.search(text))
        for field, text in _texts(name, value)
        if field not in _ONLY_DESCRIBES
    )


def _texts(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Each text inside a value, with the name that it stands under. A tool's name stands under "tool"."""
    if isinstance(value, str) and value.startswith("{"):
        value = parse_or_keep(value)
    if isinstance(value, dict):
        for field, item in value.items():
            yield from _texts("tool" if field == "name" and _is_call(name, value) else field, item)
    elif isinstance(value, list):
        for item in value:
            yield from _texts(name, item)
    elif isinstance(value, str):
        yield name, value.strip()


def _is_call(name: str, fields: JsonObject) -> bool:
    return bool(_FOR_CALLS.search(name) or fields.keys() & {"arguments", "args", "input"})
