"""A row for each run under a rule, to read and mark in a spreadsheet. `mark --from` takes it back."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from reviewer.basics.records import digest
from reviewer.basics.text import as_json, count, visible
from reviewer.formats.sheets import folded, guard
from reviewer.model.labelled import LabelledRun, LabelledSet
from reviewer.model.run import Run
from reviewer.model.simulated import human_label, player_faults
from reviewer.model.suite import Suite
from reviewer.model.totals.standing import Standing
from reviewer.model.transcript import Entry, entries
from reviewer.model.verdict import Suggestion

_COLUMNS = "run,rule,case,transcript,profile,verdict,reviewer,comment,rule_text,expect,exported"
_NOTE_COLUMNS = ("failure_modes", "all_notes")
ALL_COLUMNS = (*_COLUMNS.split(","), "suggestions", *_NOTE_COLUMNS)
CELL_UNITS = 32_000  # Excel holds 32,767 UTF-16 units in a cell, and spills the rest into rows of their own
_SPEAKERS = {"agent": "Agent", "reasoning": "Reasoning", "call": "Call", "result": "Result"}


class EditableCells(NamedTuple):
    """The cells that a person may edit."""

    verdict: str
    reviewer: str
    comment: str

    @classmethod
    def of(cls, standing: Standing) -> "EditableCells":
        verdicts = [*standing.opinions.values(), *filter(None, [standing.settlement])]
        names = list(dict.fromkeys(event.reviewer for event in verdicts))
        events = verdicts + [note for name, note in standing.comments.items() if name not in standing.opinions]
        notes = [
            event.comment if [event.reviewer] == names else f"{event.reviewer}: {event.comment}"
            for event in events
            if event.comment
        ]
        return cls(standing.verdict or "", _fit("; ".join(names)), _fit("\n".join(notes)))


class CellHashes(NamedTuple):
    """The `exported` cell: short hashes that tell what was edited, and whether the wording has changed since."""

    wording: str
    verdict: str
    reviewer: str
    comment: str

    @classmethod
    def of(cls, run_id: str, rule_id: str, wording: str | None, editable: EditableCells) -> "CellHashes":
        texts = (wording, folded(editable.verdict), folded(editable.reviewer), editable.comment.split())
        # The letter keeps a spreadsheet from reading it as a number.
        return cls(*("x" + digest(run_id, rule_id, text)[:6] for text in texts))


def header(suite: Suite) -> str:
    return ",".join(ALL_COLUMNS if _shows_suggestions(suite) else (_COLUMNS, *_NOTE_COLUMNS)) + "\r\n"


def rows(labelled: LabelledSet) -> Iterator[str]:
    with_suggestions = _shows_suggestions(labelled.suite)
    for _, of_run in groupby(labelled.runs, key=lambda item: item.run.id):
        items = list(of_run)
        transcript = _fit(_transcript(items[0].run))
        for item in items:
            suggestions = [_fit("\n".join(map(_suggestion, item.suggestions)))] if with_suggestions else []
            yield _row(_cells(item, transcript) + suggestions + _note_cells(item))


def _shows_suggestions(suite: Suite) -> bool:
    return any(rule.applies_to == "all" or rule.when or rule.checks for rule in suite.accepted)


def _cells(item: LabelledRun, transcript: str) -> list[str]:
    run, editable = item.run, EditableCells.of(item.standing)
    profile = next((as_json(turn.profile) for turn in reversed(run.turns) if turn.profile is not None), "")
    about = [run.id, item.rule_id, run.case if item.under_own_rule else item.address]
    standard = [item.rule.text if item.rule else "", item.case.expect if item.case and item.under_own_rule else ""]
    hashes = CellHashes.of(run.id, item.rule_id, item.wording, editable)
    return [*map(_fit, about), transcript, _fit(profile), *editable, *map(_fit, standard), "-".join(hashes)]


def _note_cells(item: LabelledRun) -> list[str]:
    modes = [f"{name} ({count(runs, 'run')})" for name, runs in item.ranked_modes]
    return [_fit("\n".join(modes)), _fit("\n".join(note.line for note in item.noted.notes))]


def _suggestion(suggestion: Suggestion) -> str:
    verdict = "does not apply" if suggestion.verdict == "na" else suggestion.verdict
    turn = f" in turn {suggestion.turn}" if suggestion.turn else ""
    why = f" ({suggestion.why})" if suggestion.why else ""
    quote = f"\n> {suggestion.quote}" if suggestion.quote else ""
    return f"{suggestion.by}: {verdict}{turn}{why}{quote}"


def _transcript(run: Run) -> str:
    lines = [
        f"{_speaker(run, entry)}: {entry.text}"
        for entry in entries(run.messages, run.turns)
        if entry.speaker != "system"
    ]
    lines += [f"[{fault}]" for fault in player_faults(run.details)]
    if run.route == "person":
        lines.append("[Went to a person]")
    if run.status != "complete":
        lines.append(f"[{run.status.capitalize()}: {run.error}]")
    return "\n".join(lines)


def _speaker(run: Run, entry: Entry) -> str:
    if entry.speaker == "human":
        return human_label(run.details, entry.message)
    return f"{_SPEAKERS[entry.speaker]} {entry.tool}".strip()


def _fit(text: str) -> str:
    text = visible(text).strip()
    units = text.encode("utf-16-le")
    if len(units) <= 2 * CELL_UNITS:
        return text
    return units[: 2 * CELL_UNITS].decode("utf-16-le", "ignore") + "\n[Cut to fit a cell. The jsonl export has it all]"


def _row(cells: Iterable[str]) -> str:
    line = io.StringIO()
    # All in quotes, so that a spreadsheet which also splits at semicolons or tabs finds no formula inside a cell.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(guard, cells))
    return line.getvalue()
