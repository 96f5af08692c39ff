"""The places in a conversation that keys step through: its calls, its matches and its faults."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from reviewer.review.faults import Spot, faults, spots
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.state.session import Session


class FaultStop(NamedTuple):
    spot: Spot
    rule_id: str


def call_stops(view: ConversationView) -> list[Spot]:
    return [Spot(place) for place, entry in enumerate(view.entries) if entry.speaker == "call"]


def call_at_hand(view: ConversationView, in_view: Sequence[int]) -> int | None:
    """Of the calls on screen: the one that the reader went to, else the first in the marked turn, else the first."""
    calls = [stop.entry for stop in call_stops(view) if set(view.folded_with(stop.entry)) & set(in_view)]
    here = view.target.entry if view.target else None
    return min(
        calls, key=lambda call: (here not in view.folded_with(call), view.entries[call].turn != view.turn), default=None
    )


def match_stops(view: ConversationView) -> list[Spot]:
    return [Spot(place, span) for place, spans in view.matches.items() for span in spans]


def fault_stops(session: Session, view: ConversationView) -> list[FaultStop]:
    """Under every rule of the run, or under the one being swept. A place at fault under two rules comes twice."""
    run, swept = session.require_run(), session.queue.filter.swept(session.workspace)
    rules = [each for each in session.focus.rules if swept in (None, each) and not session.hides(run, each)]
    stops = [
        FaultStop(spot, rule_id)
        for rule_id in rules
        for fault in faults(session.workspace, run, rule_id)
        for spot in spots(view.entries, fault)[:1]
    ]
    return sorted(dict.fromkeys(stops), key=lambda stop: _order(stop.spot))


def next_stop(stops: Sequence[Spot], here: Spot | None, in_view: Sequence[int], step: int) -> int:
    """The number of the stop after or before `here`, round the ends. With no such place, it goes by the screen."""
    orders = [_order(stop) for stop in stops]
    if here is not None and here.entry in in_view:
        after, before = bisect_right(orders, _order(here)), bisect_left(orders, _order(here))
    else:
        after = bisect_left(orders, (min(in_view, default=0), -1))
        before = bisect_left(orders, (max(in_view, default=0) + 1, -1))
    return (after if step > 0 else before - 1) % len(stops)


def _order(spot: Spot) -> tuple[int, int]:
    return spot.entry, spot.words[0] if spot.words else -1
