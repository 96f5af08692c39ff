"""A model's drafts and a hunt's finds, one at a time: accept, edit or reject, a key each."""

from collections.abc import Callable, Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from reviewer.assist import drafts
from reviewer.assist.drafts import Decision, Draft, FindRun
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Case, Suite
from reviewer.presentation import phrases
from reviewer.review import suite_editing
from reviewer.tui.dialogs.editing.suite_forms import case_form, rule_form
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined
from reviewer.tui.panes.criteria_pane import expectation_blocks, expected_route
from reviewer.tui.panes.find_blocks import how_it_was_found, run_of_find
from reviewer.tui.state.session import Session
from reviewer.tui.terminal.presses import now
from reviewer.tui.widgets.bar import Bar, KeyHint, KeyHintBar, NoticeBar
from reviewer.tui.widgets.text_pane import TextPane

_NONE_LEFT = "No draft is left. Esc goes back."
_KEYS = [
    KeyHint("y", "accept"),
    KeyHint("n", "reject"),
    KeyHint("e", "edit and accept"),
    KeyHint("u", "undo"),
    KeyHint("j", "skip"),
    KeyHint("Space", "scroll"),
    KeyHint("Esc", "back"),
]


class DraftsScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "decide(True)", priority=True),
        Binding("n", "decide(False)", priority=True),
        Binding("e", "edit", priority=True),
        Binding("u", "undo", priority=True),
        Binding("j,down,right,tab", "move(1)", priority=True),
        Binding("k,up,left", "move(-1)", priority=True),
        Binding("l", "step_run(1)"),
        Binding("h", "step_run(-1)"),
        Binding("space,pagedown", "turn_page(1)"),
        Binding("pageup", "turn_page(-1)"),
        Binding("escape,q", "dismiss"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._workspace = session, session.workspace
        self._pending: list[Draft] = []
        self._place = 0
        self._shown: list[Block] = []
        self._runs: list[FindRun] = []  # of the find on screen
        self._run_place = 0
        self._runs_are_of = ("", 0)  # a draft's address, and the workspace's revision
        self._decisions: list[Decision] = []
        self._page = TextPane(id="draft")
        self._status = NoticeBar(Piece("A draft counts for nothing until you accept it.", "dim"), most_lines=6)

    def compose(self) -> ComposeResult:
        yield Bar(lambda width: [joined([Piece(self._workspace.suite.name, "bold"), "Drafts"])], "header")
        yield from (self._page, self._status, KeyHintBar(_KEYS))

    def on_mount(self) -> None:
        self.set_interval(1, self._repaint)  # more may be arriving
        self._repaint()

    def action_move(self, step: int) -> None:
        self._place = (self._place + step) % max(len(self._pending), 1)
        self._repaint()

    def action_step_run(self, step: int) -> None:
        if len(self._runs) < 2:
            self._status.notice = Piece("This draft has no other run.", "caution")
            return
        self._run_place += step
        self._repaint()

    def action_turn_page(self, direction: int) -> None:
        self._page.turn_page(direction)

    def action_decide(self, accepted: bool) -> None:
        self._attempt(lambda: self._decide(self._seen_draft(), accepted))

    def action_undo(self) -> None:
        self._attempt(self._undo)

    async def action_edit(self) -> None:
        if not self._pending:
            self._status.notice = Piece(_NONE_LEFT, "caution")
            return
        draft = self._current()
        form_edit = suite_editing.FormEdit(self._workspace, draft.rule, draft.case)
        since = self._page.drawn_at or now()

        def save(changes: JsonObject) -> None:
            self._session.presses.require_seen("draft", since)
            form_edit.require_all_unchanged()
            form_edit.save(changes)
            self._attempt(lambda: self._decide(draft, True))

        heading = f"Edit and accept draft {draft.address}"
        form = case_form(heading, draft.case, save) if draft.case else rule_form(heading, draft.rule, save)
        await self.app.push_screen(form)

    def _current(self) -> Draft:
        if not self._pending:
            raise UserError(_NONE_LEFT)
        return self._pending[self._place]

    def _seen_draft(self) -> Draft:
        """The draft on screen. Raises UserError unless the reviewer could have read it as it now is."""
        draft = self._current()
        self._session.presses.require_seen("draft", self._page.drawn_at)
        self._workspace.refresh()
        on_disk = [other for other in drafts.pending_drafts(self._workspace) if other.address == draft.address]
        if on_disk and self._blocks_of(on_disk[0]) != self._shown:
            raise UserError("Not saved: this draft has just changed on disk. Read it, then press the key again.")
        return draft

    def _decide(self, draft: Draft, accepted: bool) -> None:
        self._decisions.append((drafts.accept if accepted else drafts.reject)(self._workspace, draft))
        done = f"{'Accepted' if accepted else 'Rejected'} {draft.address}. u undoes."
        is_find = draft.case is not None and draft.case.hunted is not None
        self._status.notice = Piece(f"{done} {self._what_follows(draft)}" if accepted and is_find else done)

    def _what_follows(self, find: Draft) -> str:
        address = CaseAddress(find.address)
        if address not in self._workspace.cases:
            return "It counts once its rule is accepted too."
        if runs := self._workspace.totals.of_case(address).runs:
            return f"Its {count(len(runs), 'run waits', 'runs wait')} for a verdict: Esc, then Tab."
        return "The hunt's runs are of other words or another agent version, so run it: Esc, then r on the case."

    def _undo(self) -> None:
        self._session.presses.refuse_held()
        if not self._decisions:
            raise UserError("Nothing to undo.")
        drafts.take_back(self._workspace, self._decisions[-1])
        draft = self._decisions.pop().draft
        self._pending, self._place = [draft], 0
        self._status.notice = Piece(f"{draft.address} is a draft again.")

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except UserError as error:
            self._status.notice = Piece(str(error), "caution")
        self._repaint()

    def _repaint(self) -> None:
        shown = self._current().address if self._pending else None
        self._pending = drafts.pending_drafts(self._workspace)
        addresses = [draft.address for draft in self._pending]
        # A draft that arrives meanwhile must not take the place of the one being read.
        if shown in addresses:
            self._place = addresses.index(shown)
        self._place = max(min(self._place, len(addresses) - 1), 0)
        if self._pending:
            draft = self._current()
            self._read_runs(draft)
            self._page.set_titles(f"Draft {self._place + 1} of {len(addresses)} · {_author(draft)}")
            before, self._shown = self._shown, self._blocks_of(draft)
            self._page.show(self._shown, addresses[self._place])
            if addresses[self._place] != shown or self._shown != before:
                self._page.draw_afresh()
        else:
            self._runs = []
            self._page.set_titles("Drafts")
            self._page.show([block("No draft is left. To run the new cases: Esc, then R.")])

    def _read_runs(self, draft: Draft) -> None:
        case, wanted = draft.case, (draft.address, self._workspace.revision)
        if draft.address != self._runs_are_of[0]:
            self._run_place = 0
        if wanted != self._runs_are_of:
            self._runs_are_of = wanted
            self._runs = drafts.runs_of_find(self._workspace, draft.rule, case) if case and case.hunted else []

    def _blocks_of(self, draft: Draft) -> list[Block]:
        return list(_blocks(self._workspace.suite, draft, self._runs, self._run_place))


def _author(draft: Draft) -> str:
    return phrases.case_author(draft.case) if draft.case and draft.case.hunted else phrases.AUTHORS["model"]


def _blocks(suite: Suite, draft: Draft, runs: list[FindRun], run_place: int) -> Iterator[Block]:
    rule, case = draft.rule, draft.case
    yield block(*joined([Piece(f"Rule {rule.id}", "human bold"), rule.title, phrases.KINDS[rule.kind]]))
    yield from (block(Piece(rule.text.strip(), "dim" if case else "bold")), GAP)
    if case is None:
        yield block(Piece("From: ", "human"), f"“{rule.quote.strip()}”" if rule.quote else "no passage is quoted")
        yield from (block(Piece(f"{label}: ", "human"), words) for label, words in drafts.proposal_lines(rule))
        if rule.cases:
            yield block(Piece(f"Rejecting it also removes its {count(len(rule.cases), 'case')}.", "caution"))
        return
    yield block(*joined([Piece(f"Case {phrases.case_title(case)}", "human bold"), expected_route(case)]))
    if case.hunted:
        yield from how_it_was_found(case.hunted)
    if not runs:
        yield from (block(Piece("Human: ", "human"), Piece(message, "bold")) for message in case.turns)
    yield from _expectation(case)
    if runs:
        yield from run_of_find(suite, case, runs, run_place % len(runs))


def _expectation(case: Case) -> Iterator[Block]:
    yield from expectation_blocks(case)
    for check in case.checks:
        yield block(Piece("Check: ", "human"), drafts.check_text(check))
