"""Conversations in a sheet, a row for each message."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.conversations.messages import ROLES, Conversation
from reviewer.formats.readers.conversations.tidy import Notes
from reviewer.formats.readers.files.named_rows import NamedRows, Row, quoted, structured
from reviewer.formats.readers.files.rows import BadRow, Place, attempt, filled, has, shown
from reviewer.formats.readers.sources import sheet_columns
from reviewer.formats.readers.sources.sheet_columns import ColumnFlags
from reviewer.formats.sheets import folded

_REORDERED = "Conversations whose rows were put in the order of their numbers or times"
_NOT_ORDERED = (
    "Conversations left in the order of their rows, which may be wrong "
    "(to sort by {}, {}give every row a number, or a time written as 2025-01-31 14:05:00)"
)
_AS_JSON = "Messages whose words are parts as JSON text, which is shown as it came, without tool calls"
_RENAME = "If the rows are cases, rename the column {!r}."


class MessageSheet(NamedTuple):
    rows: NamedRows
    conversation: str
    role: str
    text: str

    @property
    def format(self) -> str:
        return f'a message a row (who speaks: "{self.role}"; words: "{self.text}"; conversation: "{self.conversation}")'

    def read(self) -> Iterator[Transcript | Problem]:
        for name, rows in self.rows.grouped(self.conversation):
            if not name:
                raise rows[0].place.refusal(f'"{self.conversation}" is empty. Fill it in on every row.')
            yield attempt(rows[0].place, self._transcript, name, rows)

    def _transcript(self, place: Place, name: str, rows: list[Row]) -> Transcript:
        ordered, notes = in_order(rows, self.rows)
        return Transcript(
            place=place,
            source="sheet",
            conversation=self._conversation(ordered),
            origin=[name],
            model=next((row.cells["model"] for row in ordered if row.cells.get("model")), ""),
            details={"fields": {self.conversation: name}},
            notes=notes + Counter({_AS_JSON: sum(map(self._holds_parts, rows))}),
        )

    def _conversation(self, rows: list[Row]) -> Conversation:
        """A third party, such as a supervisor, is shown as it came. Any other fault makes the conversation bad."""
        conversation, messages = Conversation(), list(map(self._message, rows))
        has_both_sides = {"user", "assistant"} <= {ROLES.get(message["role"]) for message in messages}
        for row, message in zip(rows, messages, strict=True):
            if has_both_sides and message["role"] and message["role"] not in ROLES:
                conversation.add_all([message])
                continue
            try:
                conversation.add(message)
            except BadRow as error:
                where = f"on line {row.place.line}" if row.place.line else f"in {row.place.part}"
                raise BadRow(f"The message {where} {error} {_RENAME.format(self.role)}") from None
        return conversation

    def _holds_parts(self, row: Row) -> bool:
        value = None if self.text in row.nested else structured(row.cells.get(self.text, ""))
        return has(value, "parts") or (isinstance(value, list) and any(has(part, "type") for part in value))

    def _message(self, row: Row) -> JsonObject:
        cells: JsonObject = row.cells | row.nested
        used = (self.conversation, self.role, self.text)
        message = filled({name: cell for name, cell in cells.items() if name not in used})
        if isinstance(message.get("tool_calls"), str):
            message["tool_calls"] = structured(message["tool_calls"])
        return message | {"role": folded(row.cells.get(self.role, "")) or None, "content": cells.get(self.text, "")}


def role_column(rows: NamedRows, flags: ColumnFlags) -> str:
    """A column with another name than `role` counts only if it says somewhere that the agent speaks."""
    if named := rows.first_of([*flags.among("role", rows.columns), "role"]):
        return named
    for name in (*sheet_columns.ROLE, *sheet_columns.PERHAPS_ROLE):
        if name in rows.columns and any(ROLES.get(folded(r.cells.get(name, ""))) == "assistant" for r in rows.good()):
            return name
    return ""


def message_sheet(rows: NamedRows, role: str, flags: ColumnFlags) -> MessageSheet:
    flags.take("role", rows.columns)
    text = rows.first_of([*flags.take("text", rows.columns), *sheet_columns.TEXT])
    conversation = rows.first_of([*flags.take("conversation", rows.columns), *sheet_columns.CONVERSATION])
    if not conversation and "id" in rows.columns and _shares_ids(rows):
        conversation = "id"
    for column, flag, usual_name in ((conversation, "conversation", "conversation_id"), (text, "text", "message")):
        if not column:
            raise rows.place.refusal(
                f"This has a message in each row, but no column {usual_name!r}. It has {quoted(rows.columns)}. "
                f"Add that column, or name one with --{flag}-column. {_RENAME.format(role)}"
            )
    rows.require_once((conversation, role, text))
    return MessageSheet(rows, conversation, role, text)


def _shares_ids(rows: NamedRows) -> bool:
    """An id that rows share is not that of a message."""
    return max(Counter(row.cells.get("id", "") for row in rows.good()).values(), default=0) > 1


def in_order(rows: list[Row], sheet: NamedRows) -> tuple[list[Row], Notes]:
    """By numbers or ISO times. Otherwise the sheet's own order stands: 1/2/2025 may be in January or in February."""
    column = sheet.first_of(sheet_columns.ORDER) or sheet.first_of(sheet_columns.PERHAPS_ORDER)
    if len(rows) == 1 or not (column and any(row.cells.get(column) for row in rows)):
        return rows, Counter()
    ordered = _sorted_by(column, rows)
    if ordered == rows:
        return rows, Counter()
    if ordered and column in sheet_columns.ORDER:
        return ordered, Counter([_REORDERED])
    rename = "" if column in sheet_columns.ORDER else 'name it "timestamp", and '
    return rows, Counter([_NOT_ORDERED.format(shown(column), rename)])


def _sorted_by(column: str, rows: list[Row]) -> list[Row] | None:
    for read_cell in (_number, datetime.fromisoformat):
        with suppress(ValueError, TypeError):  # times with and without a zone cannot be compared
            return sorted(rows, key=lambda row: read_cell(row.cells.get(column, "")))
    return None


def _number(cell: str) -> float:
    if math.isnan(number := float(cell)):  # a gap, as pandas writes it
        raise ValueError(cell)
    return number
