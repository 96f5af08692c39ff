"""Verdicts from a sheet: all of its rows or none."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from reviewer.basics.errors import BadInput, Problem, UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.text import count, one_line
from reviewer.exchange.sheet_report import SheetReport
from reviewer.exchange.workbook_rows import ANSWERS, REWORDED, WorkbookRows, has_pop_up_notes, is_workbook
from reviewer.formats.sheets import Sheet, folded, read_sheet, whole_number
from reviewer.formats.writers.spreadsheet import ALL_COLUMNS, CellHashes, EditableCells
from reviewer.formats.writers.workbook_stamp import WORKBOOK_COLUMNS
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import Standing
from reviewer.model.verdict import Verdict
from reviewer.review.marking import Mark, mark, why_not
from reviewer.workspace.workspace import Workspace

_VERDICTS: dict[str, Verdict] = {"kept": "kept", "broken": "broken", "unsure": "unsure", "na": "na"}
_OTHER_WORDS_FOR_NA = {"n/a", "n.a", "does not apply", "doesn't apply", "doesn\u2019t apply", "not applicable"}


def mark_from_sheet(workspace: Workspace, path: Path, rule_id: str | None = None, vouched: bool = False) -> SheetReport:
    """`rule_id` is for rows that name no rule. `vouched`: the workspace's reviewer was named as the sheet's editor."""
    with no_collection():
        sheet = read_sheet(path, ("run", "verdict"), ("reviewer", "comment", "rule", "exported"))
        workbook = WorkbookRows(workspace, sheet, str(path), vouched) if is_workbook(sheet) else None
        reader = _RowReader(workspace, rule_id, vouched, workbook)
        marks = list(filter(reader.adds_something, _marks_in(sheet, str(path), reader)))
        report = _report(workspace, path, sheet, marks, workbook is not None)
        mark(workspace, marks)
    return report


def _report(workspace: Workspace, path: Path, sheet: Sheet, marks: list[Mark], from_workbook: bool) -> SheetReport:
    """Made before the marks are saved, while the verdicts that they replace still stand."""
    verdicts = Counter(new.verdict for new in marks)
    known = (*ALL_COLUMNS, *WORKBOOK_COLUMNS) if from_workbook else ALL_COLUMNS
    return SheetReport(
        verdicts=len(marks) - verdicts[None],
        not_applying=verdicts["na"],
        overturning=sum(_overturns(new, workspace.standing(new.run, new.rule)) for new in marks),
        comments=verdicts[None],
        skipped=len(sheet.rows) - len(marks),
        unanswered=sum(not row.cells["verdict"] for row in sheet.rows) if from_workbook else 0,
        unread=[name for name in sheet.columns if name not in known],
        has_pop_up_notes=has_pop_up_notes(path),
        credited=Counter(str(new.reviewer) for new in marks if from_workbook),
    )


def _marks_in(sheet: Sheet, file: str, reader: "_RowReader") -> list[Mark]:
    """Each once, though rows may repeat it. Raises BadInput with every bad row."""
    problems = list(sheet.problems)
    first_seen: dict[tuple[object, ...], tuple[int, Mark]] = {}
    for line, cells in sheet.rows:
        try:
            if new := reader.read(cells):
                subject = (new.run.id, new.rule, new.reviewer, new.verdict is None)
                first_line, first = first_seen.setdefault(subject, (line, new))
                if first != new:
                    raise UserError(f"{new.reviewer} says otherwise of this run on line {first_line}. Keep one.")
        except UserError as error:
            problems.append(Problem(file, line, str(error)))
    if problems:
        problems.sort(key=lambda problem: problem.line or 0)
        summary = f"nothing was saved. Fix {count(len(problems), 'row')} and give the sheet again."
        raise BadInput([*problems, Problem(file, None, summary)])
    return [new for _, new in first_seen.values()]


class _Changed(NamedTuple):
    """Which parts of a row differ from what was exported. An emptied name or comment is no change."""

    wording: bool
    verdict: bool  # a verdict under a new name is a new verdict
    reviewer: bool
    comment: bool

    @classmethod
    def between(cls, then: CellHashes, now: CellHashes, written: EditableCells) -> "_Changed":
        renamed = bool(written.reviewer) and now.reviewer != then.reviewer
        return cls(
            wording=now.wording != then.wording,
            verdict=now.verdict != then.verdict or (renamed and written.verdict != "disputed"),
            reviewer=renamed,
            comment=bool(written.comment) and now.comment != then.comment,
        )


class _RowReader:
    def __init__(self, workspace: Workspace, rule_id: str | None, vouched: bool, workbook: WorkbookRows | None) -> None:
        self._workbook = workbook
        self._workspace, self._rule_id, self._vouched = workspace, rule_id, vouched
        self._names = {event.reviewer for event in workspace.store.verdicts.events.values()} | {workspace.reviewer}
        self._spellings = {folded(name): name for name in sorted(self._names)}

    def read(self, cells: dict[str, str]) -> Mark | None:
        if self._workbook:
            return self._read_answers(self._workbook, dict.fromkeys((*WORKBOOK_COLUMNS, "rule_text"), "") | cells)
        written = EditableCells(_verdict_word(cells["verdict"]), self._person(cells["reviewer"]), cells["comment"])
        if not written.verdict and not (written.comment and cells["run"]):
            return None
        run = self._run(cells["run"])
        rule_id = self._rule(cells["rule"]) or self._rule_id or run.rule
        edited = self._edits(run, rule_id, written, cells["exported"])
        if edited is None:
            return None
        if reason := why_not(self._workspace, run, rule_id):
            raise UserError(reason)
        self._check(edited, cells["verdict"])
        who = edited.reviewer or self._workspace.reviewer
        return Mark(run, _VERDICTS.get(edited.verdict), "import", edited.comment, rule_id, who)

    def adds_something(self, new: Mark) -> bool:
        if self._workbook:
            return self._workbook.adds_something(new)
        return _adds_something(new, self._workspace.standing(new.run, new.rule))

    def _read_answers(self, workbook: WorkbookRows, cells: dict[str, str]) -> Mark | None:
        """A workbook goes out with these cells empty, so all that is in them is new."""
        if not any(cells[name] for name in ANSWERS):
            return None
        written = EditableCells(
            _verdict_word(cells["verdict"]), self._person(workbook.name_in(cells)), cells["comment"]
        )
        run = self._run(cells["run"])
        rule_id = self._rule(cells["rule"])
        if not rule_id:
            raise UserError("this row's rule is missing. Put it back from the workbook as it was exported.")
        if reason := why_not(self._workspace, run, rule_id):
            raise UserError(reason)
        self._check(written, cells["verdict"])
        new = Mark(run, _VERDICTS.get(written.verdict), "import", written.comment, rule_id, written.reviewer)
        return workbook.completed(new, cells)

    def _run(self, cell: str) -> RunSummary:
        if not cell:
            raise UserError("this verdict has no run. Fill in the run's id, or delete the row.")
        runs = self._workspace.summaries
        run = runs.get(cell) or runs.get(whole_number(cell.lower()))
        if run is None:
            raise UserError(f"there is no run {one_line(cell)!r}. Give its whole id, as `export --all` does.")
        return run

    def _check(self, edited: EditableCells, verdict_as_typed: str) -> None:
        if edited.verdict and edited.verdict not in _VERDICTS:
            raise UserError(f"{one_line(verdict_as_typed, 40)!r} is not a verdict. {_WRITE}")
        if {"?", "\ufffd"} & set(edited.reviewer) and edited.reviewer not in self._names:
            raise UserError(f"the name {edited.reviewer!r} has lost some letters. Save the sheet as CSV UTF-8.")

    def _person(self, name: str) -> str:
        """A known name in other letter case is that person, and not a second reviewer who could dispute her."""
        return name if name in self._names else self._spellings.setdefault(folded(name), " ".join(name.split()))

    def _rule(self, cell: str) -> str:
        tidy = whole_number(folded(cell))
        return tidy if cell not in self._workspace.rules and tidy in self._workspace.rules else cell

    def _edits(self, run: RunSummary, rule_id: str, written: EditableCells, exported: str) -> EditableCells | None:
        """What a person wrote in this row, without what our export had put there. None if they wrote nothing."""
        if exported:
            return self._edits_since_export(run, rule_id, written, exported)
        return None if self._repeats_the_standing(run, rule_id, written) else written

    def _repeats_the_standing(self, run: RunSummary, rule_id: str, written: EditableCells) -> bool:
        """A row of our export whose `exported` cell is gone may still hold what no person writes, such as two names."""
        if ";" not in written.reviewer and written.verdict != "disputed":
            return False
        standing = EditableCells.of(self._workspace.standing(run, rule_id))
        return written.verdict == standing.verdict and written.reviewer in ("", standing.reviewer)

    def _edits_since_export(
        self, run: RunSummary, rule_id: str, written: EditableCells, exported: str
    ) -> EditableCells | None:
        now = CellHashes.of(run.id, rule_id, self._workspace.wording_id(run.address, rule_id), written)
        changed = _Changed.between(_hashes_in(exported), now, written)
        if not changed.verdict and not changed.comment:
            return None
        if changed.wording:
            raise UserError(REWORDED)
        verdict = written.verdict if changed.verdict else ""
        new_comment = written.comment if changed.comment else ""
        if changed.reviewer:
            return EditableCells(verdict, written.reviewer, new_comment)
        if written.reviewer == self._workspace.reviewer:  # so the exported comment is theirs too
            return EditableCells(verdict, "", written.comment)
        if written.reviewer and not self._vouched:
            raise UserError(_WHOSE.format(written.reviewer))
        return EditableCells(verdict, "", new_comment)


def _verdict_word(cell: str) -> str:
    if cell == "NA":  # taking it for a verdict would excuse every run that nobody looked at
        raise UserError(_NA_IS_UNCLEAR)
    word = folded(cell)
    return "na" if word in _OTHER_WORDS_FOR_NA else word


def _hashes_in(exported: str) -> CellHashes:
    if exported.count("-") != len(CellHashes._fields) - 1:
        raise UserError("the `exported` cell was changed. Put it back, or empty it.")
    return CellHashes(*exported.lower().split("-"))


def _adds_something(new: Mark, standing: Standing) -> bool:
    """So that giving a sheet twice adds nothing, and reopens no settled dispute."""
    old = (standing.opinions if new.verdict else standing.comments).get(new.reviewer or "")
    return old is None or old.verdict != new.verdict or new.comment.split() not in ([], old.comment.split())


def _overturns(new: Mark, standing: Standing) -> bool:
    old = standing.opinions.get(new.reviewer or "")
    return old is not None and new.verdict not in (None, old.verdict)


_WRITE = "Write kept, broken or unsure, or na if the rule does not apply."
_NA_IS_UNCLEAR = (
    "'NA' is also how R and other tools write an empty cell. "
    "Write na or n/a if the rule does not apply, or empty the cell for no verdict."
)
_WHOSE = (
    "the row was edited, but its reviewer still says {!r}. "
    "Write the editor's name in that cell, or give --reviewer NAME for all such rows."
)
