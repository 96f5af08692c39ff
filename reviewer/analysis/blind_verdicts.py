"""Which verdicts are known to have been given with no machine's suggestion in view."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reviewer.model.totals.standing import Standing, in_force
from reviewer.model.verdict import Event, RunVerdict

# changed: given with a suggestion in view, in place of a blind verdict that said otherwise
Sight = Literal["blind", "in view", "changed", "unknown"]


class Sighted(NamedTuple):
    """One run under one rule."""

    sights: list[Sight]  # of each person's verdict
    blind_verdict: RunVerdict | None  # what the blind ones among them come to


class BlindVerdicts:
    """Of one case."""

    def __init__(self, events: Sequence[Event]) -> None:
        blind = [event for event in events if event.in_view == "no suggestion" and event.verdict]
        not_undone = {event.id for event in in_force(events)} if blind else set()
        self._ever: dict[tuple[str, ...], set[str | None]] = {}
        for event in blind:
            self._ever.setdefault(_subject(event), set()).add(event.verdict)
        self._standing = {(_subject(event), event.verdict) for event in blind if event.id in not_undone}

    def of(self, standing: Standing) -> Sighted:
        """A settlement is never blind, as it is made with other verdicts in view."""
        sights = [(event, self._sight(event)) for event in standing.opinions.values() if event.via != "carried"]
        said = {event.verdict for event, sight in sights if sight == "blind"} - {"unsure"}
        if "broken" in said:
            return Sighted([sight for _, sight in sights], "broken" if len(said) == 1 else "disputed")
        return Sighted([sight for _, sight in sights], "kept" if "kept" in said else next(iter(said), None))

    def _sight(self, opinion: Event) -> Sight:
        """To say the same again, as a correction does, leaves a blind verdict blind."""
        if (_subject(opinion), opinion.verdict) in self._standing:
            return "blind"
        if opinion.in_view is None:
            return "unknown"
        return "changed" if self._ever.get(_subject(opinion), set()) - {opinion.verdict} else "in view"


def _subject(event: Event) -> tuple[str, ...]:
    return event.reviewer, event.run, event.rule, event.wording
