"""Runs in which a model played the human."""

from reviewer.basics.errors import UserError
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class PlayerActions(ReviewLayout):
    @review_action
    def action_toggle_badly_played(self) -> None:
        raise UserError("This is not built yet.")
