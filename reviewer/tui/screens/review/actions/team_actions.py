"""Working with other reviewers."""

from reviewer.basics.errors import UserError
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class TeamActions(ReviewLayout):
    @review_action
    def action_show_team(self) -> None:
        raise UserError("This is not built yet.")
