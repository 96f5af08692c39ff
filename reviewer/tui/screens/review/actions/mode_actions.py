"""Notes, and the failure modes that they are grouped into."""

from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action

if TYPE_CHECKING:
    from reviewer.tui.screens.modes.mode_rows import ModeList


class ModeActions(ReviewLayout):
    _mode_list: "ModeList | None" = None

    @review_action
    def action_name_failure_mode(self) -> Screen[Any]:
        from reviewer.tui.dialogs.remarks.mode_form import tag_form

        return tag_form(self.session)

    @review_action
    def action_show_failure_modes(self) -> Screen[Any]:
        from reviewer.tui.screens.modes.mode_rows import ModeList
        from reviewer.tui.screens.modes.modes_screen import ModesScreen

        self._mode_list = self._mode_list or ModeList()
        return ModesScreen(self.session, self._mode_list)
