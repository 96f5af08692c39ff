"""Working with other reviewers."""

from typing import Any

from textual.screen import Screen

from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class TeamActions(ReviewLayout):
    @review_action
    def action_show_team(self) -> Screen[Any]:
        from reviewer.tui.dialogs.reading.team_page import TeamPage

        return TeamPage(self.session)
