"""Who said what about a run, and when."""

from typing import NamedTuple

from reviewer.basics.text import listed
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.model.verdict import Event
from reviewer.model.verdict_identity import Wording
from reviewer.workspace.contents import Contents


class HistoryEntry(NamedTuple):
    event: Event
    state: str = ""  # why it no longer counts, or empty
    judged: Wording | None = None  # what a stale verdict was given against


def history(contents: Contents, run: RunSummary) -> list[HistoryEntry]:
    """Oldest first, with the flags on its case and the verdicts that were carried to it."""
    events = contents.events_of(run.address)
    undos = {action: event for event in events if event.type == "undo" for action in event.targets}
    counting = _counting(contents, run)
    own = [event for event in events if event.run == run.id or event.type in ("flag", "unflag")]
    carried = [event for event in counting if event.run != run.id]
    return [_entry(contents, run, event, undos, counting) for event in sorted(own + carried, key=BY_CLOCK)]


def _counting(contents: Contents, run: RunSummary) -> list[Event]:
    """The verdicts and settlements that now count for the run, under any rule."""
    events: list[Event] = []
    for by_run in contents.standings(run.address).values():
        if run.id in by_run:
            events += [*by_run[run.id].opinions.values(), *by_run[run.id].settlements.values()]
    return events


def _entry(
    contents: Contents, run: RunSummary, event: Event, undos: dict[str, Event], counting: list[Event]
) -> HistoryEntry:
    if event.action in undos:
        return HistoryEntry(event, f"undone at {undos[event.action].at}")
    if event.is_about_play:
        return HistoryEntry(event)
    if event.type not in ("comment", "tag", "untag") and event.wording != contents.wording_id(run.address, event.rule):
        return HistoryEntry(event, "stale", contents.store.verdicts.wording(event.wording))
    if any(event.id in other.targets for other in counting):
        return HistoryEntry(event, "overruled")
    if event.verdict and event.id not in [other.id for other in counting]:
        return HistoryEntry(event, "replaced" if event.output == run.output else "stale")
    return HistoryEntry(event)


def in_words(verdict: str | None) -> str:
    return "does not apply" if verdict == "na" else verdict or ""


def describe(event: Event) -> str:
    """Such as "broken under rule 9, turn 2, profile.role"."""
    by_type = {
        "verdict": in_words(event.verdict),
        "settle": f"settled as {in_words(event.verdict)}",
        "flag": "flagged the test as wrong",
        "unflag": "put the test back",
        "badly_played": "marked as badly played",
        "well_played": "took back the mark of badly played",
        "tag": f"tagged {listed(event.tags, 5)}",
        "untag": f"took off the tag {listed(event.tags, 5)}",
        "rename": f"renamed {' to '.join(event.tags)}",
    }
    words = by_type.get(event.type) or event.type
    if event.rule != event.address.rule and event.type not in ("tag", "untag"):
        words += f" under rule {event.rule}"
    if event.turn:
        words += f", turn {event.turn}"
    if event.field:
        words += f", {event.field}"
    return words
