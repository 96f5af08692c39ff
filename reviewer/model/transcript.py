"""A conversation as a person reads it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from reviewer.basics.text import as_json
from reviewer.model.run import Run, Turn
from reviewer.model.suite import Message

Speaker = Literal["system", "human", "agent", "reasoning", "call", "result"]

_SPEAKERS: dict[str, Speaker] = {
    "system": "system",
    "developer": "system",
    "user": "human",
    "tool": "result",
    "function": "result",
}


class Entry(NamedTuple):
    speaker: Speaker
    text: str
    turn: int  # from 1; one more than the run has turns for whatever follows the last
    tool: str = ""
    call_id: str = ""  # of a call, or of the call that a result answers
    message: int = 0  # where in the messages it stands


def entries(messages: Sequence[Message], turns: Sequence[Turn]) -> Iterator[Entry]:
    """Everything that was said, in order. An answer that became a turn is shown as that turn's reply."""
    replies = {turn.message: turn.reply for turn in turns}
    tool_names: dict[str, str] = {}  # by the id of a call
    number = 1
    for index, message in enumerate(messages):
        if message.get("role") == "assistant":
            for entry in _agents_entries(message, replies.get(index), number, tool_names):
                yield entry._replace(message=index)
            if index in replies:
                number += 1
        else:
            yield _others_entry(message, number, tool_names)._replace(message=index)


def _agents_entries(message: Message, reply: str | None, turn: int, tool_names: dict[str, str]) -> Iterator[Entry]:
    """`reply` is given for the message that ends a turn. Each call is noted in `tool_names`, for its result."""
    reasoning = message.get("reasoning") or message.get("reasoning_content")
    if reasoning:
        yield Entry("reasoning", text_of(reasoning), turn)
    calls = message.get("tool_calls") or []
    text = _words_of(message) if reply is None else reply
    if text or not calls:
        yield Entry("agent", text, turn)
    for call in calls:
        function = call.get("function") or {}
        name = tool_names[str(call.get("id"))] = str(function.get("name", ""))
        yield Entry("call", text_of(function.get("arguments"), parts=False), turn, name, str(call.get("id") or ""))


def _others_entry(message: Message, turn: int, tool_names: dict[str, str]) -> Entry:
    speaker, text = _SPEAKERS.get(str(message.get("role")), "system"), text_of(message.get("content"))
    if speaker != "result":
        return Entry(speaker, text, turn)
    call_id = message.get("tool_call_id")
    return Entry(speaker, text, turn, str(message.get("name") or tool_names.get(str(call_id), "")), str(call_id or ""))


def _words_of(message: Message) -> str:
    return text_of(message.get("content")) or text_of(message.get("refusal"))


def said_in_turn(run: Run, number: int) -> str:
    """All that the agent said in a turn, counted from 1: the words beside its tool calls, then its reply."""
    turn = run.turns[number - 1]
    turn_before = run.turns[number - 2].message if number > 1 else -1
    said = [turn.reply]
    for message in reversed(run.messages[turn_before + 1 : turn.message]):
        if message.get("role") == "user":
            break
        if message.get("role") == "assistant":
            said.append(reply_in(_words_of(message)))
    # A space, not a line break, which would stop the `.*` of a pattern short of the reply.
    return " ".join(filter(None, reversed(said)))


def reply_in(text: str) -> str:
    """An agent that answers in JSON may send a whole turn beside a tool call."""
    try:
        reply = json.loads(text)["reply"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return text
    return reply if isinstance(reply, str) else text


def text_of(content: Any, parts: bool = True) -> str:
    """A message's content as text, with a placeholder for each image or other attachment."""
    if content is None or isinstance(content, str):
        return content or ""
    if parts and isinstance(content, list):
        return "\n".join(map(_part_text, content))
    return as_json(content)


def _part_text(part: Any) -> str:
    if not isinstance(part, dict) or "type" not in part:
        return text_of(part, parts=False)
    for key in ("text", "refusal"):
        if isinstance(part.get(key), str):
            return str(part[key])
    kind = str(part["type"]).removeprefix("input_").removesuffix("_url")
    return f"[{kind}]" if kind in ("image", "audio", "video", "file", "document") else as_json(part)
