"""Turning a find into a test."""

from typing import Any

from textual.screen import Screen

from reviewer.tui.panes.conversation.marked_turn import marked_turn
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class PinActions(ReviewLayout):
    @review_action
    def action_pin(self) -> Screen[Any]:
        from reviewer.tui.dialogs.editing.pin_form import pin_form

        session = self.session
        run_id, rule_id = session.last_judged or ("", "")
        if session.follows_break and run_id in session.workspace.summaries and rule_id in session.workspace.rules:
            return pin_form(session, session.workspace.summaries[run_id], rule_id, session.last_turn or 1)
        return pin_form(session, session.require_run(), session.focus.rule_id, marked_turn(session) or 1)
