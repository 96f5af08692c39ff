"""From the events of one case to where each of its runs stands: current, stale, carried, disputed or settled."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.reasons import can_be_reason, latest_written, with_earlier_work, with_reason
from reviewer.model.verdict import Event, RunVerdict, Verdict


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
    is_noted: bool = False  # someone has written a note on it, or given it a failure mode

    @property
    def was_broken(self) -> bool:
        """Someone found it broken before a rewording, and nobody has looked since."""
        return self.stale and any(event.verdict == "broken" for event in self.stale_verdicts.values())

    @property
    def carried(self) -> bool:
        return bool(self.opinions) and all(event.via == "carried" for event in self.opinions.values())


_OUTWEIGHING: tuple[Verdict, ...] = ("kept", "na", "unsure")  # each outweighs those after it
UNREVIEWED = Standing()
BY_CLOCK = attrgetter("clock", "id")  # oldest first, of runs and of events
Standings = dict[str, dict[str, Standing]]  # by rule, then by run
_RunsById = dict[str, RunSummary]
_Wordings = dict[str, str | None]  # by rule: the id of today's wording, if the rule is still there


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
    by_rule, judged = _as_given(events, by_id, wordings)
    if _has_shared_output(judged, runs):
        _carry(by_rule, judged, by_id, wordings, current)
    for by_run in by_rule.values():
        for standing in by_run.values():
            _decide(standing)
    return by_rule


def _as_given(events: Sequence[Event], runs: _RunsById, wordings: _Wordings) -> tuple[Standings, list[Event]]:
    """What was said of each run itself, and the verdicts among it that are about the run's true output."""
    by_rule: Standings = {}
    judged = []
    notes: dict[tuple[str, str, str], dict[int | None, Event]] = {}  # by rule, run and reviewer, then by turn
    for event in with_earlier_work(events):
        run = runs.get(event.run)
        if run is None or run.status == "failed" or event.is_about_play:  # a flag is on a case, and has no run
            continue
        by_run = by_rule.setdefault(event.rule, {})
        standing = by_run.get(run.id) or by_run.setdefault(run.id, Standing())
        if event.type == "comment":
            notes.setdefault((event.rule, run.id, event.reviewer), {})[event.turn] = event
        if event.verdict is None:
            standing.is_noted = True
        elif event.output != run.output:
            standing.stale = True
        else:
            _apply(standing, event, wordings[event.rule])
            judged.append(event)
    for (rule, run_id, _), by_turn in notes.items():
        _attach_notes(by_rule[rule][run_id], sorted(by_turn.values(), key=BY_CLOCK))
    return by_rule, judged


def _has_shared_output(judged: list[Event], runs: Sequence[RunSummary]) -> bool:
    """Whether two versions gave an output that was judged. Only then is there anything to carry."""
    outputs = {event.output for event in judged}
    return len({(run.output, run.agent) for run in runs if run.output in outputs}) > len(outputs)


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


def _attach_notes(standing: Standing, notes: list[Event]) -> None:
    """`notes` are one person's, oldest first."""
    reviewer = notes[0].reviewer
    standing.comments[reviewer] = latest_written(notes)
    opinion = standing.opinions.get(reviewer)
    reasons = [note for note in notes if opinion and can_be_reason(note, opinion)]
    if opinion and reasons:
        standing.opinions[reviewer] = with_reason(opinion, reasons)


def _carry(
    by_rule: Standings, judged: list[Event], runs: _RunsById, wordings: _Wordings, current: Collection[str]
) -> None:
    """Gives each run the verdicts that another version's identical output got. Its own come first."""
    twins = _Twins(runs.values(), current)
    inherited: dict[tuple[str, RunSummary], Standing] = {}  # by rule and run
    for event in judged:
        wording = wordings[event.rule]
        if event.type == "verdict" and event.wording == wording:
            event = by_rule[event.rule][event.run].opinions[event.reviewer]  # the same, with its comment attached
        carried = replace(event, via="carried")
        for heir in twins.heirs_of(runs[event.run]):
            _apply(inherited.setdefault((event.rule, heir), Standing()), carried, wording)
    for (rule, first), gift in inherited.items():
        for run in twins.repeats_of(first):
            standing = by_rule[rule].setdefault(run.id, Standing())
            standing.opinions = gift.opinions | standing.opinions
            standing.settlements = gift.settlements | standing.settlements
            standing.stale_verdicts = gift.stale_verdicts | standing.stale_verdicts
            standing.stale |= gift.stale


class _Twins:
    """A case's whole runs, by what they were asked and what they answered."""

    def __init__(self, runs: Iterable[RunSummary], current: Collection[str]) -> None:
        self._current = current
        self._alike: dict[tuple[str, str], dict[str, list[RunSummary]]] = {}  # by input and output, then by version
        self._first: dict[tuple[str, str], int] = {}  # the clock of the first run, by input and version
        self._last: dict[tuple[str, str], int] = {}
        for run in runs:
            if run.status != "failed":
                self._alike.setdefault((run.input, run.output), {}).setdefault(run.agent, []).append(run)
                key = (run.input, run.agent)
                self._first[key] = min(self._first.get(key, run.clock), run.clock)
                self._last[key] = max(self._last.get(key, run.clock), run.clock)

    def heirs_of(self, source: RunSummary) -> Iterator[RunSummary]:
        """One run of each later or current version that gave the same output."""
        began = self._first[source.input, source.agent]
        for version, runs in self._alike[source.input, source.output].items():
            if version != source.agent and (version in self._current or began < self._last[source.input, version]):
                yield runs[0]

    def repeats_of(self, run: RunSummary) -> list[RunSummary]:
        return self._alike[run.input, run.output][run.agent]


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
        standing.verdict = "disputed" if said & {"kept", "na"} else "broken"
    elif said:
        standing.verdict = next(verdict for verdict in _OUTWEIGHING if verdict in said)
    standing.stale = standing.stale and not said
