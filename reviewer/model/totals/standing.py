"""From the events of one case to where each of its runs stands: current, stale, carried, disputed or settled."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Event, RunVerdict


@dataclass(slots=True)
class Standing:
    """One run under one rule."""

    verdict: RunVerdict | None = None
    opinions: dict[str, Event] = field(default_factory=dict)  # each reviewer's latest verdict that still counts
    comments: dict[str, Event] = field(default_factory=dict)  # each reviewer's latest comment made on its own
    settlements: dict[str, Event] = field(default_factory=dict)  # each reviewer's latest, unless taken back
    settlement: Event | None = None  # the latest of those
    stale: bool = False  # it was judged, but against a wording that has since changed
    stale_verdicts: dict[str, Event] = field(default_factory=dict)  # each reviewer's latest of those

    @property
    def was_broken(self) -> bool:
        """Someone found it broken before a rewording, and nobody has looked since."""
        return self.stale and any(event.verdict == "broken" for event in self.stale_verdicts.values())

    @property
    def carried(self) -> bool:
        return bool(self.opinions) and all(event.via == "carried" for event in self.opinions.values())


UNREVIEWED = Standing()
BY_CLOCK = attrgetter("clock", "id")  # oldest first, of runs and of events
Standings = dict[str, dict[str, Standing]]  # by rule, then by run


def in_force(events: Iterable[Event]) -> list[Event]:
    """The events that no undo took back, oldest first."""
    ordered = sorted(events, key=BY_CLOCK)
    undone = {action for event in ordered if event.type == "undo" for action in event.targets}
    return [event for event in ordered if event.type != "undo" and event.action not in undone]


def flag_of(events: Sequence[Event], wording: str) -> Event | None:
    """The flag that says that this case is a wrong test. Rewriting the case answers it."""
    for event in reversed(events):
        if event.type in ("flag", "unflag") and event.wording == wording:
            return event if event.type == "flag" else None
    return None


def standings(
    events: Sequence[Event],
    runs: Sequence[RunSummary],
    wording_of: Callable[[str], str | None],
    current: Collection[str],
) -> Standings:
    """`events` are those in force. `wording_of` gives a rule's present wording for this case, if it has one.

    Verdicts are carried to later agent versions, and to the `current` ones, which the user may have gone back to.
    """
    by_id = {run.id: run for run in runs}
    wordings = {rule: wording_of(rule) for rule in {event.rule for event in events}}
    found: Standings = {}
    judged = []
    for event in events:
        run = by_id.get(event.run)
        if run is None or run.status == "failed" or event.type in ("flag", "unflag"):
            continue
        by_run = found.setdefault(event.rule, {})
        standing = by_run.get(run.id) or by_run.setdefault(run.id, Standing())
        if event.type == "comment":
            standing.comments[event.reviewer] = event
        elif event.output != run.output:
            standing.stale = True
        else:
            _apply(standing, event, wordings[event.rule])
            judged.append(event)
    for by_run in found.values():
        for standing in by_run.values():
            if standing.comments:
                _attach_comments(standing)
    # Only an output that two versions share can carry a verdict.
    outputs = {event.output for event in judged}
    if len({(run.output, run.agent) for run in runs if run.output in outputs}) > len(outputs):
        _carry(found, judged, by_id, wordings, current)
    for by_run in found.values():
        for standing in by_run.values():
            _decide(standing)
    return found


def _apply(standing: Standing, event: Event, wording: str | None) -> None:
    if event.wording != wording:
        standing.stale = True
        if event.type == "settle":
            standing.stale_verdicts.clear()
        standing.stale_verdicts[event.reviewer] = event
    elif event.type == "settle":
        standing.settlements[event.reviewer] = event
    else:
        standing.opinions[event.reviewer] = event


def _attach_comments(standing: Standing) -> None:
    for reviewer, note in standing.comments.items():
        opinion = standing.opinions.get(reviewer)
        if opinion and (not opinion.comment or note.clock > opinion.clock):
            opinion = standing.opinions[reviewer] = replace(opinion, comment=note.comment)
            if opinion.verdict == "broken" and (note.turn or note.field):
                opinion.turn, opinion.field = note.turn, note.field


def _carry(
    found: Standings,
    judged: list[Event],
    runs: dict[str, RunSummary],
    wordings: dict[str, str | None],
    current: Collection[str],
) -> None:
    """Gives each run the verdicts that an earlier version's identical output got, below any of its own."""
    began: dict[tuple[str, str], int] = {}
    ended: dict[tuple[str, str], int] = {}
    alike: dict[tuple[str, str], dict[str, list[RunSummary]]] = {}
    for run in runs.values():
        if run.status != "failed":
            version = (run.input, run.agent)
            began[version] = min(began.get(version, run.clock), run.clock)
            ended[version] = max(ended.get(version, run.clock), run.clock)
            alike.setdefault((run.input, run.output), {}).setdefault(run.agent, []).append(run)
    carried: dict[tuple[str, tuple[str, str], str], Standing] = {}
    for event in judged:
        source, wording = runs[event.run], wordings[event.rule]
        same = (source.input, source.output)
        if event.type == "verdict" and event.wording == wording:
            event = found[event.rule][event.run].opinions[event.reviewer]  # with its comment
        for agent in alike[same]:
            is_later = began[source.input, source.agent] < ended[source.input, agent]
            if agent != source.agent and (is_later or agent in current):
                inherited = carried.setdefault((event.rule, same, agent), Standing())
                _apply(inherited, replace(event, via="carried"), wording)
    for (rule, same, agent), inherited in carried.items():
        for run in alike[same][agent]:
            standing = found[rule].setdefault(run.id, Standing())
            standing.opinions = inherited.opinions | standing.opinions
            standing.settlements = inherited.settlements | standing.settlements
            standing.stale |= inherited.stale
            standing.stale_verdicts = inherited.stale_verdicts | standing.stale_verdicts


def _after_settling(standing: Standing) -> list[Event]:
    """What no settlement overrules. Two that were made apart do not overrule each other, whatever the clocks say."""
    for reviewer, settlement in list(standing.settlements.items()):
        own = standing.opinions.get(reviewer)
        if own and own.clock > settlement.clock and own.verdict != settlement.verdict:
            del standing.settlements[reviewer]  # nobody is in dispute with themselves
    settlements = standing.settlements.values()
    standing.settlement = max(settlements, key=BY_CLOCK, default=None)
    overruled = {target for settlement in settlements for target in settlement.targets}
    return [event for event in (*standing.opinions.values(), *settlements) if event.id not in overruled]


def _decide(standing: Standing) -> None:
    counting = _after_settling(standing) if standing.settlements else standing.opinions.values()
    said = {event.verdict for event in counting}
    if "broken" in said:
        standing.verdict = "disputed" if "kept" in said else "broken"
    elif said:
        standing.verdict = "kept" if "kept" in said else "unsure"
    standing.stale = standing.stale and not said
