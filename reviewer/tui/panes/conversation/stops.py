"""The places in a conversation that keys step through: its calls, its matches and its faults."""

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
    if here is not None and here.entry in in_view:
        later = [number for number, stop in enumerate(stops) if _order(stop) > _order(here)]
        earlier = [number for number, stop in enumerate(stops) if _order(stop) < _order(here)]
    else:
        later = [number for number, stop in enumerate(stops) if stop.entry >= min(in_view, default=0)]
        earlier = [number for number, stop in enumerate(stops) if stop.entry <= max(in_view, default=0)]
    return min(later, default=0) if step > 0 else max(earlier, default=len(stops) - 1)


def _order(spot: Spot) -> tuple[int, int]:
    return spot.entry, spot.words[0] if spot.words else -1
