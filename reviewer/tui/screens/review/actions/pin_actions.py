"""Turning a find into a test."""

from typing import Any

from textual.screen import Screen

from reviewer.tui.panes.conversation.run_panes import view_under_cursor
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class PinActions(ReviewLayout):
    @review_action
    def action_pin(self) -> Screen[Any]:
        from reviewer.review.regression import turn_at_fault
        from reviewer.tui.dialogs.editing.pin_form import pin_form

        session = self.session
        run, rule_id = session.require_run(), session.focus.rule_id
        at_fault = None if session.hides(run, rule_id) else turn_at_fault(session.workspace, run, rule_id)
        turn = session.turn or at_fault or view_under_cursor(session).turn or 1
        return pin_form(session, run, rule_id, turn)
