"""Choosing which runs come up, and in what order."""

from typing import Any

from textual.screen import Screen

from reviewer.review.queue import Order, Queue
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action
from reviewer.tui.state.filtering import set_filter, stop_searching

_ORDERS: dict[Order, str] = {
    "risk": "Likely breaks come first.",
    "random": "Random order: these verdicts are a fair sample for the estimate.",
    "suite": "In the suite's own order.",
}


class QueueActions(ReviewLayout):
    @review_action
    def action_ask_filter(self) -> Screen[Any]:
        from reviewer.tui.dialogs.filter_form import filter_form

        return filter_form(self.session)

    @review_action
    def action_show_only(self, typed: str) -> None:
        set_filter(self.session, typed)

    @review_action
    def action_next_order(self) -> None:
        session, old = self.session, self.session.queue
        orders = [order for order in _ORDERS if not (old.blind and order == "risk")]
        order = orders[(orders.index(old.order) + 1) % len(orders)]
        session.set_queue(Queue(session.workspace, order, old.filter, old.blind))
        session.say(_ORDERS[order])

    @review_action
    def action_toggle_blind(self) -> None:
        session, old = self.session, self.session.queue
        order: Order = "random" if old.order == "random" else "risk"
        stop_searching(session)
        session.set_queue(Queue(session.workspace, order, blind=not old.blind))
        session.say("Blind mode is off." if old.blind else "Blind mode: every run that you have not judged comes up.")
