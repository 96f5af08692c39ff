"""What a sheet's columns are for: by the flags, else by their names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from reviewer.formats.sheets import column_name

ROLE = ("role", "speaker", "sender", "message_role")
PERHAPS_ROLE = ("author", "from", "type", "source", "who")
TEXT = ("content", "message", "text", "content_md", "message_content", "message_text", "body", "utterance", "value")
_THREADS = ("conversation", "conv", "thread", "session", "chat", "dialogue", "dialog", "ticket", "trace")
CONVERSATION = tuple(thread + ending for thread in _THREADS for ending in ("_id", "id", ""))
CONVERSATION_ID = tuple(name for name in CONVERSATION if name.endswith("id"))
ORDER = ("message_index", "position", "sequence", "turn", "turn_index", "timestamp", "created_at", "sent_at")
PERHAPS_ORDER = ("time", "datetime", "date_time", "created", "sent", "date")  # or a duration, or a booking's date

_ASKED = "inputs?|query|question|prompt|instruction|request"
_ANSWERED = "outputs?|answer|response|completion|reply|generation|prediction"
_HUMAN, _AGENT = "user|human|customer", "assistant|agent|bot|chatbot|ai|llm"
_INPUT = re.compile(rf"(({_HUMAN})_?)?({_ASKED})(_?text)?|({_HUMAN})_?(message|text|utterance)|input_?messages")
_OUTPUT = re.compile(
    rf"(({_AGENT}|model|actual|generated|predicted|final)_?)?({_ANSWERED})(_?text)?"
    rf"|({_AGENT}|generated)_?(message|text|utterance)|output_?messages"
)
_BARE_OUTPUT = ("assistant", "bot")
_SPAN = re.compile(r"context_span_id|parent_?(span|run|observation)_?id|run_type")
_EXPECTED = re.compile(rf"(expect|expected|reference|ideal|target|golden|gold|ground_?truth)(_?({_ANSWERED}))?")


@dataclass
class ColumnFlags:
    """The columns that the user named, by flag. Each counts in the files that have such a column."""

    given: dict[str, Sequence[str]] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    seen: dict[str, None] = field(default_factory=dict)  # the columns of every file so far

    @property
    def names(self) -> set[str]:
        return {column_name(typed) for columns in self.given.values() for typed in columns}

    def among(self, flag: str, columns: Sequence[str]) -> list[str]:
        return [name for name in map(column_name, self.given.get(flag, ())) if name in columns]

    def take(self, flag: str, columns: Sequence[str]) -> list[str]:
        found = self.among(flag, columns)
        self.used.update(flag + name for name in found)
        return found

    def unused(self) -> list[tuple[str, str]]:
        pairs = ((flag, typed) for flag, columns in self.given.items() for typed in columns)
        return [(flag, typed) for flag, typed in pairs if flag + column_name(typed) not in self.used]


def inputs(columns: Sequence[str]) -> list[str]:
    """A bare `user` or `agent` often holds a name or a mark, so only pairs such as `user` and `assistant` count."""
    bare = ("message", *(("user", "human") if {*_BARE_OUTPUT} & {*columns} else ()))
    return _matching(_INPUT, columns) or [name for name in bare if name in columns]


def outputs(columns: Sequence[str]) -> list[str]:
    return _matching(_OUTPUT, columns) or [name for name in _BARE_OUTPUT if name in columns]


def are_spans(columns: Sequence[str]) -> bool:
    """The steps of a trace have inputs and outputs too, but are not what a human and an agent said."""
    return bool(_matching(_SPAN, columns))


def expected(columns: Sequence[str]) -> list[str]:
    return _matching(_EXPECTED, columns)


def is_known(name: str, flags: ColumnFlags) -> bool:
    others = ("messages", "rule", "id", "route", "difficulty", *ROLE, *TEXT, *CONVERSATION, *flags.names)
    return name in others or bool(inputs([name]) or outputs([name]) or expected([name]))


def is_header(columns: Sequence[str], flags: ColumnFlags) -> bool:
    names = set(columns)
    if names & {"message", "messages"}:
        return True
    is_messages = names & {*ROLE} or (names & {*PERHAPS_ROLE} and names & {*TEXT} and names & {*CONVERSATION})
    is_flagged = flags.names and flags.names <= names
    return len(columns) > 1 and bool(is_messages or is_flagged or (inputs(columns) and outputs(columns)))


def _matching(pattern: re.Pattern[str], columns: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(columns) if pattern.fullmatch(name)]
