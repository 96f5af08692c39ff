"""A conversation at one turn, stored or still arriving, as the transcript and the profile pane need it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.model.checking.failure import Failure
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.live_run import Arriving, LiveRun
from reviewer.model.notes import NO_NOTES, RunNotes
from reviewer.model.run import Run, Turn
from reviewer.model.suite import Message, Suite
from reviewer.model.transcript import Entry, entries, text_of
from reviewer.model.verdict import Event
from reviewer.presentation.hints import Span, can_trace, sources
from reviewer.presentation.profile_lines import ProfileLine, profile_before, profile_lines
from reviewer.review.faults import Spot, spots
from reviewer.running.arriving import AnswerSoFar, said_so_far
from reviewer.tui.panes.conversation.shown_entries import earlier_results, find_matches, for_reading, pair_results

_ASIDES = ("system", "reasoning")
_MOST_TRACED = 200_000  # changed values times characters searched, past which further values get no hint


class ValueSource(NamedTuple):
    """Where the human said a value of the profile."""

    entry: int  # its place in `ConversationView.entries`
    span: Span


@dataclass
class ConversationView:
    suite: Suite
    messages: Sequence[Message]
    turns: Sequence[Turn]
    chosen_turn: int | None = None
    live: bool = False
    arriving: Arriving | None = None
    plain_text: bool = False
    waiting: str = ""
    run: Run | None = None
    group: dict[str, Run] = field(default_factory=dict)  # one run for each distinct output, by the numbers of its runs
    failures: Sequence[Failure] = ()
    faults: Sequence[Failure] = ()  # to mark in the transcript
    opening: Spot | None = None  # where the transcript opens, if not at the start of a turn
    looks_at: Sequence[str] = ()
    spot: Spot | None = None  # where a key or a click has gone to
    words: Sequence[str] = ()  # that are searched for
    notes: RunNotes = NO_NOTES
    corrections: Sequence[Event] = ()
    context: Sequence[Message] = ()  # the case's, which comes before the first turn
    details: JsonObject = field(default_factory=dict)  # a run's
    folds: dict[int, bool] = field(default_factory=dict)  # the entries that were folded or unfolded by themselves
    unfolded: bool = False
    literal: bool = False  # every message exactly as it was sent
    fold_key: str = "f"
    compact: bool = False

    @classmethod
    def of_live(cls, suite: Suite, live: LiveRun) -> "ConversationView":
        view = cls(suite, live.messages, live.turns, None, True, live.arriving, live.plain_text, live.waiting)
        view.details = live.details
        return view

    @classmethod
    def of_run(cls, suite: Suite, run: Run) -> "ConversationView":
        return cls(suite, run.messages, with_tool_effects(suite, run).turns, run=run, details=run.details)

    @cached_property
    def entries(self) -> list[Entry]:
        said = list(_results_with_their_calls(entries(self.messages, self.turns)))
        if self.literal:
            return [self._as_sent(entry) for entry in said]
        # The answer that gave no valid turn is judged as it came.
        invalid = len(self.messages) - 1 if self.run and self.run.error else None
        replies = {turn.message for turn in self.turns}
        sought = [*self.words, *(fault.quote for fault in self.faults if fault.quote)]
        return [
            entry if entry.message == invalid else for_reading(entry, entry.message in replies, sought)
            for entry in said
        ]

    def _as_sent(self, entry: Entry) -> Entry:
        content = text_of(self.messages[entry.message].get("content"))
        return entry._replace(text=content) if entry.speaker == "agent" and content else entry

    @cached_property
    def first_of_turns(self) -> int:
        """The place of the first entry after the system prompt and the case's context."""
        given = sum(entry.speaker not in _ASIDES for entry in entries(self.context, []))
        said = [place for place, entry in enumerate(self.entries) if entry.speaker not in _ASIDES]
        if given >= len(said):
            return len(self.entries)
        # A greeting may be in an imported case's context, and yet be the run's own first turn.
        return said[given] if self.entries[said[given]].turn == 1 else said[0]

    @cached_property
    def results(self) -> dict[int, int]:
        return pair_results(self.entries)

    @cached_property
    def earlier_results(self) -> dict[int, str]:
        return earlier_results(self.entries)

    @cached_property
    def matches(self) -> dict[int, list[Span]]:
        return find_matches(self.entries, self.words)

    def folded_with(self, place: int) -> list[int]:
        """A call and its result fold as one."""
        return [place, self.results[place]] if place in self.results else [place]

    def is_unfolded(self, place: int) -> bool:
        """Quoted words at fault, and the match that the reader is on, unfold what holds them."""
        if place in self.folds:
            return self.folds[place]
        pointed_at = {spot.entry for spot in (*self.at_fault, self.target) if spot and spot.words}
        return self.unfolded or self.literal or not pointed_at.isdisjoint(self.folded_with(place))

    @property
    def target(self) -> Spot | None:
        """Where the pane goes, if not to the start of a turn."""
        return self.spot or (self.opening if self.chosen_turn is None else None)

    @cached_property
    def at_fault(self) -> list[Spot]:
        return [spot for fault in self.faults for spot in spots(self.entries, fault)]

    @property
    def last_turn(self) -> int:
        return max(len(self.turns) + (self.arriving is not None), self.entries[-1].turn if self.entries else 1)

    @property
    def turn(self) -> int:
        """The turn that the reviewer stepped to, else the first at fault, else the last profile, else the start."""
        if self.live or (self.run and self.run.error):
            usual = self.last_turn
        else:
            usual = max(len(self.turns), 1) if self.has_profile else 1
        return min(self.chosen_turn or self._turn_at_fault or usual, self.last_turn)

    @property
    def _turn_at_fault(self) -> int | None:
        if self.opening is not None:
            return self.entries[self.opening.entry].turn
        return min((failure.turn for failure in self.failures if failure.turn), default=None)

    @property
    def awaits_answer(self) -> bool:
        """Whether it is the agent's turn, and nothing has come yet."""
        if not self.live or self.arriving is not None or not self.entries:
            return False
        return self.entries[-1].speaker in ("human", "result")

    @cached_property
    def so_far(self) -> AnswerSoFar:
        return said_so_far(self.suite, self.arriving, self.plain_text) if self.arriving else AnswerSoFar()

    @property
    def has_profile(self) -> bool:
        stored = any(turn.profile is not None for turn in self.turns)
        expected = self.suite.profile is not None and (self.run is None or not self.turns)
        return stored or self.so_far.profile is not None or expected

    @cached_property
    def profile(self) -> list[ProfileLine] | None:
        """As it stood after this turn, or as far as it has come. None where this turn has given none."""
        before = profile_before(self.messages, self.turns, self.turn)
        if self.turn <= len(self.turns):
            after = self.turns[self.turn - 1].profile
            return None if after is None else profile_lines(before, after)
        _, after, whole = self.so_far
        return None if after is None else profile_lines(before, after, unfinished=not whole)

    @cached_property
    def sources(self) -> dict[int, list[ValueSource]]:
        """For each changed line of the profile, by its place, where the human said its value."""
        messages = self._human_messages()
        most = max(_MOST_TRACED // (500 + sum(map(len, messages.values()))), 10)
        return {place: _sources_of(line, messages) for place, line in self._traceable_lines()[:most]}

    def _human_messages(self) -> dict[int, str]:
        """Up to this turn, by their place in `entries`."""
        turn, placed = self.turn, enumerate(self.entries)
        return {place: entry.text for place, entry in placed if entry.speaker == "human" and entry.turn <= turn}

    def _traceable_lines(self) -> list[tuple[int, ProfileLine]]:
        lines = enumerate(self.profile or ())
        return [(place, line) for place, line in lines if line.mark in "+~" and can_trace(line.value)]


def _results_with_their_calls(said: Iterable[Entry]) -> Iterator[Entry]:
    """A log may end a turn with a call. Its result starts no new turn, though stored hashes count it so."""
    turn = 1
    for entry in said:
        turn = turn if entry.speaker == "result" else entry.turn
        yield entry._replace(turn=turn)


def _sources_of(line: ProfileLine, messages: dict[int, str]) -> list[ValueSource]:
    return [ValueSource(entry, span) for entry, text in messages.items() for span in sources(line.value, text)]
