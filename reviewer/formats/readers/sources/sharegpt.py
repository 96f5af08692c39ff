"""ShareGPT: `conversations` of `{from, value}`. Apart from its messages, a row is read as a chat transcript."""

from collections.abc import Iterator
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.files.json_rows import parse_or_keep
from reviewer.formats.readers.files.rows import BadRow, Place, attempt, has, shown
from reviewer.formats.readers.sources import chat_log

_LISTS = ("conversations", "conversation")


def recognises(row: Any) -> bool:
    if isinstance(row, list):
        return any(has(message, "from", "value") for message in row)
    return not has(row, "messages") and any(has(row, key) for key in _LISTS)


def read(place: Place, row: Any) -> Iterator[Transcript | Problem]:
    yield attempt(place, _transcript, {"conversations": row} if isinstance(row, list) else dict(row))


def _transcript(place: Place, row: JsonObject) -> Transcript:
    key = next(key for key in _LISTS if has(row, key))
    messages = row.pop(key)
    if not isinstance(messages, list):
        raise BadRow(f'"{key}" is {shown(messages)}, but should be a list of messages.')
    return chat_log.transcript(place, row | {"messages": list(map(_message, messages))}, "sharegpt")


def _message(given: Any) -> Any:
    if not has(given, "from"):
        return given
    message = {{"from": "role", "value": "content"}.get(key, key): value for key, value in given.items()}
    if str(message["role"]).lower() not in ("function_call", "tool_call"):
        return message
    text = message.get("content")
    calls = parse_or_keep(text) if isinstance(text, str) else text
    calls = calls if isinstance(calls, list) else [calls]
    if all(has(call, "name") for call in calls):
        return message | {"role": "assistant", "content": None, "tool_calls": calls}
    return message | {"role": "assistant"}  # a malformed call is still what the agent said
