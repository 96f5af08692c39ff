"""Chat transcripts: `{"messages": [...]}` or a bare list of messages, in any shape of `chat_shape`."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.text import as_json
from reviewer.formats.readers.conversations import model_call, vercel
from reviewer.formats.readers.conversations.chat_shape import as_chat, is_any_message, shape_of
from reviewer.formats.readers.conversations.content_parts import as_blocks
from reviewer.formats.readers.conversations.digging import dig, dig_text, without
from reviewer.formats.readers.conversations.imported_transcript import Transcript, as_id, as_share, suggestion
from reviewer.formats.readers.conversations.messages import ROLES, Conversation
from reviewer.formats.readers.conversations.named_scores import scores_in, suggestion_from
from reviewer.formats.readers.conversations.offered_tools import offered_tools
from reviewer.formats.readers.conversations.tidy import Notes
from reviewer.formats.readers.files.json_rows import parse_or_keep
from reviewer.formats.readers.files.rows import BadRow, ForeignRecord, Place, attempt, has, shown, with_known_keys
from reviewer.model.transcript import text_of
from reviewer.model.verdict import Suggestion


class _ChatRow(ForeignRecord):
    messages: list[Any]
    id: str | None = None
    case: str | None = None
    score: Any = None
    model: Any = None
    system: Any = None
    tools: Any = None
    functions: Any = None


_KEYS = frozenset(_ChatRow.model_fields)


def recognises(row: Any) -> bool:
    if isinstance(row, dict):
        return has(with_known_keys(row, ["messages"]), "messages")
    return isinstance(row, list) and any(map(is_any_message, row))


def read(place: Place, row: Any) -> Iterator[Transcript | Problem]:
    yield attempt(place, transcript, {"messages": row} if isinstance(row, list) else row)


def transcript(place: Place, fields: dict[str, Any], source: str = "chat") -> Transcript:
    fields = with_known_keys(fields, _KEYS)
    row = _ChatRow.model_validate(fields | {key: _undo_table(key, fields[key]) for key in _KEYS & fields.keys()})
    run_id = (row.id or "").strip()
    if not run_id.isprintable():
        raise BadRow(f'"id" is {shown(row.id)}, but should be printable text on one line.')
    make = partial(
        Transcript,
        place=place,
        source=source,
        id=run_id,
        case_id=as_id(row.case or ""),
        score=_score(row.score),
        model=text_of(row.model, parts=False),
        details={"tools": offered_tools(row.tools or row.functions or []), "fields": row.rest},
    )
    first = _first_reading(make, row)
    unfolded = vercel.unfolded(row.messages)
    if first and unfolded != row.messages:  # suites hold these rows as `unfolded` reads them too
        first = make(conversation=_conversation(row.system, unfolded), as_first_read=first)
    return _whole_reading(partial(make, source=shape_of(row.messages)) if source == "chat" else make, row, first)


def _whole_reading(make: Callable[..., Transcript], row: _ChatRow, first: Transcript | None) -> Transcript:
    messages = as_chat(row.messages)
    response = _response_beside(row, messages)
    if first and (messages, response, row.rest.get("reward")) == (row.messages, None, None):
        return first
    notes: Notes = Counter({model_call.SEVERAL_CHOICES: int(model_call.has_several_choices(response))})
    system = as_blocks(row.system) if isinstance(row.system, list) else row.system
    model = model_call.model_in(dict(row), response) or model_call.model_among(row.messages)
    tools = offered_tools(model_call.tools_in(dict(row)))
    return make(
        conversation=_conversation(system, messages + as_chat(model_call.answered_in(response))),
        error=model_call.error_in(response) or None,
        score=_score(row.score) or suggestion_from(scores_in(row.rest), notes),
        model=model,
        usage=model_call.usage_in(response),
        details={"tools": tools, "fields": without(row.rest, "tool_config")},
        notes=notes,
        as_first_read=first,
    )


def _first_reading(make: Callable[..., Transcript], row: _ChatRow) -> Transcript | None:
    """None if a release that knew only the shapes of OpenAI and Anthropic refused the row."""
    conversation = Conversation()
    system = [{"role": "system", "content": row.system}] if row.system else []
    return None if conversation.add_all(system + row.messages) else make(conversation=conversation)


def _response_beside(row: _ChatRow, messages: list[Any]) -> Any:
    """A logged request may have its response in the same row."""
    if not messages or ROLES.get(dig_text(messages[-1], "role").strip().lower()) == "assistant":
        return None
    if dig(row.rest, "choices", "output.message", "error_str"):
        return row.rest
    return dig(row.rest, "response") or None


def _conversation(system: Any, messages: list[Any]) -> Conversation:
    conversation = Conversation()
    if system:
        conversation.add({"role": "system", "content": system})
    return conversation.extend(messages)


def _undo_table(key: str, value: Any) -> Any:
    """Undoes what a trip through a table does: 7 becomes 7.0, a gap NaN, and a list JSON text."""
    if isinstance(value, float):
        if math.isnan(value):
            return None
        return int(value) if value.is_integer() else value
    return parse_or_keep(value) if value and isinstance(value, str) and key in ("messages", "tools") else value


def _score(value: Any) -> Suggestion | None:
    if value in (None, ""):
        return None
    share = as_share(value)
    if share is None or not 0 <= share <= 1:
        raise BadRow(f'"score" is {shown(value)}, but should be true, false or a number from 0 to 1.')
    return suggestion(share, f"score {as_json(share) if isinstance(share, bool) else format(share, 'g')}")
