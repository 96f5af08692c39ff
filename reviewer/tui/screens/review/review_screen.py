"""The main screen: the tree, and beside it a page or a run. What its keys do is in `actions`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import ClassVar

from textual import events
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.screen import Screen
from textual.timer import Timer

from reviewer.basics.errors import UserError
from reviewer.tui.actions.moving import follow_link
from reviewer.tui.actions.table import ACTIONS, BY_KEY
from reviewer.tui.panes import criteria_pane
from reviewer.tui.panes.bars import status_bar
from reviewer.tui.panes.conversation import run_panes
from reviewer.tui.panes.conversation.conversation_panes import Conversation
from reviewer.tui.panes.results.overview_page import overview_blocks
from reviewer.tui.panes.results.rule_page import rule_blocks
from reviewer.tui.panes.tree.rule_tree import RuleTree
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import Bar
from reviewer.tui.widgets.text_pane import TextPane
from reviewer.tui.widgets.virtual_pane import Clicked

FRAME_SECONDS = 1 / 25
SPINNER_SECONDS = 1 / 6  # between frames, while all that moves is the tree and the header
POLL_SECONDS = 1.0


class ReviewScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"act({place})", show=False, priority=True)
        for place, action in enumerate(ACTIONS)
        for key in action.keys
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.rules = RuleTree(session)
        self.page = TextPane(id="page")
        self.brief = TextPane(id="brief")
        self.conversation = Conversation(id="conversation")
        self._body = Container(self.rules, self.brief, self.conversation, self.page, id="body")
        self._brief_height = 9
        self._bars = [
            Bar(partial(status_bar.header, session), "header"),
            Bar(lambda width: status_bar.status(session, width, 2 if self.short else 3), "status"),
            Bar(partial(status_bar.keys, session), "keys"),
        ]
        self._frames: Timer | None = None
        self._next_frame = 0.0

    @property
    def short(self) -> bool:
        return self.app.size.height < 34

    def compose(self) -> ComposeResult:
        self._set_layout()
        yield self._bars[0]
        yield self._body
        yield from self._bars[1:]

    def on_mount(self) -> None:
        self._frames = self.set_interval(FRAME_SECONDS, self._frame)
        self.set_interval(POLL_SECONDS, self._poll)
        self.repaint()

    def on_screen_resume(self) -> None:
        self.repaint()
        self.conversation.transcript.refresh()  # only now does what it shows count as seen

    def on_resize(self) -> None:
        self.repaint()

    def on_key(self, event: events.Key) -> None:
        if event.is_printable:
            self.session.say(f"{event.character} is not a key here. Press ? for the keys.", "caution")
            self.repaint()

    def on_text_pane_resized(self) -> None:
        self.repaint()

    async def action_act(self, place: int) -> None:
        self.session.say("")
        try:
            dialog = ACTIONS[place].run(self)
        except UserError as error:
            dialog = None
            self.session.complain(error)
        self.repaint()
        if dialog is not None:
            await self.app.push_screen(dialog)

    async def on_clicked(self, clicked: Clicked) -> None:
        if isinstance(clicked.link, str):
            await self.action_act(BY_KEY[clicked.link])
        else:
            follow_link(self.session, clicked.link)
            self.repaint()

    def commands(self) -> Iterator[SystemCommand]:
        for place, action in enumerate(ACTIONS):
            title = f"{action.title}  ({action.shown})" if action.keys else action.title
            yield SystemCommand(title, action.help, partial(self.action_act, place))

    def repaint(self) -> None:
        if self._frames is not None:
            self._frames.resume()
        try:
            self.session.catch_up()
            self._set_layout()
            if self.session.result is None:
                self._show_page()
            else:
                self._show_case()
            self.rules.repaint()
            for bar in self._bars:
                bar.repaint()
        except UserError as error:  # a stored file changed under us, and the next poll reads it afresh
            self.session.complain(error)
            with suppress(UserError):
                self._bars[1].repaint()

    def _set_layout(self) -> None:
        on_case = self.session.cursor.case is not None
        self.set_class(self.app.size.width < 120, "narrow")
        self.set_class(on_case, "on-case")
        self.set_class(not on_case, "on-page")

    def _show_page(self) -> None:
        session, rule = self.session, self.session.rule
        if rule is None:
            self.page.set_titles(f"{session.workspace.suite.name} · all rules at a glance")
            self.page.show(overview_blocks(session, self.page.text_width), session.cursor)
        else:
            self.page.set_titles(criteria_pane.rule_heading(rule))
            self.page.show(rule_blocks(session, session.workspace.totals.of_rule(rule)), session.cursor)

    def _show_case(self) -> None:
        session, result = self.session, self.session.need_case()
        score = "" if session.queue.blind else criteria_pane.rule_score(session.workspace.totals.of_rule(result.rule))
        self.brief.set_titles(criteria_pane.rule_heading(result.rule), score)
        self.brief.show(
            criteria_pane.brief_blocks(result, session.workspace.suite.note, self.short), session.cursor.row
        )
        # It grows for a long rule and otherwise keeps one height, so that the eye finds the transcript where it was.
        height = max(min(self.brief.length + 2, self.app.size.height * 5 // 12), 9)
        if height != self._brief_height:
            self._brief_height = height
            self._body.styles.grid_rows = f"{height} 1fr"
        scene = run_panes.scene(session, compact=self.short)
        self.conversation.set_class(session.replay is not None, "replay")
        self.conversation.set_class(scene.live and session.replay is None, "live")
        self.conversation.show(scene, (session.cursor, session.replay), *run_panes.titles(session, self.short))

    def _frame(self) -> None:
        if not self.session.batches and self.session.replay is None:
            if self.session.still_checking and self.session.result is None:
                self.repaint()
            elif not self.session.queue.check_more() and self._frames is not None:
                self._frames.pause()
        elif self.is_current and (began := monotonic()) >= self._next_frame:
            self.repaint()
            # However large the text grows, keys get most of the time.
            self._next_frame = began + max(4 * (monotonic() - began), 0 if self.session.watching else SPINNER_SECONDS)

    def _poll(self) -> None:
        if self.session.refresh() or self.session.outline.suite is not self.session.workspace.suite:
            self.repaint()
