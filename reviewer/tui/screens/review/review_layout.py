"""The panes of the review screen, and keeping them up to date with the session."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial, wraps
from time import monotonic
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.message import Message
from textual.reactive import var
from textual.screen import Screen
from textual.timer import Timer

from reviewer.basics.errors import UserError
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.panes.bars.header_bar import header_lines
from reviewer.tui.panes.bars.key_bar import key_lines
from reviewer.tui.panes.bars.status_bar import status_lines
from reviewer.tui.panes.conversation.run_panes import RunPanes
from reviewer.tui.panes.criteria_pane import CriteriaPane
from reviewer.tui.panes.results.gradual_count import SECONDS_IN_A_FRAME, GradualCount
from reviewer.tui.panes.results.results_pane import ResultsPane
from reviewer.tui.panes.rule_list import RuleList
from reviewer.tui.panes.tree.rule_tree import RuleTree
from reviewer.tui.state.filtering import go_on_searching
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import Bar
from reviewer.tui.widgets.text_pane import TextPane
from reviewer.tui.widgets.window_size import WIDE_COLUMNS, is_short

FRAME_SECONDS = 1 / 25
SPINNER_SECONDS = 1 / 6  # between frames, while all that moves is the tree and the header
POLL_SECONDS = 1.0
MODEL_CALLS = "model calls"  # the group of workers that Esc stops
_LEAST_CRITERIA_ROWS = 9
_FEWEST_CRITERIA_ROWS = 7  # in a short window, above a transcript with no profile


class SessionChanged(Message):
    """Posted by a worker that has changed the session, so that the panes follow."""


class ReviewLayout(Screen[None]):
    """The tree, and beside it either a page of results or a case with its run. `app.tcss` places them."""

    narrow = var(False, toggle_class="narrow")
    tree_hidden = var(False, toggle_class="tree-hidden")
    showing_case = var(False, toggle_class="on-case")
    listing_rules = var(False, toggle_class="listing-rules")
    criteria_rows = var(_LEAST_CRITERIA_ROWS, init=False)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.rule_tree = RuleTree(session)
        self.results = ResultsPane(session)
        self.criteria = CriteriaPane(session)
        self.rule_list = RuleList(session)
        self.conversation = RunPanes(session)
        self.tree_wanted: bool | None = None  # until `z` says so, it gives way where room is short
        above = Horizontal(self.rule_list, self.criteria, id="above")
        self._body = Container(self.rule_tree, above, self.conversation, self.results, id="body")
        self._header = Bar(partial(header_lines, session), "header")
        self._status = Bar(self._status_lines, "status")
        self._key_bar = Bar(partial(key_lines, session), "keys")
        self._count = GradualCount(session)
        self._frames: Timer | None = None
        self._next_frame_at = 0.0

    def compose(self) -> ComposeResult:
        self._choose_layout()
        yield self._header
        yield self._body
        yield self._status
        yield self._key_bar

    def on_mount(self) -> None:
        self._frames = self.set_interval(FRAME_SECONDS, self._frame)
        self.set_interval(POLL_SECONDS, self.poll_disk)
        self.repaint()

    def on_screen_resume(self) -> None:
        self.repaint()
        self.conversation.transcript.refresh()  # what was drawn behind a dialog did not count as seen

    @on(events.Resize)
    @on(TextPane.Resized)
    @on(SessionChanged)
    def repaint(self) -> None:
        """Shows the session as it now is. Each pane draws only what has changed."""
        if self._frames is not None:
            self._frames.resume()
        try:
            self.session.catch_up()
            self._count.before_painting()
            self._choose_layout()
            if self.showing_case:
                self._repaint_case()
            else:
                self.results.repaint()
            for part in (self.rule_tree, self._header, self._status, self._key_bar):
                part.repaint()
        except UserError as error:  # a stored file changed under us, and the next poll reads it afresh
            self.session.complain(error)
            with suppress(UserError):
                self._status.repaint()

    def _repaint_case(self) -> None:
        self.conversation.repaint()
        self.criteria.repaint()
        # Where the transcript needs the rows, in a short window or with the whole width, a case's situation scrolls.
        short, has_profile = is_short(self.app), self.conversation.profile.display
        length = self.criteria.length if has_profile and not short else self.criteria.length_to_judge_by
        least = _FEWEST_CRITERIA_ROWS if short and not has_profile else _LEAST_CRITERIA_ROWS
        if self.listing_rules:
            self.rule_list.repaint()
            length = self._rows_for_rules()
        # It grows for a long rule and otherwise keeps one height, so that the eye finds the transcript where it was.
        with_border, most = length + 2, self.app.size.height * 5 // 12
        self.criteria_rows = max(min(with_border, most), least)

    def _rows_for_rules(self) -> int:
        """The same for every run and every focus. A short window has few to spare."""
        general = len(self.session.workspace.general_rules)
        return min(general + 1, _LEAST_CRITERIA_ROWS - 2) if is_short(self.app) else max(general + 4, 10)

    def watch_criteria_rows(self, rows: int) -> None:
        self._body.styles.grid_rows = f"{rows} 1fr"

    def _choose_layout(self) -> None:
        self.narrow = self.app.size.width < WIDE_COLUMNS
        self.showing_case = self.session.cursor.case is not None
        self.listing_rules = self.session.focus.is_listed
        crowded = self.narrow and self.listing_rules and not self.session.browsing
        self.tree_hidden = crowded if self.tree_wanted is None else not self.tree_wanted

    def _status_lines(self, width: int) -> list[list[Piece]]:
        return status_lines(self.session, width, rows=2 if is_short(self.app) else 3)

    def poll_disk(self) -> None:
        has_moved = self.session.follow_indexing()
        if self.session.refresh() or has_moved or self.session.outline.suite is not self.session.workspace.suite:
            self.repaint()

    def _frame(self) -> None:
        if self.session.searching:
            self._search_for_a_frame()
        if self.session.batches or self.session.replay is not None:
            self._animate_runs()
        elif self.session.searching:
            return
        elif self._count.go_on():
            self.repaint()
        elif not self.session.queue.check_more() and self._count.is_complete and self._frames is not None:
            self._frames.pause()  # until the next repaint

    def _search_for_a_frame(self) -> None:
        """It does not end behind a dialog, which is about what is on screen now."""
        go_on_searching(self.session, SECONDS_IN_A_FRAME, may_end=self.is_current)
        if self.session.searching is None:
            self.repaint()
        else:
            with suppress(UserError):
                self._header.repaint()

    def _animate_runs(self) -> None:
        began = monotonic()
        if not self.is_current or began < self._next_frame_at:
            return
        self.repaint()
        least_gap = 0 if self.session.watching else SPINNER_SECONDS
        # Repainting gets a quarter of the time at most, so that keys stay quick however long the text grows.
        self._next_frame_at = began + max(4 * (monotonic() - began), least_gap)


Layout = TypeVar("Layout", bound=ReviewLayout)
Arguments = ParamSpec("Arguments")


def review_action(
    method: Callable[Concatenate[Layout, Arguments], Screen[Any] | None],
) -> Callable[Concatenate[Layout, Arguments], Awaitable[None]]:
    """For every `action_*` method of the review screen. The panes are repainted after it.

    If the method returns a dialog or a screen, that is opened. If it raises UserError, the status bar says why.
    """

    @wraps(method)
    async def action(screen: Layout, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        screen.session.clear_notice_for_key()
        try:
            opened = method(screen, *args, **kwargs)
        except UserError as error:
            opened = None
            screen.session.complain(error)
        screen.repaint()
        if opened is not None:
            await screen.app.push_screen(opened)

    return action
