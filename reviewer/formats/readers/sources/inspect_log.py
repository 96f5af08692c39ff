"""Inspect's logs, as `.json` or as `.eval`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers import limits
from reviewer.formats.readers.conversations.imported_transcript import Transcript, case_id_for
from reviewer.formats.readers.conversations.imported_turns import words
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.model_call import SEVERAL_CHOICES, has_several_choices
from reviewer.formats.readers.conversations.offered_tools import offered_tools
from reviewer.formats.readers.files.archive import Archive
from reviewer.formats.readers.files.rows import Amount, BadRow, Count, ForeignRecord, Place, attempt, filled, has, shown
from reviewer.formats.readers.sources.inspect_scores import Scorers
from reviewer.model.run import Usage
from reviewer.model.transcript import text_of

EVENTS = "Inspect samples whose event log was not copied"

HEADERS = ("header.json", "_journal/start.json")  # a log that never finished has only the second
_SAMPLE = re.compile(r"samples/(.*)_epoch_([0-9]{1,9})(/sample)?\.json", re.DOTALL)
_LINKS = ("attachment://", "tc://")


class _Eval(ForeignRecord):
    task: str
    model: str = ""
    run_id: str = ""


class _Tokens(ForeignRecord):
    input_tokens: Count = None
    output_tokens: Count = None


class _Sample(ForeignRecord):
    id: str
    epoch: int = 1
    input: str | list[Any] = ""
    target: Any = None
    messages: list[Any] = Field(default_factory=list)
    output: JsonObject | None = None
    error: Any = None
    model_usage: dict[str, _Tokens] | None = None
    total_time: Amount = None
    uuid: str | None = None

    @property
    def input_messages(self) -> list[Any]:
        return [{"role": "user", "content": self.input}] if isinstance(self.input, str) else self.input


def recognises(row: Any) -> bool:
    return has(row, "eval") and has(row["eval"], "task") and not has(row, "messages")


def read(place: Place, log: JsonObject) -> Iterator[Transcript | Problem]:
    samples = log["samples"] if isinstance(log.get("samples"), list) else []
    reader = _SampleReader(place, log, samples, len(samples))
    for number, sample in enumerate(samples, 1):
        yield attempt(place.at(f"sample {number}"), reader.transcript, sample)


def read_archive(place: Place, archive: Archive) -> Iterator[Transcript | Problem]:
    members = [match for name in archive.members if (match := _SAMPLE.fullmatch(name))]
    if any(match[3] for match in members):
        raise place.refusal("This log's samples were converted to chunks. Import the log that it was made from.")
    reader = _SampleReader(place, _header(place, archive), _summaries(archive), len(members))

    def transcript(at: Place, name: str) -> Transcript:
        return reader.transcript(at, archive.json(name))

    for match in sorted(members, key=lambda match: (len(match[1]), match[1], int(match[2]))):  # by id, then epoch
        yield attempt(place.at(match[0]), transcript, match[0])


def _header(place: Place, archive: Archive) -> Any:
    name = next(name for name in HEADERS if name in archive.members)
    try:
        return archive.json(name)
    except BadRow as error:
        raise place.at(name).refusal(str(error)) from None


def _summaries(archive: Archive) -> list[Any]:
    """They only tell each scorer's scale, so a log is still read without them."""
    try:
        summaries = archive.json("summaries.json") if "summaries.json" in archive.members else []
    except BadRow:
        return []
    return summaries if isinstance(summaries, list) else []


class _SampleReader:
    def __init__(self, place: Place, header: Any, summaries: Iterable[Any], samples: int) -> None:
        spec = attempt(place, lambda _: _Eval.model_validate(header.get("eval") if isinstance(header, dict) else None))
        if isinstance(spec, Problem):
            raise place.refusal(f"This Inspect log's header is damaged. {spec.message}")
        if not samples:
            raise place.refusal("This Inspect log holds no samples. Run the eval without --no-log-samples.")
        self._eval = spec
        self._scorers = Scorers(summaries)

    def transcript(self, place: Place, given: Any) -> Transcript:
        if not isinstance(given, dict):
            raise BadRow(f"This is {shown(given)}, but should be an object.")
        fields, events, attachments = _split_off_events(given)
        fields = attachments.put_into(fields)
        sample, notes = _Sample.model_validate(fields), Counter([EVENTS] if events else [])
        notes[SEVERAL_CHOICES] += has_several_choices(sample.output)
        prompt = Conversation().extend(sample.input_messages).messages
        messages = _whole_conversation(sample)
        usage = (sample.model_usage or {}).get(self._eval.model, _Tokens())
        return Transcript(
            place=place,
            source="inspect",
            conversation=Conversation().extend(messages),
            given=_length_of_examples(messages),
            origin=sample.uuid or [self._eval.run_id, sample.epoch],
            case_id=case_id_for(
                f"{self._eval.task.rpartition('/')[2][:20]} {sample.id[:11]}",
                [self._eval.task, sample.id, list(map(words, prompt))],
            ),
            is_task=True,
            expect=_expectation(sample.target),
            error=_error(sample.error),
            score=self._scorers.suggestion_for(fields, notes),
            usage=Usage(input_tokens=usage.input_tokens, output_tokens=usage.output_tokens, seconds=sample.total_time),
            model=self._eval.model,
            details={
                "tools": offered_tools(attachments.put_into(_tools(events, self._eval.model))),
                "fields": {"task": self._eval.task, **filled(fields | {"messages": None, "input": None})},
            },
            notes=notes,
        )


def _split_off_events(sample: JsonObject) -> tuple[JsonObject, Any, "_Attachments"]:
    """The sample's other fields, its events and its attachments. Early logs keep the last two in `transcript`."""
    fields = dict(sample)
    early = fields.pop("transcript", None)
    if not isinstance(early, dict):
        early = {}
    events = fields.pop("events", early.get("events"))
    attachments = _Attachments(fields.pop("attachments", early.get("content")))
    fields.pop("events_data", None)
    fields.pop("timelines", None)
    return fields, events, attachments


def _whole_conversation(sample: _Sample) -> list[Any]:
    """A solver may set the output and leave the messages as they were."""
    messages = sample.messages or sample.input_messages
    choices = (sample.output or {}).get("choices")
    if not any(map(_is_answer, messages)) and isinstance(choices, list) and choices and has(choices[0], "message"):
        return [*messages, choices[0]["message"]]
    return messages


def _length_of_examples(messages: list[Any]) -> int:
    """How many of the run's messages there are up to the last example answer of a few-shot prompt."""
    ends = [number for number, message in enumerate(messages, 1) if has(message, "role") and _is_example(message)]
    return len(Conversation().extend(messages[: max(ends, default=0)]).messages)


def _expectation(target: Any) -> str:
    targets = target if isinstance(target, list) else [target]
    text = " | ".join(text_of(one).strip() for one in targets)
    return f"Target: {text}" if text else ""


def _is_example(message: JsonObject) -> bool:
    return message["role"] == "assistant" and message.get("source") == "input"


def _is_answer(message: Any) -> bool:
    return has(message, "role") and message["role"] == "assistant" and not _is_example(message)


def _error(error: Any) -> str | None:
    if not error:
        return None
    return text_of(error.get("message") if isinstance(error, dict) else error) or "The sample ended with an error."


def _tools(events: Any, model: str) -> Any:
    """Only the events say which tools the model was offered."""
    calls = [event for event in events if has(event, "event", "tools")] if isinstance(events, list) else []
    return next((call["tools"] for call in calls if call["tools"] and call.get("model") == model), [])


class _Attachments:
    """A sample stores each long text once, and links to it."""

    def __init__(self, texts: Any) -> None:
        self._texts = texts if isinstance(texts, dict) else {}
        self._size = 0

    def put_into(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.put_into(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.put_into(item) for item in value]
        if not isinstance(value, str) or not value.startswith(_LINKS):
            return value
        text = text_of(self._texts.get(value.partition("://")[2], value))
        self._size += len(text)
        if self._size > limits.MAX_PIECE_BYTES:
            raise BadRow(limits.too_large("This sample with its attachments", limits.MAX_PIECE_BYTES))
        return text
