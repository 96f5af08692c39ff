"""Narrows the tree and the queue to what a typed filter matches."""

from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.review.filters import parse_filter
from reviewer.review.queue import Queue
from reviewer.tui.state.session import Session


def set_filter(session: Session, typed: str) -> None:
    workspace, old = session.workspace, session.queue
    only = parse_filter(workspace, typed, old.blind)
    if "suggestion" in only.terms or only.terms.get("verdict", set()) - {"not-mine"}:
        session.refuse_if_blind()
    session.set_queue(Queue(workspace, old.order, only, old.blind))
    if not only:
        return
    if not session.outline.cases:
        session.set_queue(old)
        raise UserError(f"Nothing matches {only.typed}")
    cases = count(sum(map(len, session.outline.cases.values())), "case matches", "cases match")
    session.say(f"{cases}, with {count(session.queue.left, 'run')} to look at. Esc clears the filter.")
