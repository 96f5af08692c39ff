"""Putting an answer right."""

from reviewer.basics.errors import UserError
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class CorrectionActions(ReviewLayout):
    @review_action
    def action_correct(self) -> None:
        raise UserError("This is not built yet.")
