"""Draws the list of failure modes and notes, and all there is to say of the row under the cursor."""

from collections.abc import Iterator

from reviewer.basics.text import count, one_line, percent
from reviewer.model.run_summary import RunSummary
from reviewer.model.transcript import said_in_turn
from reviewer.tui.drawing.links import Link, LinkClicked
from reviewer.tui.drawing.pieces import Block, Piece, block
from reviewer.tui.drawing.wrapping import spread
from reviewer.tui.screens.modes.mode_rows import ModeList, Row
from reviewer.tui.widgets.bar import KeyHint
from reviewer.tui.widgets.virtual_pane import VirtualPane
from reviewer.workspace.contents import Contents
from reviewer.workspace.failure_modes import FailureMode

_BAR = 12  # cells, for the most frequent
_MOST_EXAMPLES = 6
_START = "There are no notes yet. Press Esc and read some runs: c notes what is wrong, and # names the kind of mistake."


class RowClicked(LinkClicked[int]):
    """A click on a row of the list."""


class ModeListPane(VirtualPane):
    def __init__(self, listed: ModeList) -> None:
        super().__init__(id="modes")
        self._list = listed

    def repaint(self) -> None:
        place, height = self._list.place, self.size.height
        self.set_length(len(self._list.rows))
        if not self.scroll_y + 1 <= place < self.scroll_y + height - 1:
            self.go_to(place - height // 2)
        self.refresh()

    def on_resize(self) -> None:
        self.call_after_refresh(self.repaint)

    def link(self, number: int) -> Link | None:
        return RowClicked.link(number) if number < len(self._list.rows) else None

    def pieces(self, number: int) -> list[Piece]:
        if number >= len(self._list.rows):
            return []
        row, is_here = self._list.rows[number], number == self._list.place
        left, right = self._note(row, row.run) if row.run else self._heading(row)
        pieces = spread([Piece("› " if is_here else "  ", "key"), *left], right, self.text_width)
        return [piece._replace(style=f"{piece.style} row") for piece in pieces] if is_here else pieces

    def _heading(self, row: Row) -> tuple[list[Piece], list[Piece]]:
        if row.mode:
            fold = "▾ " if row.name in self._list.opened else "▸ "
            return [Piece(fold, "dim"), Piece(row.name, "bold")], self._figures(row.mode)
        words = f"Proposed: {row.name}" if row.name else "Notes in no failure mode yet"
        return [Piece(words, "caution bold" if row.name else "human bold")], [Piece(count(len(row.notes), "note"))]

    def _figures(self, mode: FailureMode) -> list[Piece]:
        runs, most = len(mode.sightings), len(self._list.modes.ranked[0].sightings)
        bar = ("━" * max(runs * _BAR // most, 1)).ljust(_BAR)
        rule = f"rule {one_line(mode.rule.id, 16)}  " if mode.rule else ""
        return [Piece(rule, "kept"), Piece(bar, "broken"), Piece(f"{count(runs, 'run'):>10}")]

    def _note(self, row: Row, run: RunSummary) -> tuple[list[Piece], list[Piece]]:
        tick = Piece("  ✓ " if row.key in self._list.ticked else "    ", "key")
        text = " · ".join(one_line(each.note.text, 200) for each in row.notes)
        turn = turn_of(row)
        place = one_line(run.address, 24) + (f", turn {turn}" if turn else "")
        return [tick, Piece(text) if text else Piece("No note", "dim")], [Piece(place, "dim")]


def turn_of(row: Row) -> int | None:
    return row.sighting.turn if row.sighting else row.notes[0].note.turn


def detail_blocks(contents: Contents, listed: ModeList) -> Iterator[Block]:
    row = listed.row
    if row is None:
        yield block(_START)
    elif row.run:
        yield from _of_run(contents, row, row.run)
    elif row.mode:
        yield from _of_mode(row.mode, listed.modes.runs)
    elif row.part == "proposed":
        yield block(
            "A model proposes this group. It counts for nothing until you accept it, and then the tags are yours."
        )
    else:
        yield block("Go to a note and press # to name its failure mode. Space ticks several to name at once.")
        yield block("d has a model propose groups, for you to accept or reject.")


def _of_mode(mode: FailureMode, noted_runs: int) -> Iterator[Block]:
    runs = len(mode.sightings)
    yield block(
        Piece(
            f"In {runs:,} of the {count(noted_runs, 'run')} with a note or a tag ({percent(runs / noted_runs)}).", "dim"
        )
    )
    if mode.rule:
        yield block(Piece(f"Rule {mode.rule.id}: ", "human"), one_line(mode.rule.text, 400))
    notes = [note for each in mode.sightings for note in each.notes]
    yield from (block(one_line(note.line, 300)) for note in notes[:_MOST_EXAMPLES])


def _of_run(contents: Contents, row: Row, run: RunSummary) -> Iterator[Block]:
    yield from (block(each.note.line) for each in row.notes)
    if row.sighting:
        yield block(Piece(f"Tagged by {', '.join(row.sighting.tagged_by)}.", "dim"))
    whole, turn = contents.run(run.id), turn_of(row)
    if turn and 1 <= turn <= len(whole.turns):
        yield block(
            Piece(f"The agent, turn {turn}: ", "agent"), Piece(one_line(said_in_turn(whole, turn), 1000), "dim")
        )


def key_hints(row: Row | None) -> list[KeyHint]:
    """Those that act on this row."""
    if row is None:
        hints = {}
    elif row.part == "proposed":
        hints = {"y": "accept group", "n": "reject group", "#": "other name", "x": "leave note out" if row.run else ""}
    elif row.part == "ungrouped":
        hints = {"#": "group", "Space": "tick", "Enter": "see run"} if row.run else {"j": "next"}
        hints["d"] = "model proposes"
    elif row.run:
        hints = {"Enter": "see run", "#": "move", "x": "take out", "r": "make a rule"}
    else:
        hints = {"Enter": "its runs", "r": "make a rule", "e": "rename or merge", "/": "filter"}
    return [KeyHint(key, label) for key, label in (hints | {"u": "undo", "Esc": "back"}).items() if label]
