"""Choosing which runs come up, and in what order."""

from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.review.filters import CHOICES, parse_filter
from reviewer.review.queue import Order, Queue
from reviewer.tui.dialogs.common.form import Form
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.state.session import Session

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen

_ORDERS: dict[Order, str] = {
    "risk": "Riskiest cases first.",
    "random": "Random order: these verdicts are a fair sample for the estimate.",
    "suite": "In the suite's own order.",
}
_HOW = "\n".join(
    [
        'Words or "a phrase" to find, and any of these. Empty shows everything.',
        "  rule:7,12",
        *(f"  {name}:{','.join(values)}" for name, values in CHOICES.items()),
    ]
)


def ask_filter(screen: "ReviewScreen") -> Screen[Any]:
    session = screen.session
    fields = {"Show": TextInput(session.queue.filter.typed)}
    return Form("Filter", fields, lambda values: set_filter(session, values["Show"]), _HOW, verb="filter")


def show_only(typed: str, screen: "ReviewScreen") -> None:
    set_filter(screen.session, typed)


def set_filter(session: Session, typed: str) -> None:
    workspace, old = session.workspace, session.queue
    only = parse_filter(workspace, typed, old.blind)
    if "suggestion" in only.terms or only.terms.get("verdict", set()) - {"not-mine"}:
        session.need_sight()
    session.set_queue(Queue(workspace, old.order, only, old.blind))
    if only and not session.outline.cases:
        session.set_queue(old)
        raise UserError(f"Nothing matches {only.typed}")
    if only:
        cases = count(sum(map(len, session.outline.cases.values())), "case matches", "cases match")
        session.say(f"{cases}, with {count(session.queue.left, 'run')} to look at. Esc clears the filter.")


def next_order(screen: "ReviewScreen") -> None:
    session, old = screen.session, screen.session.queue
    orders = [order for order in _ORDERS if not (old.blind and order == "risk")]
    order = orders[(orders.index(old.order) + 1) % len(orders)]
    session.set_queue(Queue(session.workspace, order, old.filter, old.blind))
    session.say(_ORDERS[order])


def toggle_blind(screen: "ReviewScreen") -> None:
    session, old = screen.session, screen.session.queue
    order: Order = "random" if old.order == "random" else "risk"
    session.set_queue(Queue(session.workspace, order, blind=not old.blind))
    session.say("Blind mode is off." if old.blind else "Blind mode: every run that you have not judged comes up.")
