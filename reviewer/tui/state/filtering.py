"""Narrows the tree and the queue to what a typed filter matches."""

from typing import TYPE_CHECKING

from reviewer.basics.errors import UserError
from reviewer.basics.garbage_collector import made_for_good
from reviewer.basics.text import count
from reviewer.model.run_summary import RunSummary
from reviewer.review.filters import Filter, Matching, parse_filter
from reviewer.review.first_matches import first_matches, may_begin_early
from reviewer.review.queue import Queue
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Searching, Session
from reviewer.tui.terminal.presses import now

if TYPE_CHECKING:
    from reviewer.review.word_search import WordSearch

_NEXT_MATCH = " ) goes to the next match."
_SECONDS_FOR_A_KEY = 0.1  # a search rests after each, so that its answer is drawn first
_SECONDS_BEFORE_GOING_ON = 0.1  # a search that takes longer goes on while the person reviews
_SECONDS_BEFORE_FIRST_MATCHES = 0.02


def rule_to_sweep(session: Session) -> str | None:
    """The id of the general rule whose row the cursor is on."""
    rule = session.rule
    return rule.id if rule and rule.applies_to == "all" and session.cursor.case is None else None


def set_filter(session: Session, typed: str) -> None:
    workspace = session.workspace
    only = parse_filter(workspace, typed, session.queue.blind)
    if "suggestion" in only.terms or only.terms.get("verdict", set()) - {"not-mine"}:
        session.refuse_if_blind()
    stop_searching(session)
    old = session.queue
    is_unread = bool(only and workspace.saved)  # to read every case from the opening index takes seconds
    if only.words or is_unread:
        from reviewer.review.word_search import WordSearch, needs_index, text_index

        if only.words and needs_index(workspace):
            session.text_index = session.text_index or text_index(workspace)
        if is_unread or needs_index(workspace):
            _begin(session, WordSearch(old, session.text_index if only.words else None, only))
            return
    _apply(session, Queue(workspace, old.order, only, old.blind))


def _begin(session: Session, search: "WordSearch") -> None:
    only = search.filter
    is_early = may_begin_early(session.queue, only)
    search.go_on(_SECONDS_BEFORE_FIRST_MATCHES if is_early else _SECONDS_BEFORE_GOING_ON)
    if search.is_done:
        _apply(session, *search.result(session.queue.order))
        return
    if is_early and (first := first_matches(session.queue, only, session.result)):
        _apply(session, first)
    else:
        session.say(f"Still searching for {only.typed}. You can review meanwhile, and Esc stops the search.")
    session.searching = Searching(search, session.cursor)


def stop_searching(session: Session) -> None:
    """Its first matches go too, or they would pass for all that match."""
    if session.searching:
        session.searching.search.stop()
    session.searching, old = None, session.queue
    if old.filter.is_partial:
        session.set_queue(Queue(session.workspace, old.order, blind=old.blind), move=False)


def go_on_searching(session: Session, seconds: float, may_end: bool) -> None:
    if session.searching is None or 0 <= now() - session.presses.at < _SECONDS_FOR_A_KEY:
        return
    search, began_at = session.searching
    try:
        with made_for_good():  # the cases that it reads stay in memory
            search.go_on(seconds)
        if search.is_done and may_end:
            session.searching = None
            _apply_later(session, began_at, *search.result(session.queue.order))
    except UserError as error:
        stop_searching(session)
        session.complain(error)


def _apply_later(session: Session, began_at: Cursor, queue: Queue, matching: Matching | None) -> None:
    """A person who has moved on since the search began is left where they are."""
    _refuse_if_empty(queue.filter, matching)
    old = session.queue
    session.set_queue(queue, move=False, matching=matching)
    if not any(session.outline.cases.values()):
        session.set_queue(old, move=False)
        raise UserError(f"Nothing matches {queue.filter.typed}")
    is_on_a_first_match = old.filter.is_partial and session.run is not None
    if not is_on_a_first_match:
        if session.cursor != began_at or session.watching:
            _say_what_matches(session, step=" Tab goes to the first." if session.queue.left else "")
            return
        if not _is_sought_in(session, session.run) and session.go_to_next():
            session.jumped_at = now()
    _say_what_matches(session, step=_NEXT_MATCH if queue.filter.words else "")


def _refuse_if_empty(only: Filter, matching: Matching | None) -> None:
    """Before the tree is changed, since putting a large one back takes time."""
    if matching == {}:
        raise UserError(f"Nothing matches {only.typed}")


def _apply(session: Session, queue: Queue, matching: Matching | None = None) -> None:
    workspace, old, only = session.workspace, session.queue, queue.filter
    _refuse_if_empty(only, matching)
    cursor, run = session.cursor, session.run
    session.set_queue(queue, matching=matching)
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
    _say_what_matches(session, step=_NEXT_MATCH if only.words else "")


def _is_sought_in(session: Session, run: RunSummary | None) -> bool:
    """Plain words that the run being read holds are most likely sought there."""
    workspace, only = session.workspace, session.queue.filter
    if run is None or only.terms:
        return False
    return run in (only.runs(workspace, workspace.totals.of_case(run.address)) or ())


def _say_what_matches(session: Session, step: str) -> None:
    only = session.queue.filter
    if only.is_partial:
        session.say(f"These are the first matches. You can review them while the search goes on.{step} Esc stops it.")
        return
    if swept := only.swept(session.workspace):
        left = ("up to " if only.is_rough else "") + count(session.queue.left, "run")
        session.say(f"Going through rule {swept} alone: {left} to look at. Esc ends that.")
        return
    cases = count(sum(map(len, session.outline.cases.values())), "case matches", "cases match")
    session.say(f"{cases}, with {count(session.queue.left, 'run')} to look at.{step} Esc clears the filter.")
