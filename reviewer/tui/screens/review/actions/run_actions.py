"""Live runs, replays and talk."""

from functools import partial
from typing import TYPE_CHECKING, Any

from textual import work
from textual.screen import Screen

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run
from reviewer.model.share import lot_of_case
from reviewer.model.suite import Case
from reviewer.tui.panes.conversation.run_panes import view_under_cursor
from reviewer.tui.screens.review.review_layout import MODEL_CALLS, ReviewLayout, SessionChanged, review_action
from reviewer.tui.state.filtering import set_filter, stop_searching

if TYPE_CHECKING:
    from reviewer.running.batch import Batch

ASK_ABOVE = 30  # calls
_CHOOSE_A_HELPER = "Press r on such a case to choose one."
_REPLAYS = "replays"  # a group of workers


class RunActions(ReviewLayout):
    @review_action
    def action_run_here(self) -> Screen[Any] | None:
        cursor, shown = self.session.cursor, self.session.outline.cases
        if self.session.result is not None:
            return self._run_cases([cursor.address])
        rules = shown if cursor.rule is None else [cursor.rule]
        return self._run_share_of([CaseAddress.of(rule, case) for rule in rules for case in shown.get(rule, ())])

    @review_action
    def action_run_all(self) -> Screen[Any] | None:
        return self._run_share_of(list(self.session.workspace.cases))

    @review_action
    def action_run_afresh(self) -> Screen[Any] | None:
        return self._run_cases(list(self.session.workspace.cases), fresh=True)

    @review_action
    def action_stop(self) -> None:
        session = self.session
        if session.replay is not None:
            session.replay = None
            self.workers.cancel_group(self, _REPLAYS)
        elif session.searching:
            stop_searching(session)
            session.say("The search was stopped before it had an answer. The next one goes on from there.")
        elif self.workers.cancel_group(self, MODEL_CALLS):
            session.say("Stopped. All that had finished is saved.")
        elif session.queue.filter:
            set_filter(session, "")
        else:
            raise UserError("Nothing is running. Press q to quit.")

    @review_action
    def action_replay(self) -> None:
        session = self.session
        run = session.workspace.run(session.require_run().id)
        session.replay, session.turn = LiveRun(run.rule, run.case, run.repeat), None
        session.say("Replaying a stored run at a made-up pace. No model is being called.", "caution")
        self._play_back(run, session.replay)

    @review_action
    def action_talk(self) -> Screen[Any] | None:
        from reviewer.running.talk import Talk
        from reviewer.tui.dialogs.agent_dialogs import with_agent
        from reviewer.tui.screens.talk_screen import TalkScreen

        session, rule = self.session, self.session.rule
        if rule is None:
            raise UserError("Move to a run to go on from it, or to a rule to start afresh.")
        case = session.result.case if session.result else Case(id="talk")
        run = None if session.cursor.run is None else session.workspace.run(session.require_run().id)
        after_turn = view_under_cursor(session).turn if run else 0

        def begin(settings: AgentSettings) -> Screen[Any]:
            return TalkScreen(session, rule, Talk(session.workspace, settings, rule, case, run, after_turn))

        return with_agent(session, begin)

    @review_action
    def action_switch_agent(self) -> Screen[Any]:
        from reviewer.tui.dialogs.agent_dialogs import agent_picker

        def chosen(settings: AgentSettings) -> None:
            self.session.say(f"r now runs {settings.name or settings.model or settings.python or settings.url}.")

        return agent_picker(self.session, chosen)

    def _run_share_of(self, addresses: list[CaseAddress]) -> Screen[Any] | None:
        share = self.session.queue.share
        own = [address for address in addresses if share is None or share.holds(lot_of_case(address))]
        if addresses and not own:
            raise UserError(f"None of these cases is in share {share}. To run one even so, move to it and press r.")
        return self._run_cases(own)

    def _run_cases(self, addresses: list[CaseAddress], fresh: bool = False) -> Screen[Any] | None:
        from reviewer.tui.dialogs.agent_dialogs import with_agent

        session, workspace = self.session, self.session.workspace
        session.refresh()  # an edit of a moment ago belongs to the version that is run
        runnable = [
            address for address in addresses if address in workspace.cases and workspace.cases[address][1].most_turns
        ]
        if not runnable:
            raise UserError("There is no case with a message to run here. Press a to add one.")
        running = session.running_cases
        cases = [address for address in runnable if address not in running]
        if not cases:
            raise UserError("That is running already. Esc stops it.")
        return with_agent(session, lambda settings: self._plan_batch(settings, cases, fresh))

    def _plan_batch(self, settings: AgentSettings, cases: list[CaseAddress], fresh: bool) -> Screen[Any] | None:
        from reviewer.running.batch import Batch
        from reviewer.tui.dialogs.helper_dialog import helper_form

        session, workspace = self.session, self.session.workspace
        batch = Batch(workspace, settings, cases, fresh=fresh, helper=session.helper)
        if len(batch.plan.cut_short) == len(cases):
            raise UserError(batch.plan.cut_short_note())
        only_played = all(workspace.cases[address][1].human for address in cases)
        if session.helper is None and not batch.total and (batch.plan.need_a_helper or only_played):
            return helper_form(session, settings, lambda _: self._plan_batch(settings, cases, fresh))
        if batch.total:
            return self._start_or_ask(batch, cases, one_more=False)
        counted_versions = workspace.counting.asked_for
        if counted_versions and batch.agent.version not in counted_versions:
            batch.ask_for_its_version()
            session.jump(session.cursor.row)
            session.say(f"{batch.agent.label} has its runs already, and they count again.")
            return None
        one_more = Batch(workspace, settings, cases, runs=1, more=True, helper=session.helper)
        return self._start_or_ask(one_more, cases, one_more=True)

    def _start_or_ask(self, batch: "Batch", cases: list[CaseAddress], one_more: bool) -> Screen[Any] | None:
        from reviewer.tui.dialogs.common.form import Form

        def start() -> None:
            self.session.batch_started(batch, [each for each in cases if each not in batch.plan.need_a_helper])
            self.session.say(
                _left_out(batch) or ("This version has all its runs, so here is one more." if one_more else "")
            )
            self._run_batch(batch)

        if batch.calls + 2 * batch.plan.played_turns <= ASK_ABOVE:
            start()
            return None
        heading = "Run one more of each?" if one_more else "Start these runs?"
        note = f"{count(batch.total, 'run')} by {batch.agent.name}: at least {count(batch.calls, 'call')} to it."
        left_out = _left_out(batch, "To choose one: Esc, then r on such a case.")
        return Form(heading, {}, lambda _: start(), f"{note} {batch.helpers_part()} {left_out}".strip(), verb="start")

    @work(group=MODEL_CALLS, description="a batch")
    async def _run_batch(self, batch: "Batch") -> None:
        session = self.session
        try:
            await batch.run(partial(session.run_finished, batch))
            notes = [note for note in (batch.plan.no_helper_note(_CHOOSE_A_HELPER), *batch.notes) if note]
            style = "caution" if batch.failed or batch.stopped or notes else ""
            session.say(batch.stopped or " ".join([f"{batch.summary()}.", *notes]), style)
        except UserError as error:
            session.complain(error)
        finally:
            del session.batches[batch]
            self.post_message(SessionChanged())

    @work(group=_REPLAYS, exclusive=True, description="a replay")
    async def _play_back(self, run: Run, live: LiveRun) -> None:
        from reviewer.running.replay import replay

        await replay(run, live)
        if self.session.replay is live:
            self.session.replay = None
            self.session.say("The replay has ended.")
            self.post_message(SessionChanged())


def _left_out(batch: "Batch", how_to_choose: str = _CHOOSE_A_HELPER) -> str:
    return f"{batch.plan.cut_short_note()} {batch.plan.no_helper_note(how_to_choose)}".strip()
