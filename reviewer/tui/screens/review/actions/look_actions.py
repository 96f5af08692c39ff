"""Looking at the results in other ways, and changing what is in view."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import work
from textual.screen import Screen

from reviewer.basics.errors import UserError
from reviewer.tui.drawing import themes
from reviewer.tui.screens.review.keys import KEY_GROUPS
from reviewer.tui.screens.review.review_layout import ReviewLayout, SessionChanged, review_action

if TYPE_CHECKING:
    from reviewer.exchange.exporting import Export


class LookActions(ReviewLayout):
    @review_action
    def action_show_history(self) -> Screen[Any]:
        from reviewer.tui.dialogs.reading.history_page import history_page

        session, run = self.session, self.session.require_run()
        if any(session.hides(run, rule_id) for rule_id in session.focus.rules):
            session.refuse_if_blind()
        return history_page(session.workspace, run, session.focus.rules, session.queue.why(run))

    @review_action
    def action_show_agreement(self) -> Screen[Any]:
        from reviewer.tui.dialogs.reading.agreement_page import AgreementPage

        self.session.refuse_if_blind()
        return AgreementPage(self.session)

    @review_action
    def action_compare(self) -> Screen[Any]:
        from reviewer.tui.screens.compare_screen import choose_versions

        self.session.refuse_if_blind()
        return choose_versions(self.session)

    @review_action
    def action_export(self) -> Screen[Any]:
        from reviewer.tui.dialogs.export_form import export_form

        if not self.session.workspace.summaries:
            raise UserError("There are no runs to export yet. Press r to make some.")
        return export_form(self.session, self._write_export)

    @review_action
    def action_toggle_fold(self) -> None:
        session = self.session
        session.require_case()
        session.unfolded = not session.unfolded
        session.say("Nothing is folded now." if session.unfolded else "Long text is folded again.", "dim")

    @review_action
    def action_toggle_tree(self) -> None:
        self.tree_wanted = self.tree_hidden

    @review_action
    def action_toggle_theme(self) -> None:
        self.app.theme = (themes.LIGHT if self.app.current_theme.dark else themes.DARK).name

    @review_action
    def action_show_help(self) -> Screen[Any]:
        from reviewer.tui.dialogs.reading.help_page import help_page

        return help_page(KEY_GROUPS, self.session.workspace.reviewer, self.session.workspace.data)

    @review_action
    def action_leave(self) -> None:
        self.app.exit()

    @work(description="an export")
    async def _write_export(self, export: "Export", path: Path) -> None:
        try:
            report = await asyncio.to_thread(export.to_file, path)
            self.session.say("\n".join(report.lines()), "kept" if any(report.written.values()) else "caution")
        except UserError as error:
            self.session.complain(error)
        self.post_message(SessionChanged())
