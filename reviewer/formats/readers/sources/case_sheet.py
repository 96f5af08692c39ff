"""Cases in a CSV or TSV file, a row for each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args
from unicodedata import normalize

from reviewer.basics.errors import Problem
from reviewer.formats.readers.conversations.imported_transcript import as_id, case_id_for
from reviewer.formats.readers.conversations.tidy import Notes
from reviewer.formats.readers.files.rows import BadRow, Place, attempt, filled, shown
from reviewer.formats.sheets import Sheet
from reviewer.model.suite import Case, Difficulty, Route

OPTIONAL = ("rule", "id", "expect", "route", "difficulty")


@dataclass
class SheetCase:
    place: Place
    rule: str  # empty if the row names none
    case: Case
    notes: Notes


def read(place: Place, sheet: Sheet) -> Iterator[SheetCase | Problem]:
    if "message" not in sheet.columns:
        raise place.refusal("This sheet has no column 'message'. Add or rename one.")
    cases = [attempt(place._replace(line=row.line), _case, row.cells) for row in sheet.rows]
    yield from sheet.problems
    yield from cases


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
    unread = [name for name, cell in cells.items() if cell and name not in ("message", *OPTIONAL)]
    notes = Counter(f"Cells left out of the column {shown(name)}, which is no field of a case" for name in unread)
    return SheetCase(place, cells["rule"], Case(**filled(fields)), notes)


def _choice(cells: dict[str, str], column: str, kind: Any) -> str:
    choices, value = get_args(kind), normalize("NFKC", cells[column]).lower().rstrip(".")
    if value and value not in choices:
        raise BadRow(f'"{column}" is {shown(cells[column])}. Use one of: {", ".join(choices)}.')
    return value
