"""Conversations in a CSV or TSV file, a row for each message."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from reviewer.basics.errors import BadInput, Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.conversations.messages import ROLES, Conversation
from reviewer.formats.readers.files.json_rows import parse_or_keep
from reviewer.formats.readers.files.rows import BadRow, Place, attempt, filled
from reviewer.formats.sheets import Sheet, SheetRow, folded, whole_number

REORDERED = "Conversations whose rows were put in the order of their numbers or times"

ROLE_COLUMNS = ("role", "speaker", "sender", "message_role")
_PERHAPS_ROLE = ("author", "from", "type", "source", "who")
_TEXT = ("content", "message", "text", "content_md", "message_content", "message_text", "body", "utterance", "value")
_THREADS = ("conversation", "conv", "thread", "session", "chat", "dialogue", "dialog", "ticket", "trace")
_CONVERSATION = tuple(thread + ending for thread in _THREADS for ending in ("_id", "id", ""))
_ORDER = ("message_index", "position", "sequence", "turn", "turn_index", "timestamp", "created_at", "sent_at")
_RENAME = "If the rows are cases, rename the column {!r}."


class _Columns(NamedTuple):
    conversation: str
    role: str
    text: str
    order: str  # empty if there is none


def role_column(sheet: Sheet) -> str | None:
    """A column with another name than `role` counts only if it says somewhere that the agent speaks."""
    if "role" in sheet.columns:
        return "role"
    for name in (*ROLE_COLUMNS, *_PERHAPS_ROLE):
        if name in sheet.columns and any(
            ROLES.get(folded(row.cells.get(name, ""))) == "assistant" for row in sheet.rows
        ):
            return name
    return None


def read(place: Place, sheet: Sheet, role: str) -> Iterator[Transcript | Problem]:
    if sheet.problems:  # to skip such a row would leave some conversation without one of its messages
        raise BadInput(sheet.problems)
    columns = _columns(place, sheet, role)
    conversations: dict[str, list[SheetRow]] = {}
    for row in sheet.rows:
        name = whole_number(row.cells.get(columns.conversation, ""))
        if not name:
            raise place._replace(line=row.line).refusal(f'"{columns.conversation}" is empty. Fill it in on every row.')
        conversations.setdefault(name, []).append(row)
    for name, rows in conversations.items():
        yield attempt(place._replace(line=rows[0].line), _transcript, name, rows, columns)


def _columns(place: Place, sheet: Sheet, role: str) -> _Columns:
    conversation, text = _first_of(_CONVERSATION, sheet), _first_of(_TEXT, sheet)
    if not conversation and len({row.cells["id"] for row in sheet.rows}) < len(sheet.rows):
        conversation = _first_of(("id",), sheet)  # an id that rows share is not that of a message
    for column, usual_name in ((conversation, "conversation_id"), (text, "message")):
        if not column:
            lacking = f"This sheet has a message in each row, but no column {usual_name!r}. Add or rename one."
            raise place.refusal(f"{lacking} {_RENAME.format(role)}")
    if twice := [name for name in (conversation, role, text) if sheet.columns.count(name) > 1]:
        raise place.refusal(f"Two columns are named {twice[0]!r}. Rename or delete one.")
    return _Columns(conversation, role, text, _first_of(_ORDER, sheet))


def _first_of(names: tuple[str, ...], sheet: Sheet) -> str:
    return next((name for name in names if name in sheet.columns), "")


def _transcript(place: Place, name: str, rows: list[SheetRow], columns: _Columns) -> Transcript:
    conversation, ordered = Conversation(), _in_order(rows, columns.order)
    for row in ordered:
        try:
            conversation.add(_message(row.cells, columns))
        except BadRow as error:
            raise BadRow(f"The message on line {row.line} {error} {_RENAME.format(columns.role)}") from None
    return Transcript(
        place=place,
        source="sheet",
        conversation=conversation,
        origin=[name],
        model=next((row.cells["model"] for row in ordered if row.cells.get("model")), ""),
        details={"fields": {columns.conversation: name}},
        notes=Counter({REORDERED: int(ordered != rows)}),
    )


def _in_order(rows: list[SheetRow], column: str) -> list[SheetRow]:
    """By numbers or ISO times. With any other cell in that column, the sheet's own order stands."""
    for read_cell in (float, datetime.fromisoformat):
        try:
            return sorted(rows, key=lambda row: read_cell(row.cells.get(column, "")))
        except (ValueError, TypeError):
            continue
    return rows


def _message(cells: dict[str, str], columns: _Columns) -> JsonObject:
    used = (columns.conversation, columns.role, columns.text)
    message = filled({name: cell for name, cell in cells.items() if name not in used})
    if "tool_calls" in message:
        message["tool_calls"] = parse_or_keep(message["tool_calls"])
    return message | {"role": folded(cells.get(columns.role, "")) or None, "content": cells.get(columns.text, "")}
