"""Looking for edge cases."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from textual import work
from textual.screen import Screen

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.tui.screens.review.review_layout import MODEL_CALLS, ReviewLayout, SessionChanged, review_action

if TYPE_CHECKING:
    from reviewer.tui.dialogs.hunting.outing import Outing


class HuntActions(ReviewLayout):
    _outing: "Outing | None" = None  # while it runs, and then until its ending has been read

    @review_action
    def action_hunt(self) -> Screen[Any] | None:
        from reviewer.tui.dialogs.agent_dialogs import with_agent

        if ending := self._unread_ending("U"):
            return ending
        session = self.session
        session.refresh()  # an edit of a moment ago belongs to the version that is hunted
        rules = session.workspace.rules
        in_focus = rules.get(session.focus.rule_id) or session.rule
        if not rules:
            raise UserError("There is no rule to hunt yet. Press a to add one.")
        return with_agent(session, partial(self._plan_hunt, [in_focus] if in_focus else list(rules.values())))

    @review_action
    def action_shrink(self) -> Screen[Any] | None:
        from reviewer.tui.dialogs.agent_dialogs import with_agent

        if ending := self._unread_ending("X"):
            return ending
        session = self.session
        run = session.require_run()
        rule = session.workspace.rules[session.focus.rule_id]
        return with_agent(session, partial(self._plan_shrink, run, rule))

    def _plan_hunt(self, rules: list[Rule], agent: AgentSettings) -> Screen[Any]:
        from reviewer.assist.hunting.budget import HUNT_CALLS
        from reviewer.assist.hunting.expedition import Means
        from reviewer.assist.hunting.hunt import Hunt
        from reviewer.presentation import hunt_text
        from reviewer.tui.dialogs.hunting.hunt_dialogs import EndingDialog, hunt_form
        from reviewer.tui.dialogs.hunting.outing import HuntOuting

        workspace, means = self.session.workspace, Means(agent, HUNT_CALLS, self.session.helper)
        planned = Hunt(workspace, means, rules, None)
        heading = f"Hunt rule {rules[0].id}" if len(rules) == 1 else "Hunt all rules"
        left_out = list(hunt_text.left_out(planned, hunt_text.A_JUDGE_IN_THE_APP))
        if not planned.rules:
            return EndingDialog(heading, ["There is nothing to hunt, so no call was made.", *left_out])

        def start(budget: int, seed: int | None) -> None:
            self._set_out(HuntOuting(Hunt(workspace, replace(means, budget=budget), rules, seed)))

        return hunt_form(heading, planned, left_out, start)

    def _plan_shrink(self, run: RunSummary, rule: Rule, agent: AgentSettings) -> Screen[Any]:
        from reviewer.assist.hunting.budget import SHRINK_CALLS
        from reviewer.assist.hunting.expedition import Means
        from reviewer.assist.hunting.run_shrink import RunShrink
        from reviewer.presentation import hunt_text
        from reviewer.tui.dialogs.hunting.hunt_dialogs import EndingDialog, shrink_form
        from reviewer.tui.dialogs.hunting.outing import ShrinkOuting

        workspace, means = self.session.workspace, Means(agent, SHRINK_CALLS, self.session.helper)
        planned = RunShrink(workspace, means, run, rule)
        heading = f"Shrink this run under rule {rule.id}"
        if not planned.can_decide:
            return EndingDialog(heading, [hunt_text.cannot_decide(rule.id, hunt_text.A_JUDGE_IN_THE_APP)])

        def start(budget: int) -> None:
            self._set_out(ShrinkOuting(RunShrink(workspace, replace(means, budget=budget), run, rule)))

        return shrink_form(heading, planned, start)

    def _unread_ending(self, key: str) -> Screen[Any] | None:
        """It never opens by itself, as it would take a key that was meant for a verdict."""
        from reviewer.tui.dialogs.hunting.hunt_dialogs import EndingDialog
        from reviewer.tui.screens.drafts_screen import DraftsScreen

        outing = self._outing
        if outing and not outing.has_ended:
            raise UserError(f"A {outing.noun} is running already. Esc stops it, and keeps what it has found.")
        if outing is None or outing.key != key:
            return None
        self._forget_outing()
        drafts = partial(DraftsScreen, self.session) if outing.has_finds_waiting else None
        return EndingDialog(f"What came of the {outing.noun}", outing.ending(), drafts)

    def _forget_outing(self) -> None:
        self._outing = None
        self.query("OutingBar").remove()

    def _set_out(self, outing: "Outing") -> None:
        from reviewer.tui.dialogs.hunting.outing_bar import OutingBar

        self._forget_outing()
        self._outing = outing
        self.mount(OutingBar(outing), before="#status")
        self._follow(outing)

    @work(group=MODEL_CALLS, description="a hunt")
    async def _follow(self, outing: "Outing") -> None:
        try:
            await outing.run()
        except asyncio.CancelledError:
            self.session.say("Stopped. All that had been found is saved.")
            raise
        finally:
            self.post_message(SessionChanged())
