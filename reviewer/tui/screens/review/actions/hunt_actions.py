"""Looking for edge cases."""

from reviewer.basics.errors import UserError
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class HuntActions(ReviewLayout):
    @review_action
    def action_hunt(self) -> None:
        raise UserError("This is not built yet.")

    @review_action
    def action_shrink(self) -> None:
        raise UserError("This is not built yet.")
