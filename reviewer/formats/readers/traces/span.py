"""One step of a trace, whichever tool recorded it."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.named_scores import Score
from reviewer.formats.readers.files.rows import Place

# A "helper" is a retriever, a guardrail or the like. A "state" holds the whole conversation so far.
# A batch has a "request" in one file and its "response" in another. An "event" is one of ADK's.
# Without a kind, a span only groups others.
Kind = Literal["model", "tool", "helper", "state", "request", "response", "event", ""]

NO_TIMES = "Runs whose order may be wrong, since a step has no time that can be read (a number, or 2025-01-31 14:05:00)"

_MERGED = ("place", "source", "events", "scores", "details")
_LATEST = 2**63  # that SQLite can hold


class Event(NamedTuple):
    """A message that OpenTelemetry logged on its own."""

    time: float
    is_answer: bool
    message: Any


@dataclass(kw_only=True)
class Span:
    place: Place
    source: str  # the format
    trace: str = ""  # none for a logged model call, which joins the call that it goes on from
    id: str = ""
    parent: str = ""
    session: str = ""
    kind: Kind = ""
    name: str = ""
    start: float = 0
    end: float = 0
    input: Any = None
    output: Any = None
    has_more_choices: bool = False  # than `output` and `events` hold
    has_lost_parts: bool = False
    events: list[Event] = field(default_factory=list)
    error: str = ""
    call_id: str = ""  # of the tool call that it carries out
    model: str = ""
    tools: list[Any] = field(default_factory=list)
    input_tokens: int | None = None
    output_tokens: int | None = None
    scores: list[Score] = field(default_factory=list)
    details: JsonObject = field(default_factory=dict)

    def absorb(self, later: "Span") -> None:
        """Takes in another row about the same span: its end, a score, a logged message, or just a second copy."""
        is_next_record = later.place.file == self.place.file and not later.name
        self.events += later.events if is_next_record else _new(later.events, self.events)
        self.scores += _new(later.scores, self.scores)
        self.details |= later.details
        if later.name:
            self.source = later.source
        vars(self).update({name: value for name, value in vars(later).items() if value and name not in _MERGED})


def _new(items: list[Any], known: list[Any]) -> list[Any]:
    return [item for item in items if item not in known]


def moment(time: Any) -> float:
    """A number that orders times. A count keeps its unit and, if it is whole, all its digits. 0 if there is no time."""
    if isinstance(time, list) and len(time) == 2:  # JavaScript's seconds and nanoseconds
        time = f"{time[0]}{time[1]!s:0>9}"
    with suppress(TypeError, ValueError, OverflowError):
        number = int(time) if str(time).isdecimal() else float(time)
        return number if abs(number) < _LATEST else 0
    with suppress(TypeError, ValueError, OverflowError):
        when = datetime.fromisoformat(time)
        return when.replace(tzinfo=when.tzinfo or UTC).timestamp() * 1e9
    return 0
