"""A run that a person marked as badly played is stored as it was, and counts as a failed one."""

from collections.abc import Iterable

from reviewer.model.run import BadlyPlayedRun, Run
from reviewer.model.totals.standing import in_force
from reviewer.model.verdict import Event


def marks_in(events: Iterable[Event]) -> dict[str, Event]:
    """By run. The latest word stands, whoever said it."""
    bearing = in_force(event for event in events if event.is_about_play or event.type == "undo")
    latest = {event.run: event for event in bearing}
    return {run_id: event for run_id, event in latest.items() if event.type == "badly_played"}


def as_failed(run: Run, mark: Event) -> BadlyPlayedRun:
    why = f"{mark.reviewer} marked it as badly played" + (f": {mark.comment}" if mark.comment else ".")
    fields = dict(run) | {"status": "failed", "error": why}
    return BadlyPlayedRun(**fields, stored_status=run.status, stored_error=run.error)
