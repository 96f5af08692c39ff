"""Saves what the reviewer says of a run. The cursor moves on only after that is on disk."""

from reviewer.basics.errors import UserError
from reviewer.model.run_summary import RunSummary
from reviewer.review import marking
from reviewer.review.history import describe
from reviewer.review.marking import Mark
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session


def judgeable_run(session: Session) -> RunSummary:
    """The run under the cursor. Raises UserError if there is none that can take a verdict."""
    run = session.require_run()
    if reason := marking.why_not(session.workspace, run):
        raise UserError(reason)
    return run


def save_marks(session: Session, marks: list[Mark]) -> None:
    marking.mark(session.workspace, marks)
    move_on(session, [mark.run for mark in marks], f"Saved as {marks[0].verdict}:")


def move_on(session: Session, judged: list[RunSummary], heading: str) -> None:
    first = judged[0]
    what = run_name(session, first) if len(judged) == 1 else f"{len(judged):,} runs of {first.address}"
    session.queue.revisit([run.id for run in judged], done=True)
    session.last_judged = first.id
    if session.go_to_next(first):
        session.say(f"{heading} {what}. u undoes.", "dim")  # in colour, it would read as the next run's verdict
    else:
        # Off the run, so that one key too many cannot change its verdict.
        session.go(Cursor(first.rule) if len(session.outline.cases) == 1 else Cursor())
        done = "That was the last under this filter." if session.queue.filter else "Nothing is left: x exports."
        session.say(f"{heading} {what}. {done} u undoes.")


def undo_last(session: Session) -> None:
    undone = marking.undo(session.workspace)
    if not undone:
        raise UserError("There is nothing of yours to undo.")
    first = undone[0]
    session.queue.revisit([event.run for event in undone], done=False)
    run = session.workspace.summaries.get(first.run)
    session.go(Cursor.on_run(run) if run else Cursor.on_case(first.address))
    session.last_judged, session.last_undone = None, first.run
    how_many = f", for {len(undone):,} runs" if len(undone) > 1 else ""
    session.say(f"Undone: {describe(first)}{how_many}.")


def run_name(session: Session, run: RunSummary) -> str:
    runs = session.workspace.totals.of_case(run.address).runs if run.address in session.workspace.cases else []
    return f"{run.address} run {runs.index(run) + 1:,}" if run in runs else run.address
