"""Saying what you think of a run."""

from contextlib import suppress
from typing import Any

from textual import on
from textual.screen import Screen

from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Verdict, Via
from reviewer.review import marking
from reviewer.review.marking import Mark, judged_with
from reviewer.tui.panes.conversation.marked_turn import marked_turn
from reviewer.tui.screens.review.review_layout import ReviewLayout, SessionChanged, review_action
from reviewer.tui.state.verdict_saving import judgeable_run, save_marks, save_rest_as_kept, undo_last
from reviewer.tui.terminal.presses import GLANCE, now

REACTION_SECONDS = 0.3  # on top of a glance, to notice that the screen has changed by itself


class JudgeActions(ReviewLayout):
    def on_mount(self) -> None:
        self.app.screen_change_signal.subscribe(self, self._note_other_screen, immediate=True)

    def repaint(self) -> None:
        super().repaint()
        self.note_suggestions_in_view()

    @on(SessionChanged)
    def note_suggestions_in_view(self) -> None:
        with suppress(UserError):  # a run that cannot be read was not shown either
            self.session.sightings.note_screen(self.session)

    def _note_other_screen(self, screen: Screen[Any]) -> None:
        if screen is self or screen.is_modal:
            return
        from reviewer.tui.screens.compare_screen import CompareScreen

        self.session.sightings.compared_versions |= isinstance(screen, CompareScreen)

    @review_action
    def action_judge(self, verdict: Verdict) -> None:
        session = self.session
        run, rule_id = judgeable_run(session), session.focus.rule_id
        self._require_seen(run, [rule_id])
        mark = Mark(run, verdict, rule=rule_id, sampled=session.queue.is_sample)
        save_marks(session, [mark], marked_turn(session))

    @review_action
    def action_keep_the_rest(self) -> None:
        session, agenda = self.session, self.session.queue.agenda
        run = judgeable_run(session)
        left, rest = agenda.open_rules(run), agenda.rest(run)
        unseen = self.rule_list.unseen(run, rest) if self.listing_rules else []
        self._require_seen(run, [rule_id for rule_id in rest if rule_id not in unseen])
        if not left:
            raise UserError("This run has no open rule. Press Tab for the next run.")
        if not rest:
            session.focus_on(left[0])
            raise UserError(f"Not saved. Press y or n for what looks broken: {listed(left, 3)}.")
        if unseen:
            self.rule_list.turn_to(unseen[0])
            rules = count(len(unseen), "rule has", "rules have")
            raise UserError(f"Not saved yet: {rules} not been on screen. Read on, then press . again.")
        save_rest_as_kept(session, run, rest)

    @review_action
    def action_judge_group(self, verdict: Verdict) -> None:
        session = self.session
        self.repaint()  # the group may have grown since the last frame
        run, rule_id = judgeable_run(session), session.focus.rule_id
        runs = judged_with(session.workspace, run, rule_id)
        self._require_seen(run, [rule_id], replies_read_at=self.conversation.transcript.read_at)
        if len(runs) > 1:
            self._require_group_read()
        via: Via = "group" if len(runs) > 1 else "app"
        marks = [Mark(each, verdict, via, rule=rule_id, sampled=session.queue.is_sample) for each in runs]
        save_marks(session, marks, marked_turn(session))

    @review_action
    def action_undo(self) -> None:
        self.session.presses.refuse_held()
        undo_last(self.session)

    @review_action
    def action_name_fault(self) -> Screen[Any]:
        from reviewer.tui.dialogs.remarks.fault_form import fault_form

        return fault_form(self.session, judgeable_run(self.session), self._run_shown_since() or now())

    @review_action
    def action_comment(self) -> Screen[Any]:
        from reviewer.tui.dialogs.remarks.comment_form import comment_form

        return comment_form(self.session)

    @review_action
    def action_also_breaks(self) -> Screen[Any]:
        from reviewer.tui.dialogs.remarks.other_rule_picker import other_rule_picker

        run = judgeable_run(self.session)
        if self.session.workspace.rules.keys() <= {run.rule}:
            raise UserError("There is no other rule. Press a on the top line to add one.")
        return other_rule_picker(self.session, run, self._run_shown_since() or now())

    @review_action
    def action_toggle_wrong_test(self) -> Screen[Any] | None:
        from reviewer.tui.dialogs.remarks.wrong_test_form import wrong_test_form

        result = self.session.require_case()
        if result.flag is None:
            return wrong_test_form(self.session, result.address)
        marking.set_flag(self.session.workspace, result.address, None)
        self.session.say(f"Case {result.address} counts again.")
        return None

    @review_action
    def action_settle(self) -> Screen[Any]:
        from reviewer.tui.dialogs.remarks.settle_form import settle_form

        run = judgeable_run(self.session)
        standing = self.session.standing(run, self.session.focus.rule_id)
        if standing.verdict != "disputed" and standing.settlement is None:
            raise UserError("This run is not disputed, so there is nothing to settle.")
        return settle_form(self.session, run, self._run_shown_since() or now())

    def _require_seen(self, run: RunSummary, rules: list[str], replies_read_at: float | None = None) -> None:
        """Refuses a key that came before the run and these rules could be read. The run need be read only once."""
        session = self.session
        since = self._run_shown_since()
        if since is not None and replies_read_at is not None:
            since = max(since, replies_read_at)
        elif since is not None and run.id == session.last_undone:
            since -= GLANCE  # it was read before its first verdict, so a slip can be put right at once
        if since is not None and self.listing_rules:
            since = self.rule_list.seen_since(run, rules, since)
        last_run, _ = session.last_judged or (None, None)
        session.presses.require_seen("run", since, goes_on=self.listing_rules and run.id == last_run)

    def _run_shown_since(self) -> float | None:
        """From when the reviewer could be looking at the run under the cursor. None if it has not been drawn yet."""
        if not self.conversation.transcript.size.height:
            raise UserError("Not saved: the window is too small to show the run.")
        drawn_at = self.conversation.run_drawn_at()
        return None if drawn_at is None else max(drawn_at, self.session.jumped_at + REACTION_SECONDS)

    def _require_group_read(self) -> None:
        """Refuses, and scrolls on, while any reply of the group has not been on screen."""
        if self.session.replay is not None:
            raise UserError("A replay shows one run, not its group. Press Esc first.")
        transcript = self.conversation.transcript
        if unread := transcript.unread():
            transcript.reveal(unread[0])
            waiting = count(len(unread), "reply has", "replies have")
            raise UserError(f"Not saved yet: {waiting} not been on screen. Read on, and press again.")
