"""A workbook for someone with no terminal. `mark --from` takes it back.

A verdict has one row, so that rows can be sorted and filtered. What is too long for a row is on a second sheet.
"""

import io
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink

from reviewer.basics.text import one_line
from reviewer.formats.writers.readable_transcript import AGENT, HUMAN, SYSTEM, Passage, passages
from reviewer.formats.writers.workbook_cells import Tab, cellfuls, new_workbook, shown
from reviewer.formats.writers.workbook_stamp import Stamp
from reviewer.model.labelled import LabelledRun, LabelledSet
from reviewer.model.verdict import InView, Suggestion, Verdict


class _Column(NamedTuple):
    width: int
    style: str


_COLUMNS = {
    "Conversation": _Column(15, "text"),
    "Transcript": _Column(62, "text"),
    "Rule text": _Column(36, "text"),
    "Suggestions": _Column(28, "aside"),
    "Verdicts so far": _Column(24, "aside"),
    "Verdict": _Column(14, "answer"),
    "Comment": _Column(28, "answer"),
    "Reviewer": _Column(14, "answer"),
    "Turn": _Column(8, "answer"),
    "Failure modes": _Column(18, "answer"),
    "Run": _Column(18, "aside"),
    "Rule": _Column(12, "aside"),
    "Exported": _Column(22, "aside"),
}
_HELP = (
    "Each row asks whether an AI agent kept one rule in one conversation. "
    "Fill in the yellow cells, save, and send this file back.",
    "1. Write your name under Reviewer. Once is enough, unless several people fill in this file.",
    "2. Read the rule and the conversation. "
    "If it is long, follow the blue link (it may take Ctrl+click), then come back to this tab.",
    "3. Choose a Verdict: kept, broken, unsure, or does not apply. "
    "Leave it empty to skip the row. You may sort, filter and delete rows.",
    "4. If you like, add a Comment, the number of the Turn at fault, "
    "and Failure modes: short names for what went wrong, with ; between them.",
)
_CHOICES = "kept,broken,unsure,does not apply"
_KINDS = {"must-do": "Must do", "must-not": "Must not", "may": "May"}
_MACHINES = {"checks": "An automatic check", "judge": "An automatic judge", "imported": "An imported score"}
_LONG_TAB, _PROMPT_TAB, _LONG_WIDTH = "Conversations", "Agent instructions", 120
_GOES_ON = "\n[… The blue link leads to all of it.]"


def workbook_bytes(labelled: LabelledSet, blind: bool) -> tuple[bytes, int]:
    """The file, and how many verdicts it asks for."""
    writer = _Writer()
    for number, (_, of_run) in enumerate(groupby(labelled.runs, key=lambda item: item.run.id), 1):
        writer.add_run(number, list(of_run), blind)
    return writer.finish(labelled.suite.name), len(writer.rows)


class _Row(NamedTuple):
    cells: dict[str, str]  # by column
    link: int | None  # to a row of the long conversations


class _Writer:
    def __init__(self) -> None:
        self.rows: list[_Row] = []
        self._book = new_workbook()
        self._long = Tab(self._book, _LONG_TAB, [9, 14, _LONG_WIDTH])
        self._prompts = Tab(self._book, _PROMPT_TAB, [_LONG_WIDTH])
        self._prompt_numbers: dict[str, int] = {}

    def add_run(self, number: int, items: list[LabelledRun], blind: bool) -> None:
        said = self._passages(items[0])
        transcript = _in_one_text(said)
        texts = [_texts(item, transcript, blind) for item in items]
        fitted = [{name: _fitted(name, text) for name, text in cells.items()} for cells in texts]
        is_long = fitted != texts
        link = self._add_long(number, said, texts) if is_long else None
        name = f"Read no. {number}" if is_long else f"No. {number}"
        for item, cells in zip(items, fitted, strict=True):
            in_view: InView = "suggestion" if cells.get("Suggestions") else "no suggestion"
            stamp = Stamp.of((item.run.id, item.rule_id), item.wording, name, cells["Rule text"], in_view)
            about = {"Conversation": name, "Run": item.run.id, "Rule": item.rule_id, "Exported": str(stamp)}
            self.rows.append(_Row(cells | about, link))

    def finish(self, suite_name: str) -> bytes:
        verdicts = self._verdict_tab(suite_name)
        self._book.move_sheet(verdicts.sheet, -2)
        for tab in (self._long, self._prompts):
            # Only the first tab is read back, so nothing can be typed on these. There is no password.
            tab.sheet.protection.sheet = True
            tab.sheet.protection.formatColumns = tab.sheet.protection.formatRows = False
            if not tab.rows:
                self._book.remove(tab.sheet)
        file = io.BytesIO()
        self._book.save(file)
        return file.getvalue()

    def _passages(self, item: LabelledRun) -> list[Passage]:
        said = list(passages(item.run))
        if said and said[0].who == SYSTEM:
            said[0] = Passage(None, SYSTEM, f"See the tab “{_PROMPT_TAB}”, number {self._prompt(said[0].text)}.")
        return said

    def _prompt(self, text: str) -> int:
        """Its number. Each is written once, however many conversations began with it."""
        if text not in self._prompt_numbers:
            self._prompt_numbers[text] = len(self._prompt_numbers) + 1
            self._prompts.add(
                (f"What the agent was told before the conversation: number {len(self._prompt_numbers)}", "heading")
            )
            for part in cellfuls(text, _LONG_WIDTH):
                self._prompts.add((part, "text"))
        return self._prompt_numbers[text]

    def _add_long(self, number: int, said: list[Passage], texts: list[dict[str, str]]) -> int:
        """Returns the row that it starts on. The rules come first, so that the reader knows what to look for."""
        tab, start = self._long, self._long.rows + 1
        tab.add(("Turn", "heading"), ("Who", "heading"), (f"Conversation no. {number}", "heading"))
        beside = [Passage(None, *cell) for cells in texts for cell in cells.items() if cell[0] != "Transcript"]
        for turn, who, text in [*beside, *said]:
            style = {HUMAN: "human", AGENT: "text", "Rule text": "text"}.get(who.partition(" (")[0], "aside")
            for place, part in enumerate(cellfuls(text, _LONG_WIDTH) if text else ()):
                tab.add((f"Turn {turn}" if turn else "", style), ("" if place else who, style), (part, style))
        tab.add(("", "help"), ("", "help"), (f"End of no. {number}. Give your verdicts on the tab “Verdicts”.", "name"))
        tab.add()
        return start

    def _verdict_tab(self, suite_name: str) -> Tab:
        names = list(filter(self._has, _COLUMNS))
        tab = Tab(self._book, "Verdicts", [_COLUMNS[name].width for name in names])
        tab.add((f"Review: {one_line(suite_name, 100)}", "name"))
        for line in _HELP:
            tab.add((line, "help"))
        tab.add()
        tab.add(*((name, "heading") for name in names))
        header = tab.rows
        for cells, link in self.rows:
            tab.add(*((cells.get(name, ""), _COLUMNS[name].style) for name in names))
            if link:
                cell = tab.sheet.cell(tab.rows, 1)
                # To a range, as Excel would otherwise scroll just far enough to show the heading at the bottom.
                cell.hyperlink = Hyperlink(cell.coordinate, location=f"{_LONG_TAB}!A{link}:A{link + 12}")
                cell.style = "link"
        tab.sheet.freeze_panes = f"A{header + 1}"
        tab.sheet.auto_filter.ref = f"A{header}:{get_column_letter(len(names))}{tab.rows}"
        if self.rows:
            column = get_column_letter(names.index("Verdict") + 1)
            tab.sheet.add_data_validation(_drop_down(f"{column}{header + 1}:{column}{tab.rows}"))
        return tab

    def _has(self, column: str) -> bool:
        return column not in ("Suggestions", "Verdicts so far") or any(row.cells.get(column) for row in self.rows)


def _drop_down(cells: str) -> DataValidation:
    error = "Choose kept, broken, unsure or does not apply. Anything else can go under Comment."
    return DataValidation("list", f'"{_CHOICES}"', allow_blank=True, showErrorMessage=True, error=error, sqref=cells)


def _fitted(column: str, text: str) -> str:
    """All of it, or else only its start."""
    width = _COLUMNS[column].width
    parts = cellfuls(text, width)
    whole = next(parts)
    if next(parts, None) is None:
        return text
    return next(cellfuls(whole, width, 6 if column == "Transcript" else 18)).rstrip() + _GOES_ON


def _in_one_text(said: Iterable[Passage]) -> str:
    lines = []
    for turn, of_turn in groupby(said, key=lambda passage: passage.turn):
        lines += [f"— Turn {turn} —"] if turn else []
        lines += [f"{passage.who}: {passage.text}" for passage in of_turn]
    return "\n".join(lines)


def _texts(item: LabelledRun, transcript: str, blind: bool) -> dict[str, str]:
    texts = {"Transcript": transcript, "Rule text": _question(item)} | ({} if blind else _opinions(item))
    return {column: shown(text) for column, text in texts.items()}


def _question(item: LabelledRun) -> str:
    """What a case expects holds only under its own rule."""
    assert item.rule is not None and item.case is not None
    lines = [f"{_KINDS[item.rule.kind]}: {item.rule.text.strip()}"]
    if item.under_own_rule and item.case.expect:
        lines.append(f"Expected here: {item.case.expect.strip()}")
    if item.under_own_rule and item.case.route == "person":
        lines.append("The conversation should go to a person.")
    return "\n\n".join(lines)


def _opinions(item: LabelledRun) -> dict[str, str]:
    given = (item.standing.opinions | item.standing.settlements).items()
    people = [f"{who}: {_word(event.verdict)}. {event.comment}".strip() for who, event in given]
    return {"Suggestions": "\n".join(map(_suggestion, item.suggestions)), "Verdicts so far": "\n".join(people)}


def _suggestion(suggestion: Suggestion) -> str:
    turn = f" in turn {suggestion.turn}" if suggestion.turn else ""
    quote = f" “{suggestion.quote}”" if suggestion.quote else ""
    return f"{_MACHINES[suggestion.by]} suggests: {_word(suggestion.verdict)}{turn}. {suggestion.why}{quote}".strip()


def _word(verdict: Verdict | None) -> str:
    return "does not apply" if verdict == "na" else str(verdict)
