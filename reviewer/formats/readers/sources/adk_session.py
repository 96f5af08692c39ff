"""A session of Google's Agent Development Kit, or a bare list of its events. Each event holds a Gemini message."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.chat_shape import as_chat
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_text, without
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.model_call import model_in
from reviewer.formats.readers.conversations.named_scores import scores_in, suggestion_from
from reviewer.formats.readers.files.rows import Place, attempt, filled, has

_SILENT = "Events that hold no message, or only a piece of a streamed one, and were left out"


def is_event(value: Any) -> bool:
    is_other = dig(value, "role", "messages") is not None or not isinstance(dig(value, "author"), str)
    return not is_other and dig(value, "invocation_id", "content.parts") is not None


def recognises(row: Any) -> bool:
    return any(map(is_event, as_list(dig(row, "events") or row))) and not has(row, "messages")


def read(place: Place, row: Any) -> Iterator[Transcript | Problem]:
    yield attempt(place, _transcript, row if dig(row, "events") else {"events": row})


def _transcript(place: Place, session: JsonObject) -> Transcript:
    events = as_list(session["events"])
    spoken = [event for event in events if not is_event(event) or _says_something(event)]
    notes = Counter({_SILENT: len(events) - len(spoken)})
    return Transcript(
        place=place,
        source="adk",
        conversation=Conversation().extend(as_chat(list(map(_with_role, spoken)))),
        error=_last_error(events),
        score=suggestion_from(scores_in(session), notes),
        model=model_in(*events),
        details={"fields": filled(without(session, "events"))},
        notes=notes,
    )


def _says_something(event: JsonObject) -> bool:
    return (
        bool(dig(event, "content.parts", "content")) and dig(event, "content.parts") != [] and not event.get("partial")
    )


def _with_role(event: Any) -> Any:
    if not is_event(event) or not isinstance(event.get("content"), dict):
        return event
    role = event["content"].get("role") or ("user" if event["author"] == "user" else "model")
    return event | {"content": event["content"] | {"role": role}}


def _last_error(events: list[Any]) -> str | None:
    """An error that the session went on from did not end it."""
    for event in reversed(events):
        if dig(event, "content.parts"):
            break
        if error := dig_text(event, "error_message", "error_code"):
            return error
    return None
