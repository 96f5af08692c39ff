"""Narrows the tree and the queue to what a typed filter matches."""

from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.run_summary import RunSummary
from reviewer.review.filters import parse_filter
from reviewer.review.queue import Queue
from reviewer.tui.state.session import Session


def rule_to_sweep(session: Session) -> str | None:
    """The id of the general rule whose row the cursor is on."""
    rule = session.rule
    return rule.id if rule and rule.applies_to == "all" and session.cursor.case is None else None


def set_filter(session: Session, typed: str) -> None:
    workspace, old = session.workspace, session.queue
    only = parse_filter(workspace, typed, old.blind)
    if "suggestion" in only.terms or only.terms.get("verdict", set()) - {"not-mine"}:
        session.refuse_if_blind()
    cursor, run = session.cursor, session.run
    session.set_queue(Queue(workspace, old.order, only, old.blind))
    if not only:
        return
    if not any(session.outline.cases.values()):
        session.set_queue(old)
        if only.swept(workspace):
            session.go(cursor)
        raise UserError(f"Nothing matches {only.typed}")
    if _is_sought_in(session, run):
        session.go(cursor)
        session.browsing = False
    _say_what_matches(session)


def _is_sought_in(session: Session, run: RunSummary | None) -> bool:
    """Plain words that the run being read holds are most likely sought there."""
    workspace, only = session.workspace, session.queue.filter
    if run is None or only.terms:
        return False
    return run in (only.runs(workspace, workspace.totals.of_case(run.address)) or ())


def _say_what_matches(session: Session) -> None:
    only = session.queue.filter
    if swept := only.swept(session.workspace):
        left = ("up to " if only.is_rough else "") + count(session.queue.left, "run")
        session.say(f"Going through rule {swept} alone: {left} to look at. Esc ends that.")
        return
    cases = count(sum(map(len, session.outline.cases.values())), "case matches", "cases match")
    step = " ) goes to the next match." if only.words else ""
    session.say(f"{cases}, with {count(session.queue.left, 'run')} to look at.{step} Esc clears the filter.")
