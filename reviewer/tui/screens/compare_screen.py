"""Two agent versions, case by case, with a run of each side by side."""

from collections.abc import Iterator
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.reactive import var
from textual.screen import Screen

from reviewer.analysis.case_change import TO_LOOK_AT, CaseChange
from reviewer.analysis.comparison import compare, versions
from reviewer.analysis.rule_change import RuleChange
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Source
from reviewer.presentation import comparison_text, rule_change_text
from reviewer.tui.dialogs.common.form import Form
from reviewer.tui.dialogs.common.form_fields import Choice
from reviewer.tui.drawing.links import LinkClicked
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block
from reviewer.tui.drawing.wrapping import wrap
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.profile_blocks import profile_contents
from reviewer.tui.panes.conversation.transcript_blocks import transcript_blocks
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import Bar, KeyHint, KeyHintBar
from reviewer.tui.widgets.text_pane import TextPane

_SOURCES: list[Source] = ["people", "checks", "judge", "imported"]
_STYLES = {
    **dict.fromkeys(TO_LOOK_AT, "broken bold"),
    "fixed": "kept bold",
    "stayed broken": "broken",
    "stayed kept": "kept",
}
_RULE_STYLES = {"worse": "broken bold", "better": "kept bold"}
_KEYS = [
    KeyHint("j", "next"),
    KeyHint("k", "previous"),
    KeyHint("b", "people or machine"),
    KeyHint("Space", "scroll"),
    KeyHint("Enter", "review"),
    KeyHint("f", "unfold"),
    KeyHint("Esc", "back"),
]
_MOST_ROWS = 200  # around the cursor, however many cases there are
_MOST_RULES = 3  # that get a line of their own, the ones that got worse first


def choose_versions(session: Session) -> Screen[None]:
    """Asks which two to compare only if there are more than two."""
    labels = {agent.version: agent.label for agent in versions(session.workspace)}
    if len(labels) < 2:
        raise UserError("Comparing needs runs of two agent versions. Change the prompt or the model, and run again.")
    *_, old, new = labels
    if len(labels) == 2:
        return CompareScreen(session, old, new)
    fields = {"Old": Choice(labels, old), "New": Choice(labels, new)}
    return Form("Compare", fields, lambda values: CompareScreen(session, values["Old"], values["New"]), verb="compare")


def _rule_pieces(rule: RuleChange) -> list[Piece]:
    headline = Piece(f"{rule_change_text.headline(rule)}: ", _RULE_STYLES.get(rule.direction, "bold"))
    return [headline, Piece(f"{rule_change_text.numbers(rule)}. "), Piece(rule_change_text.evidence(rule), "dim")]


def _side_blocks(view: ConversationView) -> list[Block]:
    """The transcript without its system prompt, and the profile under it."""
    has_prompt = bool(view.entries) and view.entries[0].speaker == "system"
    blocks = [each for each in transcript_blocks(view) if not (has_prompt and each.entry == 0)]
    if view.has_profile:
        profile = profile_contents(view)
        blocks += [GAP, block(Piece(profile.title, "bold")), *profile.blocks]
    return blocks


class RowClicked(LinkClicked[int]):
    """A click on a case in the list."""


class CompareScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)"),
        Binding("k,up", "move(-1)"),
        Binding("b", "next_source"),
        Binding("f", "fold"),
        Binding("L", "toggle('literal')"),
        Binding("space,pagedown", "turn_page(1)"),
        Binding("pageup", "turn_page(-1)"),
        Binding("enter", "review"),
        Binding("escape,q", "dismiss"),
    ]

    place = var(0, init=False, always_update=True)  # of the cursor, in the list of cases
    unfolded = var(False, init=False)
    literal = var(False, init=False)

    def __init__(self, session: Session, old: str, new: str) -> None:
        super().__init__()
        self._session, self._versions = session, (old, new)
        self._result = compare(session.workspace, old, new)
        self._list = TextPane(id="changes")
        self._sides = (TextPane(id="old"), TextPane(id="new"))
        self._summary = Bar(self._summary_lines, "status")

    def compose(self) -> ComposeResult:
        yield Bar(self._header_lines, "header")
        yield from (self._summary, self._list, Horizontal(*self._sides, id="pair"))
        yield KeyHintBar(_KEYS)

    def on_mount(self) -> None:
        self._repaint()

    def validate_place(self, place: int) -> int:
        return max(min(place, len(self._result.cases) - 1), 0)

    def watch_place(self) -> None:
        self._repaint()

    def watch_unfolded(self) -> None:
        self._repaint()

    def watch_literal(self) -> None:
        self._repaint()

    @on(RowClicked)
    def go_to_clicked_row(self, clicked: RowClicked) -> None:
        self.place = clicked.target

    def action_move(self, step: int) -> None:
        self.place += step

    def action_next_source(self) -> None:
        source = _SOURCES[(_SOURCES.index(self._result.by) + 1) % len(_SOURCES)]
        try:
            self._result = compare(self._session.workspace, *self._versions, source)
        except UserError as error:
            self._session.complain(error)
            self.dismiss()
        else:
            self.place = 0

    def action_fold(self) -> None:
        self.unfolded = not self.unfolded

    def action_turn_page(self, direction: int) -> None:
        for side in self._sides:
            side.turn_page(direction)

    def action_review(self) -> None:
        """Goes to a run of this case that still needs a verdict, of either version."""
        if self._result.cases and self.is_current:
            change = self._result.cases[self.place]
            runs = [*change.new.result.runs, *change.old.result.runs]
            run = next(filter(self._session.workspace.suggestions.open_rules, runs), runs[0])
            self._session.go(Cursor.on_run(run))
            self.dismiss()

    def _header_lines(self, width: int) -> list[list[Piece]]:
        return [[Piece("Compare  ", "bold"), Piece(comparison_text.title(self._result), "agent")]]

    def _summary_lines(self, width: int) -> list[list[Piece]]:
        result = self._result
        said = [Piece(f"{comparison_text.totals(result)} ", "bold"), Piece(comparison_text.conclusion(result))]
        if result.p_value is None and result.by == "people":
            said.append(Piece(" Press b to go by the checks."))
        lines = wrap([*said, *(Piece(f" {note}", "caution") for note in comparison_text.notes(result))], width, 6)
        for rule in result.rules[:_MOST_RULES]:
            lines += wrap(_rule_pieces(rule), width, 1)
        if rest := result.rules[_MOST_RULES:]:
            worse = sum(rule.direction == "worse" for rule in rest)
            more = f"{count(len(rest), 'more rule')}, of which {worse:,} look worse. `reviewer compare` lists all."
            lines += wrap([Piece(more, "dim")], width, 1)
        return lines

    def _repaint(self) -> None:
        result = self._result
        self._summary.repaint()
        self._list.set_titles(f"Cases, by {result.by}")
        start = max(self.place - _MOST_ROWS // 2, 0)
        rows = [self._row(place, case) for place, case in enumerate(result.cases[start : start + _MOST_ROWS], start)]
        self._list.show(rows, (result.by, self.place), max(self.place - 1, 0))
        pair = result.cases[self.place].pair if result.cases else (None, None)
        for name, side, agent, run in zip(("Old", "New"), self._sides, (result.old, result.new), pair, strict=True):
            side.set_titles(f"{name} · {agent.label}", self._verdict(run) if run else "")
            side.show(self._run(run), run)

    def _verdict(self, run: RunSummary) -> str:
        workspace, rule_id = self._session.workspace, self._rule_shown()
        verdict = workspace.standing(run, rule_id).verdict or workspace.suggestions.excuse(run, rule_id)
        words = "does not apply" if verdict == "na" else verdict or "not reviewed"
        return words if rule_id == run.rule else f"rule {rule_id}: {words}"

    def _rule_shown(self) -> str:
        """The rule that the case under the cursor changed by."""
        case = self._result.cases[self.place]
        return next(iter(case.deciding_rules), case.address.rule)

    def _row(self, place: int, case: CaseChange) -> Block:
        here = "row " if place == self.place else ""
        pieces = (
            Piece(f"{case.change:<18}", here + _STYLES.get(case.change, "dim")),
            Piece(f"{case.address:<12} ", here),
            Piece(comparison_text.detail(case), here + "dim"),
        )
        lead = Piece("▸ " if here else "  ", "human")
        return Block(pieces, lead, hang=Piece(" " * 20), link=RowClicked.link(place), anchor=place)

    def _run(self, run: RunSummary | None) -> Iterator[Block]:
        if run is None:
            yield block(Piece("This version has no run of the case.", "dim"))
            return
        workspace, rule_id = self._session.workspace, self._rule_shown()
        try:
            if run.id not in workspace.summaries or rule_id not in workspace.rules:
                raise UserError("This run, or its rule, is no longer there.")
            view = ConversationView.of_run(workspace.suite, workspace.run(run.id))
            view.failures, view.looks_at = (
                workspace.suggestions.failures(run, rule_id),
                workspace.rules[rule_id].looks_at,
            )
        except UserError as error:
            yield block(Piece(str(error), "caution"))
            return
        view.compact, view.unfolded = True, self.unfolded
        case = self._result.cases[self.place].new.result.case
        view.literal, view.context = self.literal, case.context if case.turns else []
        yield from (each._replace(link=None) for each in _side_blocks(view))
