"""Two agent versions, case by case, with a run of each side by side."""

from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen

from reviewer.analysis.case_change import TO_LOOK_AT, CaseChange
from reviewer.analysis.comparison import compare
from reviewer.basics.errors import UserError
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Source
from reviewer.presentation import comparison_text
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.profile_blocks import profile_pane
from reviewer.tui.panes.conversation.transcript_blocks import transcript_blocks
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import Bar, key_hints, press, wrap
from reviewer.tui.widgets.text_pane import TextPane
from reviewer.tui.widgets.virtual_pane import Clicked

_SOURCES: list[Source] = ["people", "checks", "judge", "imported"]
_STYLES = {
    **dict.fromkeys(TO_LOOK_AT, "broken bold"),
    "fixed": "kept bold",
    "stayed broken": "broken",
    "stayed kept": "kept",
}
_KEYS = [
    ("j", "next"),
    ("k", "previous"),
    ("b", "whose word"),
    ("Space", "scroll"),
    ("Enter", "review"),
    ("Esc", "back"),
]


class CompareScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)"),
        Binding("k,up", "move(-1)"),
        Binding("b", "by"),
        Binding("f", "fold"),
        Binding("space,pagedown", "turn(1)"),
        Binding("pageup", "turn(-1)"),
        Binding("enter", "review"),
        Binding("escape,q", "dismiss"),
    ]

    def __init__(self, session: Session, old: str, new: str) -> None:
        super().__init__()
        self._session, self._versions = session, (old, new)
        self._result = compare(session.workspace, old, new)
        self._place = 0
        self._unfolded = False
        self._list = TextPane(id="changes")
        self._sides = (TextPane(id="old"), TextPane(id="new"))
        self._summary = Bar(self._summary_lines, "status")

    def compose(self) -> ComposeResult:
        yield Bar(
            lambda width: [[Piece("Compare  ", "bold"), Piece(comparison_text.title(self._result), "agent")]], "header"
        )
        yield from (self._summary, self._list, Horizontal(*self._sides, id="pair"))
        yield Bar(lambda width: [key_hints(_KEYS, width)], "keys")

    def on_mount(self) -> None:
        self._repaint()

    def on_clicked(self, clicked: Clicked) -> None:
        match clicked.link:
            case ("case", int(place)):
                self.action_move(place - self._place)
            case key:
                press(self.app, key)

    def action_move(self, step: int) -> None:
        self._place = max(min(self._place + step, len(self._result.cases) - 1), 0)
        self._repaint()

    def action_by(self) -> None:
        by = _SOURCES[(_SOURCES.index(self._result.by) + 1) % len(_SOURCES)]
        try:
            self._result, self._place = compare(self._session.workspace, *self._versions, by), 0
        except UserError as error:
            self._session.complain(error)
            self.dismiss()
        else:
            self._repaint()

    def action_fold(self) -> None:
        self._unfolded = not self._unfolded
        self._repaint()

    def action_turn(self, direction: int) -> None:
        for side in self._sides:
            side.turn_page(direction)

    def action_review(self) -> None:
        """Goes to a run of this case that still needs a verdict, of either version."""
        if self._result.cases and self.is_current:
            change = self._result.cases[self._place]
            runs = [*change.new.result.runs, *change.old.result.runs]
            run = next((run for run in runs if self._session.workspace.standing(run).verdict is None), runs[0])
            self._session.go(Cursor(run.rule, run.case, run.id))
            self.dismiss()

    def _summary_lines(self, width: int) -> list[list[Piece]]:
        result = self._result
        said = [Piece(f"{comparison_text.totals(result)} ", "bold"), Piece(comparison_text.conclusion(result))]
        return wrap([*said, *(Piece(f" {note}", "caution") for note in comparison_text.notes(result))], width, 6)

    def _repaint(self) -> None:
        result = self._result
        self._summary.repaint()
        self._list.set_titles(f"Cases, by {result.by}")
        start = max(self._place - 100, 0)  # only the rows near the cursor, however many there are
        rows = [self._row(place, case) for place, case in enumerate(result.cases[start : start + 200], start)]
        self._list.show(rows, (result.by, self._place), max(self._place - 1, 0))
        pair = result.cases[self._place].pair if result.cases else (None, None)
        for name, side, agent, run in zip(("Old", "New"), self._sides, (result.old, result.new), pair, strict=True):
            verdict = run and self._session.workspace.standing(run).verdict
            side.set_titles(f"{name} · {agent.label}", f"{verdict or 'not reviewed'}" if run else "")
            side.show(self._run(run), run)

    def _row(self, place: int, case: CaseChange) -> Block:
        here = "row " * (place == self._place)
        pieces = (
            Piece(f"{case.change:<18}", here + _STYLES.get(case.change, "dim")),
            Piece(f"{case.address:<12} ", here),
        )
        lead = Piece("▸ " if here else "  ", "human")
        return Block(
            (*pieces, Piece(comparison_text.detail(case), here + "dim")), lead, Piece(" " * 20), ("case", place), place
        )

    def _run(self, run: RunSummary | None) -> Iterator[Block]:
        if run is None:
            yield block(Piece("This version has no run of the case.", "dim"))
            return
        workspace = self._session.workspace
        try:
            if run.id not in workspace.summaries or run.rule not in workspace.rules:
                raise UserError("This run, or its rule, is no longer there.")
            scene = ConversationView.of_run(workspace.suite, workspace.run(run.id))
            scene.failures, scene.looks_at = workspace.suggestions.failures(run), workspace.rules[run.rule].looks_at
        except UserError as error:
            yield block(Piece(str(error), "caution"))
            return
        scene.compact, scene.unfolded = True, self._unfolded
        title, _, profile = profile_pane(scene)
        said = [b for b in transcript_blocks(scene) if b.anchor]  # without the system prompt
        beside = [GAP, block(Piece(title, "bold")), *profile] if scene.has_profile or scene.has_tools else []
        yield from (b._replace(link=None) for b in [*said, *beside])
