"""Turning a find into a test."""

from reviewer.basics.errors import UserError
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class PinActions(ReviewLayout):
    @review_action
    def action_pin(self) -> None:
        raise UserError("This is not built yet.")
