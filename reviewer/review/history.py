"""Who said what about a run, and when."""

from typing import NamedTuple

from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.model.verdict import Event
from reviewer.model.verdict_identity import Wording
from reviewer.workspace.workspace import Workspace


class HistoryEntry(NamedTuple):
    event: Event
    state: str  # why it no longer counts, or empty
    judged: Wording | None  # what a stale verdict was given against


def history(workspace: Workspace, run: RunSummary) -> list[HistoryEntry]:
    """Oldest first, with the flags on its case and the verdicts that were carried to it."""
    events = workspace.events_of(run.address)
    undone = {action: event for event in events if event.type == "undo" for action in event.targets}
    standings = [by_run[run.id] for by_run in workspace.standings(run.address).values() if run.id in by_run]
    current = [event for s in standings for event in (*s.opinions.values(), *s.settlements.values())]
    counting = {event.id for event in current}
    overruled = {target for event in current for target in event.targets}
    shown = [event for event in events if event.run == run.id or event.type in ("flag", "unflag")]
    found = []
    for event in sorted(shown + [e for e in current if e.run != run.id], key=BY_CLOCK):
        state, judged = "", None
        if event.action in undone:
            state = f"undone at {undone[event.action].at}"
        elif event.type != "comment" and event.wording != workspace.wording_id(run.address, event.rule):
            state, judged = "stale", workspace.store.verdicts.wording(event.wording)
        elif event.id in overruled:
            state = "overruled"
        elif event.verdict and event.id not in counting:
            state = "replaced" if event.output == run.output else "stale"
        found.append(HistoryEntry(event, state, judged))
    return found


def describe(event: Event) -> str:
    """Such as "broken under rule 9, turn 2, profile.role"."""
    said = {
        "verdict": event.verdict,
        "settle": f"settled as {event.verdict}",
        "comment": "comment",
        "flag": "flagged the test as wrong",
        "unflag": "put the test back",
    }.get(event.type) or event.type
    if event.rule != event.address.rule:
        said += f" under rule {event.rule}"
    return ", ".join(filter(None, [said, f"turn {event.turn}" if event.turn else "", event.field]))
