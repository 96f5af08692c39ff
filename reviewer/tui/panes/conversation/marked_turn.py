"""The turn that notes, faults, corrections and pins go to."""

from reviewer.tui.panes.conversation.run_panes import view_under_cursor
from reviewer.tui.state.session import Session


def marked_turn(session: Session) -> int | None:
    """The one that the screen marks. None where it marks none, as in a run of one turn."""
    if session.run is None:
        return None
    view = view_under_cursor(session)
    return view.turn if view.last_turn > 1 else None


def marked_message(session: Session) -> int | None:
    """The place among the run's messages of the call, fault or match that the reviewer has stepped to."""
    view = view_under_cursor(session)
    return None if view.spot is None else view.entries[view.spot.entry].message
