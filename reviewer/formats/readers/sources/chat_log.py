"""Chat transcripts: `{"messages": [...]}` or a bare list of messages, in OpenAI's shape or Anthropic's."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.text import as_json
from reviewer.formats.readers.conversations import vercel
from reviewer.formats.readers.conversations.imported_transcript import Transcript, as_id, as_share, suggestion
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.offered_tools import offered_tools
from reviewer.formats.readers.files.json_rows import is_message, parse_or_keep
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
    return isinstance(row, list) and any(map(is_message, row))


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
    as_given = make(conversation=_conversation(row.system, row.messages))
    unfolded = vercel.unfolded(row.messages)
    if unfolded == row.messages:
        return as_given
    return make(conversation=_conversation(row.system, unfolded), as_first_read=as_given)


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
