"""A conversation from another tool, on its way to being a run. Its ids come from its content."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reviewer.basics.credentials import keys_in
from reviewer.basics.records import JsonObject, digest
from reviewer.formats.key_removal import without_echoes
from reviewer.formats.readers.conversations.imported_turns import first_answer, human_turns, turns_from, words
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.tidy import KEYS, KEYS_SAID, Notes, encodable, tidied
from reviewer.formats.readers.conversations.unread import unread_fields
from reviewer.formats.readers.files.json_rows import parse_or_keep
from reviewer.formats.readers.files.rows import BadRow, Place, filled
from reviewer.model.run import Turn, Usage
from reviewer.model.suite import Case, Message
from reviewer.model.verdict import Suggestion


class FirstReading(NamedTuple):
    """A row as the first release read it. Run ids are made from this, and suites hold runs that were stored so."""

    case_id: str  # if the source gives none, it is made from the opening alone
    messages: list[Message]
    details: JsonObject
    score: Suggestion | None
    failed: bool


@dataclass(kw_only=True)
class Transcript:
    """A reader gives what its source says. The rest is worked out from that."""

    place: Place
    source: str  # the format
    conversation: Conversation
    given: int = 0  # how many of the messages were the prompt, where that holds assistant messages too
    id: str = ""  # the row's own
    origin: object = None  # what tells this run from an identical one in its source, such as a trial's number
    case_id: str = ""  # without one, the same words from the human mean the same case
    is_task: bool = False  # the source sets the task, and what the human says after the opening differs in each run
    situation: str = ""
    expect: str = ""
    error: str | None = None  # why the run failed
    score: Suggestion | None = None
    usage: Usage = field(default_factory=Usage)
    model: str = ""
    details: JsonObject = field(default_factory=dict)
    notes: Notes = field(default_factory=Counter)
    as_first_read: "Transcript | None" = None  # an earlier release's reading, if this one finds more in the row

    def __post_init__(self) -> None:
        if not self.conversation.messages and self.error is None:
            raise BadRow("This has no messages.")
        self.messages: list[Message] = tidied(self.conversation.messages, self.notes)
        self._start = first_answer(self.messages, self.given)
        # A turn holds parsed tool arguments, which may embed files that `tidied` could not see in their JSON text.
        self.turns = [Turn(**turn) for turn in tidied(turns_from(self.messages, self._start), Counter())]
        if not self.turns and self.error is None:
            self.error = "The transcript holds no answer from the agent."
        if self.error is not None:
            self.score = None
        self.model = encodable(self.model)
        extras = {"model": self.model, **self.details, "message_fields": self.conversation.leftovers}
        self.details = tidied(filled(extras), self.notes, secrets=True)
        self._identify()
        if self.notes[KEYS]:  # once `tidied` has taken a key out, nothing else could tell where it is repeated
            keys = keys_in(extras)
            self.details, self.error = without_echoes(self.details, keys), without_echoes(self.error, keys)

    def _identify(self) -> None:
        opening_id = self.case_id or self._id_from_words([])
        reading = FirstReading(opening_id, self.messages, self.details, self.score, bool(self.error))
        self.first_reading: FirstReading = self.as_first_read.first_reading if self.as_first_read else reading
        later = [message["content"] for message in self.messages[self._start :] if message["role"] == "user"]
        self.case_id = self.case_id or (self._id_from_words(later) if later else opening_id)

    def earlier_readings(self) -> "list[Transcript]":
        """Newest first. A suite may hold the row as any of these."""
        return [self.as_first_read, *self.as_first_read.earlier_readings()] if self.as_first_read else []

    def reading(self) -> FirstReading:
        return FirstReading(self.case_id, self.messages, self.details, self.score, bool(self.error))

    def all_notes(self) -> Notes:
        """What the summary should say of this run, if it is stored."""
        keys = {KEYS: len(keys_in({"details": self.details, "error": self.error})), KEYS_SAID: int(self._says_a_key())}
        return self.notes + Counter(keys) + unread_fields(self.conversation)

    def case(self, opening_only: bool = False) -> Case:
        context, said = self._opening()
        turns = [said] if said else []
        if not (opening_only or self.is_task):
            turns += human_turns(self.messages[self._start :])
        texts = {"situation": self.situation, "expect": self.expect, "context": context, "turns": turns}
        return Case(id=self.case_id, written_by="imported", **_encodable(filled(texts)))

    def _id_from_words(self, later: list[Any]) -> str:
        return case_id_for(self._opening()[1] or "no message", self.messages[: self._start], *later)

    def _says_a_key(self) -> bool:
        return any(keys_in(words(message)) or keys_in(message.get("tool_calls")) for message in self.messages)

    def _opening(self) -> tuple[list[Message], str]:
        """The talk that came before, and what the human then said."""
        spoken = [message for message in self.messages[: self._start] if message["role"] in ("user", "assistant")]
        talk = [{"role": message["role"], "content": words(message)} for message in spoken]
        talk = [message for message in talk if message["content"].strip()]
        asked = max((place for place, message in enumerate(talk, 1) if message["role"] == "assistant"), default=0)
        return talk[:asked], "\n\n".join(message["content"] for message in talk[asked:])


def _encodable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _encodable(item) for key, item in value.items()}
    return encodable(value) if isinstance(value, str) else [_encodable(item) for item in value]


def fingerprint(*values: object) -> str:
    """A hash that survives saving a file with another tool. Stored ids hold it, so the recipe must never change."""
    return digest(_essence(list(values)))


def _essence(value: Any, key: str = "") -> Any:
    """Other tools write 1.0 as 1, add a null for each missing key, and space and order JSON in their own way."""
    if isinstance(value, str):
        return _essence_of_arguments(value) if key == "arguments" else value
    if isinstance(value, dict):
        return {name: _essence(item, name) for name, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_essence(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _essence_of_arguments(text: str) -> Any:
    parsed = parse_or_keep(text)
    return text if isinstance(parsed, str) else _essence(parsed)


def case_id_for(title: str, *identity: object) -> str:
    """A case's id: a few words to know it by, and a hash, since another file may have its own "task 1"."""
    stem = "-".join(re.findall(r"[^\W_]+", title[:200].replace("'", "").lower()))
    if len(stem) > 32:
        stem = stem[:33].rpartition("-")[0] or stem[:32]
    return f"{stem or 'case'}-{fingerprint(*identity)[:10]}"


def as_id(text: str) -> str:
    """The text itself, if a rule or a case may have it as its id."""
    text = text.strip()
    return text if text.isprintable() and "/" not in text else case_id_for(text, text)


def suggestion(share: float, why: str) -> Suggestion:
    if share == 0.5:
        return Suggestion(by="imported", verdict="unsure", why=why)
    return Suggestion(by="imported", verdict="kept" if share > 0.5 else "broken", why=why)


def as_share(value: Any) -> float | None:
    """A score as a number, if it is one or says yes or no."""
    if isinstance(value, str):
        answers = {"true": True, "yes": True, "false": False, "no": False}
        value = answers.get(value.strip().lower(), parse_or_keep(value[:40]))
    is_number = isinstance(value, int | float) and value == value  # NaN is not equal to itself
    return value if is_number else None
