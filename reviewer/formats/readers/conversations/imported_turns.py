"""Which messages open a conversation, and which answer the human."""

from collections.abc import Sequence
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.files.json_rows import parse_or_keep
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

_TURN_KEYS = {"profile", "reply", "route", "confidence"}


def first_answer(messages: Sequence[Message], given: int) -> int:
    """Where the agent first answers. The first `given` messages were put to it, and a greeting answers no one."""
    roles = [message["role"] for message in messages]
    asked = max(given, roles.index("user")) if "user" in roles else given
    return roles.index("assistant", asked) if "assistant" in roles[asked:] else len(roles)


def turns_from(messages: Sequence[Message], start: int) -> list[JsonObject]:
    """The fields of a Turn for each answer. An answer lasts until the human speaks again."""
    answers: list[list[int]] = [[]]
    for index in range(start, len(messages)):
        if messages[index]["role"] == "user":
            answers.append([])
        elif messages[index]["role"] == "assistant":
            answers[-1].append(index)
    return [_turn(messages, answer) for answer in answers if answer]


def human_turns(messages: Sequence[Message]) -> list[str]:
    """What the human says between one answer and the next, each time."""
    turns: list[list[str]] = [[]]
    for message in messages:
        if message["role"] == "assistant":
            turns.append([])
        elif message["role"] == "user" and words(message).strip():
            turns[-1].append(words(message))
    return ["\n\n".join(turn) for turn in turns if turn]


def words(message: Message) -> str:
    """What a message says, without its attachments."""
    content = message["content"]
    return text_of([part for part in content if part["type"] == "text"] if isinstance(content, list) else content)


def _turn(messages: Sequence[Message], answer: list[int]) -> JsonObject:
    functions = [call["function"] for index in answer for call in messages[index].get("tool_calls", ())]
    calls = [{"name": function["name"], "arguments": parse_or_keep(function["arguments"])} for function in functions]
    last = messages[answer[-1]]
    text = text_of(last["content"]) or last.get("refusal", "")
    return {"reply": text, "tool_calls": calls, "message": answer[-1], **_own_turn(text)}


def _own_turn(text: str) -> JsonObject:
    """The fields of an answer that is a turn as our own agent writes it. Any other JSON is shown as it is."""
    turn: Any = parse_or_keep(text) if text.lstrip().startswith("{") else None
    if not _is_own_turn(turn):
        return {}
    return {**turn, "confidence_from": None if turn.get("confidence") is None else "stated"}


def _is_own_turn(turn: Any) -> bool:
    if not isinstance(turn, dict) or len(turn) < 2 or not turn.keys() <= _TURN_KEYS:
        return False
    confidence = turn.get("confidence")
    return (
        isinstance(turn.get("reply"), str)
        and isinstance(turn.get("profile"), dict | None)
        and turn.get("route") in ("agent", "person", None)
        and (confidence is None or (type(confidence) in (int, float) and 0 <= confidence <= 1))
    )
