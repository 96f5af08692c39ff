"""Notes, and the failure modes that they are grouped into."""

from reviewer.basics.errors import UserError
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class ModeActions(ReviewLayout):
    @review_action
    def action_name_failure_mode(self) -> None:
        raise UserError("This is not built yet.")

    @review_action
    def action_show_failure_modes(self) -> None:
        raise UserError("This is not built yet.")
