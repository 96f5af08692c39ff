"""Live runs, replays and talk."""

from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run
from reviewer.model.suite import Case
from reviewer.running.batch import Batch
from reviewer.running.replay import replay as play_back
from reviewer.running.talk import Talk
from reviewer.tui.actions.queueing import set_filter
from reviewer.tui.dialogs.agent_dialogs import agent_picker, with_agent
from reviewer.tui.dialogs.common.form import Form
from reviewer.tui.panes.conversation import run_panes
from reviewer.tui.screens.talk_screen import TalkScreen
from reviewer.tui.state.cursor import Cursor

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen

ASK_ABOVE = 30  # calls
CALLS, REPLAYS = "calls", "replays"  # groups of workers


def run_here(screen: "ReviewScreen") -> Screen[Any] | None:
    session, cursor = screen.session, screen.session.cursor
    if session.result is not None:
        return _run(screen, [cursor.address])
    shown = session.outline.cases
    rules = shown if cursor.rule is None else [cursor.rule]
    return _run(screen, [CaseAddress.of(rule_id, case_id) for rule_id in rules for case_id in shown.get(rule_id, ())])


def run_all(screen: "ReviewScreen") -> Screen[Any] | None:
    return _run(screen, list(screen.session.workspace.cases))


def run_afresh(screen: "ReviewScreen") -> Screen[Any] | None:
    return _run(screen, list(screen.session.workspace.cases), fresh=True)


def _run(screen: "ReviewScreen", addresses: list[CaseAddress], fresh: bool = False) -> Screen[Any] | None:
    session, workspace = screen.session, screen.session.workspace
    session.refresh()  # an edit of a moment ago belongs to the version that is run
    cases = [key for key in addresses if key in workspace.cases and workspace.cases[key][1].turns]
    if not cases:
        raise UserError("There is no case with a message to run here. Press a to add one.")
    busy = {address for addresses in session.batches.values() for address in addresses}
    if not (cases := [address for address in cases if address not in busy]):
        raise UserError("That is running already. Esc stops it.")

    def plan(settings: AgentSettings) -> Screen[Any] | None:
        batch = Batch(workspace, settings, cases, fresh=fresh)
        if len(batch.cut_short) == len(cases):
            raise UserError(batch.left_out())
        full = not batch.total
        if full and batch.agent.version not in (workspace.counting.asked_for or [batch.agent.version]):
            batch.ask_for_its_version()
            session.jump(session.cursor.row)
            session.say(f"{batch.agent.label} has its runs already, and they count again.")
            return None
        batch = Batch(workspace, settings, cases, runs=1, more=True) if full else batch

        def start(_: object = None) -> None:
            session.batches[batch] = set(cases)
            session.follow = (batch, session.cursor)
            session.say(batch.left_out() or ("This version has all its runs, so here is one more." if full else ""))
            screen.run_worker(_work(screen, batch), group=CALLS)

        if batch.calls <= ASK_ABOVE:
            start()
            return None
        note = f"{count(batch.total, 'run')} by {batch.agent.name}: at least {count(batch.calls, 'call')} to it."
        return Form("Run one more of each?" if full else "Start this batch?", {}, start, note, verb="start")

    return with_agent(session, plan)


async def _work(screen: "ReviewScreen", batch: Batch) -> None:
    session = screen.session

    def finished(live: LiveRun, run: Run) -> None:
        if session.follow == (batch, session.cursor):  # it ended before the screen had shown it arriving
            session.follow = None
            session.jump(Cursor(run.rule, run.case, run.id))
        elif session.cursor.run is live:
            session.cursor = Cursor(run.rule, run.case, run.id)

    try:
        await batch.run(finished)
        bad = batch.failed or batch.stopped or batch.notes
        session.say(batch.stopped or " ".join([f"{batch.summary()}.", *batch.notes]), "caution" if bad else "")
    except UserError as error:
        session.complain(error)
    finally:
        del session.batches[batch]
        screen.call_later(screen.repaint)


def replay(screen: "ReviewScreen") -> None:
    session = screen.session
    run = session.workspace.run(session.need_run().id)
    live = session.replay = LiveRun(run.rule, run.case, run.repeat)
    session.turn = None
    session.say("Replaying a stored run at a made-up pace. No model is being called.", "caution")

    async def play() -> None:
        await play_back(run, live)
        if session.replay is live:
            session.replay = None
            session.say("The replay has ended.")
            screen.repaint()

    screen.run_worker(play(), group=REPLAYS, exclusive=True)


def stop(screen: "ReviewScreen") -> None:
    session = screen.session
    if session.replay is not None:
        session.replay = None
        screen.workers.cancel_group(screen, REPLAYS)
    elif screen.workers.cancel_group(screen, CALLS):
        session.say("Stopped. All that had finished is saved, and r goes on from there.")
    elif session.queue.filter:
        set_filter(session, "")
    else:
        raise UserError("Nothing is running. Press q to quit.")


def talk(screen: "ReviewScreen") -> Screen[Any] | None:
    session, rule = screen.session, screen.session.rule
    if rule is None:
        raise UserError("Move to a run to go on from it, or to a rule to start afresh.")
    case = session.result.case if session.result else Case(id="talk")
    run = None if session.cursor.run is None else session.workspace.run(session.need_run().id)
    after = run_panes.scene(session).turn if run else 0

    def begin(settings: AgentSettings) -> Screen[Any]:
        return TalkScreen(session, rule, Talk(session.workspace, settings, rule, case, run, after))

    return with_agent(session, begin)


def switch_agent(screen: "ReviewScreen") -> Screen[Any]:
    def chosen(settings: AgentSettings) -> None:
        screen.session.say(f"r now runs {settings.name or settings.model or settings.python or settings.url}.")

    return agent_picker(screen.session, chosen)


def export(screen: "ReviewScreen") -> Screen[Any]:
    from reviewer.tui.dialogs import export_form

    return export_form.export(screen)
