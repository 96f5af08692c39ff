"""Moving the cursor, by key or by mouse."""

from textual import on

from reviewer.basics.errors import UserError
from reviewer.tui.panes.clicks import PlaceClicked, RuleClicked, TurnClicked
from reviewer.tui.panes.conversation.run_panes import view_under_cursor
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.filtering import rule_to_sweep, set_filter


class MoveActions(ReviewLayout):
    @review_action
    def action_move_row(self, step: int) -> None:
        self._move_row(step)

    @review_action
    def action_move_rule(self, step: int) -> None:
        session = self.session
        ids = [None, *session.outline.cases]  # None is the top line
        place = ids.index(session.cursor.rule) if session.cursor.rule in ids else 0
        up_to_own_rule = step < 0 and session.cursor.case is not None
        if not up_to_own_rule:
            place += step
        if not 0 <= place < len(ids):
            raise UserError(f"There is no rule {'above' if step < 0 else 'below'}.")
        session.go(Cursor(ids[place]))

    @review_action
    def action_move_sideways(self, step: int) -> None:
        """Along a case's runs and on into the next case. On a rule, it opens or closes the rule."""
        session, rule_id = self.session, self.session.cursor.rule
        if session.result is not None:
            self._move_along_runs(step)
        elif rule_id is not None and session.outline.is_open(rule_id) != (step > 0):
            session.outline.toggle(rule_id)
        else:
            self._move_row(step)

    @review_action
    def action_move_focus(self, step: int) -> None:
        session, focus = self.session, self.session.focus
        session.require_run()
        if len(focus.rules) == 1:
            raise UserError("Only one rule applies to this run.")
        session.focus_on(focus.next_among(focus.rules, step))

    @review_action
    def action_go_to_top(self) -> None:
        if self.session.cursor == Cursor():
            raise UserError("This is the top line.")
        self.session.go(Cursor())

    @review_action
    def action_toggle_rule(self) -> None:
        rule_id = self.session.cursor.rule
        if rule_id is None or (rule_to_sweep(self.session) and not self.session.outline.cases.get(rule_id)):
            self._skip()
        else:
            self.session.outline.toggle(rule_id)
            self.session.go(Cursor(rule_id))

    @review_action
    def action_skip(self) -> None:
        self._skip()

    @review_action
    def action_move_turn(self, step: int) -> None:
        session = self.session
        if session.cursor.run is None:
            session.require_run()  # which says why there is none
        view = view_under_cursor(session)
        turn = view.turn + step
        if view.last_turn == 1:
            raise UserError("This run has only one turn.")
        if not 1 <= turn <= view.last_turn:
            raise UserError(f"This is the {'first' if step < 0 else 'last'} turn.")
        session.reading.spot = None
        # At the end of a live run, go back to following it.
        session.turn = None if view.live and turn == view.last_turn else turn

    @review_action
    def action_turn_page(self, direction: int) -> None:
        if self.session.result is None:
            moved = [self.results.turn_page(direction)]
        elif self.listing_rules:  # the rule in focus stays in view for as long as there is more of the run to read
            moved = [self.conversation.turn_page(direction) or self.criteria.turn_page(direction)]
        else:
            moved = [self.conversation.turn_page(direction), self.criteria.turn_page(direction)]
        if not any(moved):
            raise UserError(f"There is nothing more {'above' if direction < 0 else 'below'}.")
        if self.session.run is not None and not self.conversation.profile.display:
            self._keep_turn_in_view()

    def _keep_turn_in_view(self) -> None:
        """Notes and corrections go to the marked turn, so it must not be one that has scrolled away."""
        view = view_under_cursor(self.session)
        shown = [view.entries[place] for place in self.conversation.transcript.entries_in_view()]
        if shown and all(entry.turn != view.turn for entry in shown):
            first = next((entry for entry in shown if entry.speaker == "human"), shown[0])
            self.session.turn, self.session.reading.spot = first.turn, None
            self.conversation.stay()

    @on(PlaceClicked)
    def go_to_clicked_place(self, clicked: PlaceClicked) -> None:
        """A click on a rule opens it, and a second click closes it."""
        session, place = self.session, clicked.target
        rule_id = place.rule if place.case is None else None
        if rule_id is not None and (place == session.cursor or not session.outline.is_open(rule_id)):
            session.outline.toggle(rule_id)
        session.say("")
        came_from = rule_to_sweep(session)
        session.go(place)
        if came_from is not None and came_from in session.focus.rules:  # its page lists the runs that break it
            session.focus_on(came_from)
        self.repaint()

    @on(RuleClicked)
    def focus_on_clicked_rule(self, clicked: RuleClicked) -> None:
        if clicked.target in self.session.focus.rules:
            self.session.say("")
            self.session.focus_on(clicked.target)
            self.repaint()

    @on(TurnClicked)
    def show_clicked_turn(self, clicked: TurnClicked) -> None:
        self.session.say("")
        self.session.turn, self.session.reading.spot = clicked.target, None
        self.repaint()

    def _move_row(self, step: int) -> None:
        outline = self.session.outline
        place = outline.place(self.session.cursor) + step
        if not 0 <= place < len(outline.rows):
            raise UserError(f"This is the {'top' if step < 0 else 'last'} line.")
        self.session.go(outline.rows[place])

    def _move_along_runs(self, step: int) -> None:
        session, runs = self.session, self._runs_of_row()
        place = runs.index(session.cursor) + step if session.cursor in runs else 0
        if 0 <= place < len(runs):
            session.go(runs[place])
            return
        self._move_row(step)
        if runs := self._runs_of_row():
            session.go(runs[0] if step > 0 else runs[-1])

    def _runs_of_row(self) -> list[Cursor]:
        result = self.session.result
        return [Cursor.on_run(run) for run in self.session.runs_in_tree(result)] if result else []

    def _skip(self) -> None:
        session, run = self.session, self.session.run
        swept = rule_to_sweep(session)
        if swept and swept != session.queue.filter.swept(session.workspace):
            set_filter(session, f"rule:{swept}")
            return
        if run is not None:
            session.queue.pass_over(run)
        if not session.go_to_next(run):
            raise UserError(f"No run needs a verdict{session.queue.scope}.")
        if run is not None and session.run is run:
            raise UserError("This is the only run that needs a verdict.")
