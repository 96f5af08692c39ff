"""Narrows the tree and the queue to what a typed filter matches."""

from reviewer.basics.errors import UserError
from reviewer.basics.text import count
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
    cursor, run, result = session.cursor, session.run, session.result
    session.set_queue(Queue(workspace, old.order, only, old.blind))
    if not only:
        return
    if not any(session.outline.cases.values()):
        session.set_queue(old)
        if only.swept(workspace):
            session.go(cursor)
        raise UserError(f"Nothing matches {only.typed}")
    if swept := only.swept(workspace):
        left = ("up to " if only.is_rough else "") + count(session.queue.left, "run")
        session.say(f"Going through rule {swept} alone: {left} to look at. Esc ends that.")
        return
    if only.words and not only.terms and result and run in (only.runs(workspace, result) or ()):
        session.go(cursor)  # the words may well be sought in the run that is being read
        session.browsing = False
    cases = count(sum(map(len, session.outline.cases.values())), "case matches", "cases match")
    step = " ) goes to the next match." if only.words else ""
    session.say(f"{cases}, with {count(session.queue.left, 'run')} to look at.{step} Esc clears the filter.")
