"""Runs in a sheet with a column for what the agent was given, and one for what it answered."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.imported_transcript import Transcript, as_id, as_share, suggestion
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.files.named_rows import NamedRows, Row, quoted, structured
from reviewer.formats.readers.files.rows import BadRow, Place, attempt, filled, shown
from reviewer.formats.readers.sources import sheet_columns
from reviewer.formats.readers.sources.cell_messages import as_messages, continued, role_of
from reviewer.formats.readers.sources.message_sheet import in_order
from reviewer.formats.readers.sources.sheet_columns import ColumnFlags
from reviewer.formats.sheets import folded, whole_number
from reviewer.model.verdict import Suggestion

_SYSTEM = ("system", "system_prompt", "system_message")
_HISTORY = ("history", "chat_history", "conversation_history")
_AS_JSON = "Inputs and outputs that hold JSON other than messages, which is shown as it came"
_MODEL = ("model", "model_name")


class PairSheet(NamedTuple):
    rows: NamedRows
    inputs: list[str]
    output: str  # empty where the input is a whole conversation
    conversation: str  # these three are empty if there is no such column
    expect: str
    score: str

    @property
    def format(self) -> str:
        uses = {"output": self.output, "conversation": self.conversation, "expected": self.expect, "score": self.score}
        parts = [f"{'input' if self.output else 'messages'}: {quoted(self.inputs)}"]
        parts += [f"{use}: {shown(column)}" for use, column in uses.items() if column]
        used = (*self.inputs, *uses.values(), *_SYSTEM, *_HISTORY, *_MODEL, "case")
        if others := [name for name in self.rows.columns if name not in used]:
            parts.append(f"kept only in each run's details: {quoted(others)}")
        return f"{'inputs and outputs' if self.output else 'conversations'} ({'; '.join(parts)})"

    def read(self) -> Iterator[Transcript | Problem]:
        if self.conversation:
            for name, rows in self.rows.grouped(self.conversation):
                yield attempt(rows[0].place, self._transcript, name, rows)
        else:
            for row in self.rows.read():
                yield row if isinstance(row, Problem) else attempt(row.place, self._transcript, "", [row])

    def _transcript(self, place: Place, name: str, rows: list[Row]) -> Transcript:
        ordered, notes = in_order(rows, self.rows)
        last, others = ordered[-1].cells, [self._other_cells(row, alone=len(rows) == 1) for row in ordered]
        messages, given = self._messages(ordered)
        fields = others[0] if len(rows) == 1 else {"rows": others}
        return Transcript(
            place=place,
            source="sheet",
            conversation=Conversation().extend(messages),
            given=given,
            origin=[name, whole_number(last.get("id", ""))],  # so a column of remarks can be added to the sheet
            case_id=as_id(last.get("case", "")),
            expect=last.get(self.expect, "") if self.expect else "",
            score=_score(last.get(self.score, "")) if self.score and len(rows) == 1 else None,
            model=next((last[column] for column in _MODEL if last.get(column)), ""),
            details={"fields": filled({self.conversation: name}) | fields},
            notes=notes + Counter({_AS_JSON: sum(map(self._json_cells, rows))}),
        )

    def _messages(self, rows: list[Row]) -> tuple[list[Any], int]:
        """With how many of them the agent was first given."""
        opening = self._asked(rows[0])
        if not opening and len(rows) == 1:
            raise BadRow(f"{quoted(self.inputs)} is empty. Write what the agent was given.")
        messages: list[Any] = []
        for row in rows:
            messages = continued(continued(messages, self._asked(row)), self._answered(row))
        system = {"role": "system", "content": rows[0].cells.get(self.rows.first_of(_SYSTEM) or _SYSTEM[0])}
        before = [system] if system["content"] and system not in messages else []
        return before + messages, len(before + opening) if self.output else 0

    def _answered(self, row: Row) -> list[Any]:
        answer = self.output and row.cells.get(self.output)
        return (as_messages(answer) or [{"role": "assistant", "content": answer}]) if answer else []

    def _asked(self, row: Row) -> list[Any]:
        cells = [cell for cell in map(row.cells.get, self.inputs) if cell]
        messages = [message for name in self._history(row) for message in as_messages(row.cells[name])]
        texts = []
        for cell in cells:
            listed = as_messages(cell)
            messages += listed
            texts += [] if listed else [cell]
        return messages + ([{"role": "user", "content": "\n\n".join(texts)}] if texts else [])

    def _json_cells(self, row: Row) -> int:
        cells = (row.cells.get(name, "") for name in (*self.inputs, self.output) if name)
        return sum(not isinstance(structured(cell), str) and not as_messages(cell) for cell in cells)

    def _history(self, row: Row) -> list[str]:
        return [name for name in _HISTORY if name not in self.inputs and as_messages(row.cells.get(name, ""))]

    def _other_cells(self, row: Row, alone: bool) -> JsonObject:
        used = [*self.inputs, self.output, self.conversation, *self._history(row)]
        if alone:
            used += [self.rows.first_of(_SYSTEM), self.rows.first_of(_MODEL), "case"]
        cells: JsonObject = row.cells | row.nested
        return filled({name: cell for name, cell in cells.items() if not name or name not in used})


def candidates(rows: NamedRows, flags: ColumnFlags) -> tuple[list[str], list[str]]:
    """The columns that may be the input, and those that may be the output."""
    inputs, outputs = flags.among("input", rows.columns), flags.among("output", rows.columns)
    free = [name for name in rows.columns if name not in inputs + outputs]
    inputs, outputs = inputs or sheet_columns.inputs(free), outputs or sheet_columns.outputs(free)
    lists = _lists_of_messages(rows, but=inputs + outputs)
    return (inputs, outputs or [name for name in lists if name not in _HISTORY]) if inputs else (lists, outputs)


def pair_sheet(rows: NamedRows, flags: ColumnFlags) -> PairSheet | None:
    """None if the rows lack an input or an output. Raises BadInput if either could be more than one column."""
    inputs, outputs = candidates(rows, flags)
    if not inputs or not (outputs or {*inputs} <= {*_lists_of_messages(rows)}):
        return None
    flags.take("output", rows.columns)
    _require_settled(rows, input=[] if flags.take("input", rows.columns) else inputs, output=outputs)
    rows.require_once(inputs + outputs)
    free = [name for name in rows.columns if name not in inputs + outputs]
    threads = [*flags.take("conversation", free), *sheet_columns.CONVERSATION_ID]
    expect = next(iter(sheet_columns.expected(free)), "")
    score = "score" if "score" in free and _scores_are_shares(rows) else ""
    return PairSheet(rows, inputs, "".join(outputs), rows.first_of(threads), expect, score)


def _require_settled(rows: NamedRows, **candidates: list[str]) -> None:
    if doubts := [_which(flag, names) for flag, names in candidates.items() if len(names) > 1]:
        raise rows.place.refusal(" ".join(doubts))


def _which(flag: str, names: list[str]) -> str:
    join = " Repeat the flag to join several." if flag == "input" else ""
    return f"The {flag} could be any of the columns {quoted(names)}. Say which, as in --{flag}-column {names[0]}.{join}"


def _lists_of_messages(rows: NamedRows, but: Sequence[str] = ()) -> list[str]:
    """The columns that hold an answer among their messages, going by the first row."""
    first = next(rows.good(), None)
    return (
        [name for name, cell in first.cells.items() if name not in ("", *but) and _has_an_answer(cell)] if first else []
    )


def _has_an_answer(cell: str) -> bool:
    return cell.startswith("[") and "assistant" in map(role_of, as_messages(cell))


def _scores_are_shares(rows: NamedRows) -> bool:
    """On a scale from 1 to 5, a 1 must not suggest kept."""
    shares = (_share(row.cells.get("score", "")) for row in rows.good())
    return all(0 <= share <= 1 for share in shares if share is not None)


def _share(cell: str) -> float | None:
    """Also as a spreadsheet shows it: 0,9 or 90%."""
    number = as_share(folded(cell).replace(",", ".").removesuffix("%"))
    return number / 100 if number and cell.endswith("%") else number


def _score(cell: str) -> Suggestion | None:
    share = _share(cell)
    return None if share is None else suggestion(share, f"score {cell}")
