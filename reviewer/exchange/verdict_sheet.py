"""Verdicts from a sheet: all of its rows or none."""

from dataclasses import dataclass
from pathlib import Path

from reviewer.basics.errors import BadInput, Problem, UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.text import count, one_line
from reviewer.formats.sheets import folded, read_sheet, whole_number
from reviewer.formats.writers.spreadsheet import HEADER, Said, Seal
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import Standing
from reviewer.model.verdict import Verdict
from reviewer.review.marking import Mark, mark, why_not
from reviewer.workspace.workspace import Workspace

_VERDICTS: dict[str, Verdict] = {"kept": "kept", "broken": "broken", "unsure": "unsure"}


@dataclass(frozen=True)
class SheetReport:
    verdicts: int
    comments: int
    skipped: int
    unread: list[str]  # columns

    def __str__(self) -> str:
        saved = count(self.verdicts, "verdict") + (f" and {count(self.comments, 'comment')}" if self.comments else "")
        skipped = f" Skipped {count(self.skipped, 'row')} with nothing new." if self.skipped else ""
        unread = f" Columns not read: {one_line(', '.join(self.unread), 200)}." if self.unread else ""
        return f"Saved {saved}.{skipped}{unread}"


def mark_from_sheet(workspace: Workspace, path: Path, rule_id: str | None = None, vouched: bool = False) -> SheetReport:
    """`rule_id` is for rows that name no rule. `vouched`: the workspace's reviewer was named as the sheet's editor."""
    with no_collection():
        sheet = read_sheet(path, ("run", "verdict"), ("reviewer", "comment", "rule", "exported"))
        reader, problems = _RowReader(workspace, rule_id, vouched), list(sheet.problems)
        given: dict[tuple[object, ...], tuple[int, Mark]] = {}
        for line, cells in sheet.rows:
            try:
                if new := reader.read(cells):
                    key = (new.run.id, new.rule, new.reviewer, new.verdict is None)
                    first_line, first = given.setdefault(key, (line, new))
                    if first != new:
                        raise UserError(f"{new.reviewer} says otherwise of this run on line {first_line}. Keep one.")
            except UserError as error:
                problems.append(Problem(str(path), line, str(error)))
        if problems:
            problems.sort(key=lambda problem: problem.line or 0)
            summary = f"nothing was saved. Fix {count(len(problems), 'row')} and give the sheet again."
            raise BadInput([*problems, Problem(str(path), None, summary)])
        marks = [new for _, new in given.values() if _is_news(new, workspace.standing(new.run, new.rule))]
        mark(workspace, marks)
    verdicts = sum(new.verdict is not None for new in marks)
    unread = [name for name in sheet.columns if name not in HEADER.strip().split(",")]
    return SheetReport(verdicts, len(marks) - verdicts, len(sheet.rows) - len(marks), unread)


class _RowReader:
    def __init__(self, workspace: Workspace, rule_id: str | None, vouched: bool) -> None:
        self._workspace, self._rule_id, self._vouched = workspace, rule_id, vouched
        self._names = {event.reviewer for event in workspace.store.verdicts.events.values()} | {workspace.reviewer}
        self._spellings = {folded(name): name for name in sorted(self._names)}

    def read(self, cells: dict[str, str]) -> Mark | None:
        said = Said(folded(cells["verdict"]), self._person(cells["reviewer"]), cells["comment"])
        if not said.verdict and not (said.comment and cells["run"]):
            return None
        if not cells["run"]:
            raise UserError("this verdict has no run. Fill in the run's id, or delete the row.")
        runs = self._workspace.summaries
        run = runs.get(cells["run"]) or runs.get(whole_number(cells["run"].lower()))
        if run is None:
            raise UserError(f"there is no run {one_line(cells['run'])!r}. Give its whole id, as `export --all` does.")
        rule_id = self._rule(cells["rule"]) or self._rule_id or run.rule
        edited = self._edits(run, rule_id, said, cells["exported"])
        if edited is None:
            return None
        if reason := why_not(self._workspace, run, rule_id):
            raise UserError(reason)
        if edited.verdict and edited.verdict not in _VERDICTS:
            raise UserError(f"{one_line(cells['verdict'], 40)!r} is not a verdict. Write kept, broken or unsure.")
        if {"?", "\ufffd"} & set(edited.reviewer) and edited.reviewer not in self._names:
            raise UserError(f"the name {edited.reviewer!r} has lost some letters. Save the sheet as CSV UTF-8.")
        who = edited.reviewer or self._workspace.reviewer
        return Mark(run, _VERDICTS.get(edited.verdict), "import", edited.comment, rule_id, who)

    def _person(self, name: str) -> str:
        """A known name in other letter case is that person, and not a second reviewer who could dispute her."""
        return name if name in self._names else self._spellings.setdefault(folded(name), " ".join(name.split()))

    def _rule(self, cell: str) -> str:
        tidy = whole_number(folded(cell))
        return tidy if cell not in self._workspace.rules and tidy in self._workspace.rules else cell

    def _edits(self, run: RunSummary, rule_id: str, said: Said, exported: str) -> Said | None:
        """What a person wrote in this row, without what our export had put there. None if they wrote nothing."""
        workspace = self._workspace
        if not exported:
            # It may still be our export, less that column.
            if ";" not in said.reviewer and said.verdict != "disputed":
                return said
            standing = Said.of(workspace.standing(run, rule_id))
            return None if said.verdict == standing.verdict and said.reviewer in ("", standing.reviewer) else said
        if exported.count("-") != len(Seal._fields) - 1:
            raise UserError("the `exported` cell was changed. Put it back, or empty it.")
        then = Seal(*exported.lower().split("-"))
        now = Seal.of(run.id, rule_id, workspace.wording_id(run.address, rule_id), said)
        commented = said.comment and now.comment != then.comment
        renamed = said.reviewer and now.reviewer != then.reviewer
        judged = now.verdict != then.verdict or (renamed and said.verdict != "disputed")
        if not judged and not commented:
            return None
        if now.wording != then.wording:
            raise UserError(_REWORDED)
        if said.reviewer and not renamed and said.reviewer != workspace.reviewer and not self._vouched:
            raise UserError(_WHOSE.format(said.reviewer))
        own_comment = commented or (not renamed and said.reviewer == workspace.reviewer)
        return Said(
            said.verdict if judged else "", said.reviewer if renamed else "", said.comment if own_comment else ""
        )


def _is_news(new: Mark, standing: Standing) -> bool:
    """So that giving a sheet twice adds nothing, and reopens no settled dispute."""
    old = (standing.opinions if new.verdict else standing.comments).get(new.reviewer or "")
    return old is None or old.verdict != new.verdict or new.comment.split() not in ([], old.comment.split())


_REWORDED = (
    "the rule or the case was reworded after this sheet was exported, or this row's run or rule was changed. "
    "If the verdict holds as things now stand, empty the row's `exported` cell and check its reviewer."
)
_WHOSE = (
    "the row was edited, but its reviewer still says {!r}. "
    "Write the editor's name in that cell, or give --reviewer NAME for all such rows."
)
