"""Cases in a sheet, a row for each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args
from unicodedata import normalize

from reviewer.basics.errors import Problem
from reviewer.formats.readers.conversations.imported_transcript import as_id, case_id_for
from reviewer.formats.readers.conversations.tidy import Notes
from reviewer.formats.readers.files.named_rows import NamedRows
from reviewer.formats.readers.files.rows import BadRow, Place, attempt, filled, shown
from reviewer.formats.readers.sources.sheet_columns import outputs
from reviewer.model.suite import Case, Difficulty, Route

_COLUMNS = ("message", "rule", "id", "expect", "route", "difficulty")


@dataclass
class SheetCase:
    place: Place
    rule: str  # empty if the row names none
    case: Case
    notes: Notes


class CaseSheet(NamedTuple):
    rows: NamedRows

    @property
    def format(self) -> str:
        answers = outputs(self.rows.columns)
        return "cases" + (f" (for runs, give --input-column message --output-column {answers[0]})" if answers else "")

    def read(self) -> Iterator[SheetCase | Problem]:
        self.rows.require_once(_COLUMNS)
        blank = dict.fromkeys(_COLUMNS, "")
        for row in self.rows.read():
            yield row if isinstance(row, Problem) else attempt(row.place, _case, blank | row.cells)


def _case(place: Place, cells: dict[str, str]) -> SheetCase:
    if not (message := cells["message"]):
        raise BadRow('"message" is empty. Write what the human says.')
    fields = {
        "id": as_id(cells["id"]) or case_id_for(message, message),
        "difficulty": _choice(cells, "difficulty", Difficulty),
        "turns": [message],
        "expect": cells["expect"],
        "route": _choice(cells, "route", Route),
    }
    unread = [name for name, cell in cells.items() if cell and name not in _COLUMNS]
    notes = Counter(f"Cells left out of the column {shown(name)}, which is no field of a case" for name in unread)
    return SheetCase(place, cells["rule"], Case(**filled(fields)), notes)


def _choice(cells: dict[str, str], column: str, kind: Any) -> str:
    choices, value = get_args(kind), normalize("NFKC", cells[column]).lower().rstrip(".")
    if value and value not in choices:
        raise BadRow(f'"{column}" is {shown(cells[column])}. Use one of: {", ".join(choices)}.')
    return value
