"""Changing the suite: by a form, as YAML, or from a model's drafts."""

from typing import TYPE_CHECKING, Any

from textual import work
from textual.screen import Screen

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.tui.screens.review.review_layout import MODEL_CALLS, ReviewLayout, SessionChanged, review_action

if TYPE_CHECKING:
    from reviewer.assist.drafting_cases import CaseDrafting

LIKE_THIS = 3  # cases drafted from one broken run


class WriteActions(ReviewLayout):
    @review_action
    def action_edit(self) -> Screen[Any]:
        from reviewer.tui.dialogs.editing.edit_dialogs import edit_dialog

        return edit_dialog(self.session)

    @review_action
    def action_edit_source(self) -> Screen[Any]:
        from reviewer.tui.dialogs.editing.edit_dialogs import source_dialog

        return source_dialog(self.session)

    @review_action
    def action_add(self) -> Screen[Any]:
        from reviewer.tui.dialogs.editing.add_dialogs import add_dialog

        return add_dialog(self.session)

    @review_action
    def action_decide_on_drafts(self) -> Screen[Any]:
        from reviewer.assist.drafts import pending_drafts
        from reviewer.tui.screens.drafts_screen import DraftsScreen

        if not pending_drafts(self.session.workspace):
            raise UserError("There are no drafts. On a rule, d has a model draft cases, and U hunts for some.")
        return DraftsScreen(self.session)

    @review_action
    def action_draft(self) -> Screen[Any] | None:
        from reviewer.assist.drafting_cases import CaseDrafting
        from reviewer.tui.dialogs.editing.draft_count_form import draft_count_form
        from reviewer.tui.dialogs.helper_dialog import with_helper

        session, rule, run = self.session, self.session.rule, self.session.run
        if rule is None:
            raise UserError("Move to a rule, or to a broken run, to have cases drafted for it.")
        broken_run = run if run is not None and session.standing(run).verdict == "broken" else None

        def start(settings: AgentSettings, number: int) -> None:
            self._draft_cases(CaseDrafting(session.workspace, settings, [rule.id], number, broken_run))

        def draft(number: int) -> Screen[Any] | None:
            return with_helper(session, lambda settings: start(settings, number))

        return draft(LIKE_THIS) if broken_run else draft_count_form(session.workspace, rule, draft)

    @work(group=MODEL_CALLS, description="drafting")
    async def _draft_cases(self, drafting: "CaseDrafting") -> None:
        def report(text: str) -> None:
            self.session.say(text, "live")
            self.post_message(SessionChanged())

        try:
            report(f"Drafting {count(drafting.total, 'case')}. Esc stops.")
            await drafting.run(lambda: report(f"Drafting: {drafting.progress()}"))
            next_step = "Press D to decide on them." if drafting.saved else ""
            report(" ".join([*drafting.summary(), *drafting.failures[:1], next_step]))
        except UserError as error:
            self.session.complain(error)
            self.post_message(SessionChanged())
