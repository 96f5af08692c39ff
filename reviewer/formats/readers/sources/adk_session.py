"""A session of Google's Agent Development Kit, or a bare list of its events. Each event holds a Gemini message."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject, digest
from reviewer.formats.readers.conversations.chat_shape import as_chat
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_text, unpacked, without
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.model_call import model_in
from reviewer.formats.readers.conversations.named_scores import scores_in, suggestion_from
from reviewer.formats.readers.files.rows import Place, attempt, filled, has
from reviewer.formats.readers.traces.span import NO_TIMES, Span, moment

_SILENT = "Events that hold no message, or only a piece of a streamed one, and were left out"
_NO_SESSION = (
    "Runs made of events that name no session, so that conversations may be joined or split "
    '(give each event a "session_id", or import whole sessions)'
)


def is_event(value: Any) -> bool:
    is_other = dig(value, "role", "messages") is not None or not isinstance(dig(value, "author"), str)
    return not is_other and dig(value, "invocation_id", "content.parts") is not None


def recognises(row: Any) -> bool:
    return any(map(is_event, as_list(dig(row, "events") or row))) and not has(row, "messages")


def names_its_session(value: Any) -> bool:
    """As a row of ADK's table of events does. The events of several sessions may then be mixed."""
    return is_event(value) and dig(value, "session_id") is not None


def read(place: Place, row: Any) -> Iterator[Transcript | Span | Problem]:
    events = as_list(dig(row, "events") or row)
    if all(map(names_its_session, as_list(row))) or _holds_several_sessions(row, events):
        yield from (_waiting(place, event) for event in events)
    else:
        yield attempt(place, _transcript, row if dig(row, "events") else {"events": row})


def transcript_of_events(place: Place, spans: list[Span]) -> Transcript:
    is_timed = all(span.start for span in spans)
    if is_timed:
        spans = sorted(spans, key=lambda span: span.start)
    transcript = _transcript(place, spans[0].details | {"events": [span.input for span in spans]})
    transcript.notes[NO_TIMES] += not is_timed
    return transcript


def _holds_several_sessions(row: Any, events: list[Any]) -> bool:
    if dig(row, "id") or not all(map(is_event, events)):
        return False
    names = ({dig_text(event, name) for event in events} - {""} for name in ("user_id", "session_id"))
    return any(len(of_one_kind) > 1 for of_one_kind in names)


def _waiting(place: Place, event: JsonObject) -> Span:
    session = filled({name: dig_text(event, name) for name in ("app_name", "user_id", "session_id")})
    return Span(
        place=place,
        source="adk",
        kind="event",
        trace=digest("adk", session),
        id="" if event.get("partial") else dig_text(event, "id"),  # the pieces of a streamed event may share its id
        start=moment(event.get("timestamp")),
        input=event | filled({"content": unpacked(event.get("content"))}),
        details=session,
    )


def _transcript(place: Place, session: JsonObject) -> Transcript:
    events = as_list(session["events"])
    spoken = [event for event in events if not is_event(event) or _says_something(event)]
    notes = Counter({_SILENT: len(events) - len(spoken)})
    notes[_NO_SESSION] += not dig_text(session, "id", "session_id") and not all(map(names_its_session, events))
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
