"""What only a row of our own workbook says: who filled it in, what they had in view, and the turn at fault."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed, one_line
from reviewer.formats.sheets import Sheet, folded, whole_number
from reviewer.formats.writers.workbook_stamp import Stamp
from reviewer.model.totals.standing import in_force
from reviewer.model.verdict import Event, InView
from reviewer.review.marking import Mark, mode_name
from reviewer.workspace.workspace import Workspace

ANSWERS = ("verdict", "comment", "turn", "failure_modes")
REWORDED = (
    "the rule or the case was reworded after this sheet was exported, or this row's run or rule was changed. "
    "If the verdict holds as things now stand, empty the row's `exported` cell and check its reviewer."
)
_MIXED_UP = (
    "this row's conversation or rule text is not what was exported with its run: the cell was edited, or only some "
    "columns were sorted. Put it back. If the verdict is about this run and rule, empty the row's `exported` cell."
)


def is_workbook(sheet: Sheet) -> bool:
    """By its cells, as it may have been saved as CSV."""
    has_our_columns = {"conversation", "rule_text", "exported"} <= {*sheet.columns}
    return has_our_columns or any(Stamp.read(row.cells["exported"]) for row in sheet.rows)


def has_pop_up_notes(path: Path) -> bool:
    """What a spreadsheet program calls a comment. It is kept apart from the cells, which are all that is read."""
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    with zipfile.ZipFile(path) as packed:
        return any(name.startswith(("xl/comments", "xl/threadedComments")) for name in packed.namelist())


class WorkbookRows:
    def __init__(self, workspace: Workspace, sheet: Sheet, file: str, vouched: bool) -> None:
        """Whoever reads a workbook in is seldom the one who filled it in, so their name is never assumed."""
        self._workspace = workspace
        self._names = list({folded(name): name for _, cells in sheet.rows if (name := cells["reviewer"])}.values())
        if self._names:
            return
        if not vouched and any(_is_filled_in(cells) for _, cells in sheet.rows):
            raise UserError(
                f"{file}: nobody's name is under Reviewer, so nothing was saved. "
                "Write it in one row, or give --reviewer NAME for the person who filled this in."
            )
        self._names = [workspace.reviewer]

    def name_in(self, cells: dict[str, str]) -> str:
        if not cells["reviewer"] and len(self._names) > 1:
            names = one_line(listed(self._names, 4), 120)
            raise UserError(f"this row has no reviewer, and the sheet names several ({names}). Write whose it is.")
        return cells["reviewer"] or self._names[0]

    def completed(self, new: Mark, cells: dict[str, str]) -> Mark:
        tags = tuple(mode_name(name) for name in re.split("[;\n]", cells["failure_modes"]) if name.strip())
        new = replace(new, tags=tags, in_view=self._in_view(new, cells) if cells["exported"] else None)
        if not cells["turn"]:
            return new
        turn = self._turn(new, cells["turn"])
        if new.verdict == "broken" or (new.verdict is None and (new.comment or tags)):
            return replace(new, turn=turn)
        return replace(new, comment=f"Turn {turn}. {new.comment}".strip())  # only a broken run has a turn at fault

    def adds_something(self, new: Mark) -> bool:
        """Not if it is what this person's last sheet said, whatever they have done in the app since."""
        wording = self._workspace.wording_id(new.run.address, new.rule or new.run.rule)
        subject = ("import", new.reviewer, new.run.id, new.rule, wording)
        for old in reversed(in_force(self._workspace.events_of(new.run.address))):
            if (old.via, old.reviewer, old.run, old.rule, old.wording) == subject:
                return _said(old) != _said(new)
        return True

    def _in_view(self, new: Mark, cells: dict[str, str]) -> InView | None:
        then, rule_id = Stamp.read(cells["exported"]), new.rule or new.run.rule
        if then is None:
            raise UserError("the `exported` cell was changed. Put it back, or empty it.")
        wording = self._workspace.wording_id(new.run.address, rule_id)
        now = Stamp.of((new.run.id, rule_id), wording, cells["conversation"], cells["rule_text"], then.in_view)
        if now.wording != then.wording:
            raise UserError(REWORDED)
        if now.row != then.row and cells["conversation"] and cells["rule_text"]:  # a column may have been deleted
            raise UserError(_MIXED_UP)
        return self._with_earlier_sight(new) if then.in_view == "no suggestion" else then.in_view

    def _with_earlier_sight(self, new: Mark) -> InView | None:
        """A blind row does not make its reader forget what they saw when they judged the run before."""
        seen = {
            old.in_view
            for old in self._workspace.events_of(new.run.address)
            if old.verdict and (old.reviewer, old.run, old.rule) == (new.reviewer, new.run.id, new.rule)
        }
        if "suggestion" in seen:
            return "suggestion"
        return None if None in seen else "no suggestion"

    def _turn(self, new: Mark, cell: str) -> int:
        number, turns = whole_number(folded(cell).removeprefix("turn").strip()), self._workspace.run(new.run.id).answers
        if not re.fullmatch("[0-9]{1,9}", number) or not 1 <= int(number) <= turns:
            raise UserError(
                f"{one_line(cell, 40)!r} is not a turn of this conversation, which has {count(turns, 'turn')}. "
                "Write one number, and put any others in the comment."
            )
        return int(number)


def _said(each: Event | Mark) -> tuple[object, ...]:
    return each.verdict, each.comment.split(), each.turn, each.tags


def _is_filled_in(cells: dict[str, str]) -> bool:
    return any(cells.get(name) for name in ANSWERS)
