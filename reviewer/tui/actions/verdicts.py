"""Saying what you think of a run. The screen moves on only after that is on disk."""

from typing import TYPE_CHECKING

from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Verdict, Via
from reviewer.review import marking
from reviewer.review.history import describe
from reviewer.review.marking import Mark, judged_with
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session, cursor_on
from reviewer.tui.terminal.presses import GLANCE

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen

REACTION_SECONDS = 0.3  # on top of a glance, to notice that the screen has changed by itself


def judge(verdict: Verdict, screen: "ReviewScreen") -> None:
    session = screen.session
    run, since = judgeable(session), shown_since(screen)
    if since is not None and run.id == session.presses.undone:
        since -= GLANCE  # it was read before its first verdict, so a slip can be put right at once
    session.presses.require_seen("run", since)
    save_marks(session, [Mark(run, verdict, sampled=session.queue.is_sample)])


def judge_group(verdict: Verdict, screen: "ReviewScreen") -> None:
    session, transcript = screen.session, screen.conversation.transcript
    screen.repaint()  # the group may have grown since the last frame
    runs, since = judged_with(session.workspace, judgeable(session)), shown_since(screen)
    session.presses.require_seen("run", since and max(since, transcript.read_at))
    if len(runs) > 1 and session.replay is not None:
        raise UserError("A replay shows one run, not its group. Press Esc first.")
    if len(runs) > 1 and (unread := transcript.unread()):
        transcript.reveal(unread[0])
        waiting = count(len(unread), "reply of this group has", "replies of this group have")
        raise UserError(f"Not saved yet: {waiting} not been on screen. Read on, then press the key again.")
    via: Via = "group" if len(runs) > 1 else "app"
    save_marks(session, [Mark(run, verdict, via, sampled=session.queue.is_sample) for run in runs])


def undo(screen: "ReviewScreen") -> None:
    session = screen.session
    session.presses.refuse_held()
    undone = marking.undo(session.workspace)
    if not undone:
        raise UserError("There is nothing of yours to undo.")
    session.queue.revisit([event.run for event in undone], done=False)
    run = session.workspace.summaries.get(undone[0].run)
    session.go(cursor_on(run) if run else Cursor.on_case(undone[0].address))
    session.last_judged, session.presses.undone = None, undone[0].run
    session.say(f"Undone: {describe(undone[0])}" + f", for {len(undone):,} runs" * (len(undone) > 1) + ".")


def judgeable(session: Session) -> RunSummary:
    run = session.need_run()
    if reason := marking.why_not(session.workspace, run):
        raise UserError(reason)
    return run


def shown_since(screen: "ReviewScreen") -> float | None:
    """From when the reviewer could be looking at the run under the cursor. None if it has not been drawn yet."""
    session = screen.session
    if not screen.conversation.transcript.size.height:
        raise UserError("Not saved: the window is too small to show the run.")
    drawn_at = screen.conversation.shown_since((session.cursor, session.replay))
    return drawn_at and max(drawn_at, session.jumped_at + REACTION_SECONDS)


def save_marks(session: Session, marks: list[Mark]) -> None:
    marking.mark(session.workspace, marks)
    move_on(session, [mark.run for mark in marks], f"Saved as {marks[0].verdict}:")


def move_on(session: Session, runs: list[RunSummary], said: str) -> None:
    first = runs[0]
    what = run_name(session, first) if len(runs) == 1 else f"{len(runs):,} runs of {first.address}"
    session.queue.revisit([run.id for run in runs], done=True)
    session.last_judged = first.id
    if session.go_to_next(first):
        session.say(f"{said} {what}. u undoes.", "dim")  # quietly, or it reads as this run's verdict
    else:
        # Off the run, so that one key too many cannot change its verdict.
        session.go(Cursor(first.rule) if len(session.outline.cases) == 1 else Cursor())
        done = "That was the last under this filter." if session.queue.filter else "Nothing is left: x exports."
        session.say(f"{said} {what}. {done} u undoes.")


def run_name(session: Session, run: RunSummary) -> str:
    runs = session.workspace.totals.of_case(run.address).runs if run.address in session.workspace.cases else []
    return f"{run.address} run {runs.index(run) + 1:,}" if run in runs else run.address
