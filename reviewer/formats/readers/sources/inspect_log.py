"""Inspect's logs, as `.json` or as `.eval`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from reviewer.basics.errors import BadInput, Problem
from reviewer.basics.records import JsonObject
from reviewer.basics.text import one_line
from reviewer.formats.readers import limits
from reviewer.formats.readers.conversations.imported_transcript import Transcript, as_share, named, suggestion
from reviewer.formats.readers.conversations.imported_turns import words
from reviewer.formats.readers.conversations.messages import Conversation, offered_tools
from reviewer.formats.readers.files.archive import Archive
from reviewer.formats.readers.files.rows import Amount, BadRow, Count, Place, Shape, attempt, filled, has, shown
from reviewer.model.run import Usage
from reviewer.model.transcript import text_of
from reviewer.model.verdict import Suggestion

EVENTS = "Inspect samples whose event log was not copied"
UNREAD_SCORES = "Inspect scores that are no grade or share from 0 to 1, and so suggest nothing"

HEADERS = ("header.json", "_journal/start.json")  # a log that never finished has only the second
_SAMPLE = re.compile(r"samples/(.*)_epoch_([0-9]{1,9})(/sample)?\.json", re.DOTALL)
_LINKS = ("attachment://", "tc://")
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}


class _Eval(Shape):
    task: str
    model: str = ""
    run_id: str = ""


class _Tokens(Shape):
    input_tokens: Count = None
    output_tokens: Count = None


class _Sample(Shape):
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


def recognises(row: Any) -> bool:
    return has(row, "eval") and has(row["eval"], "task") and not has(row, "messages")


def read(place: Place, log: JsonObject) -> Iterator[Transcript | Problem]:
    samples = log["samples"] if isinstance(log.get("samples"), list) else []
    reader = _Reader(place, log, samples, len(samples))
    for number, sample in enumerate(samples, 1):
        yield attempt(place.at(f"sample {number}"), reader.transcript, sample)


def read_archive(place: Place, archive: Archive) -> Iterator[Transcript | Problem]:
    def member(_: Place, name: str) -> Any:
        return archive.json(name)

    found = [match for name in archive.members if (match := _SAMPLE.fullmatch(name))]
    if any(match[3] for match in found):
        raise place.refusal("This log's samples were converted to chunks. Import the log that it was made from.")
    name = next(name for name in HEADERS if name in archive.members)
    if isinstance(header := attempt(place.at(name), member, name), Problem):
        raise BadInput([header])
    summaries = attempt(place, member, "summaries.json") if "summaries.json" in archive.members else []
    reader = _Reader(place, header, summaries if isinstance(summaries, list) else [], len(found))
    for match in sorted(found, key=lambda match: (len(match[1]), match[1], int(match[2]))):
        yield attempt(place.at(match[0]), lambda at, name: reader.transcript(at, archive.json(name)), match[0])


class _Reader:
    def __init__(self, place: Place, header: Any, summaries: Iterable[Any], samples: int) -> None:
        spec = attempt(place, lambda _: _Eval.model_validate(header.get("eval") if isinstance(header, dict) else None))
        if isinstance(spec, Problem):
            raise place.refusal(f"This Inspect log's header is damaged. {spec.message}")
        if not samples:
            raise place.refusal("This Inspect log holds no samples. Run the eval without --no-log-samples.")
        self._eval = spec
        # A 1 is full marks only from a scorer that never gives more.
        self._off_scale = {
            name
            for summary in summaries
            for name, score in _scores(summary).items()
            if not 0 <= (_share(score) or 0) <= 1
        }

    def transcript(self, place: Place, given: Any) -> Transcript:
        if not isinstance(given, dict):
            raise BadRow(f"This is {shown(given)}, but should be an object.")
        fields = dict(given)
        older = fields.pop("transcript", None)
        older = older if isinstance(older, dict) else {}
        events, attachments = fields.pop("events", older.get("events")), fields.pop("attachments", older.get("content"))
        fields.pop("events_data", None)
        fields.pop("timelines", None)
        links = _Attachments(attachments)
        fields = links.put_into(fields)
        sample, notes = _Sample.model_validate(fields), Counter([EVENTS] if events else [])
        asked = [{"role": "user", "content": sample.input}] if isinstance(sample.input, str) else sample.input
        prompt = Conversation().extend(asked).messages
        messages = sample.messages or asked
        # A solver may set the output and leave the messages as they were.
        choices = (sample.output or {}).get("choices")
        if not any(map(_is_answer, messages)) and isinstance(choices, list) and choices and has(choices[0], "message"):
            messages = [*messages, choices[0]["message"]]
        shots = [n for n, message in enumerate(messages, 1) if has(message, "role") and _is_example(message)]
        usage = (sample.model_usage or {}).get(self._eval.model, _Tokens())
        target = sample.target if isinstance(sample.target, list) else [sample.target]
        expect = " | ".join(text_of(one).strip() for one in target)
        return Transcript(
            place=place,
            source="inspect",
            conversation=Conversation().extend(messages),
            given=len(Conversation().extend(messages[: max(shots, default=0)]).messages),
            origin=sample.uuid or [self._eval.run_id, sample.epoch],
            case_id=named(
                f"{self._eval.task.rpartition('/')[2][:20]} {sample.id[:11]}",
                [self._eval.task, sample.id, list(map(words, prompt))],
            ),
            is_task=True,
            expect=expect and f"Target: {expect}",
            error=_error(sample.error),
            score=self._suggestion(_scores(fields), notes),
            usage=Usage(input_tokens=usage.input_tokens, output_tokens=usage.output_tokens, seconds=sample.total_time),
            model=self._eval.model,
            details={
                "tools": offered_tools(links.put_into(_tools(events, self._eval.model))),
                "fields": {"task": self._eval.task, **filled(fields | {"messages": None, "input": None})},
            },
            notes=notes,
        )

    def _suggestion(self, scores: JsonObject, notes: Counter[str]) -> Suggestion | None:
        """From the first scorer that can be read, as Inspect's own headline is. The reason names them all."""
        shares = [None if name in self._off_scale else _share(score) for name, score in scores.items()]
        usable = [share for share in shares if share is not None and 0 <= share <= 1]
        notes[UNREAD_SCORES] += len(shares) - len(usable)
        reasons = (
            f"{name} gave {text_of(score['value'], parts=False)}"
            + (f" ({one_line(text_of(score['explanation']), 200)})" if score.get("explanation") else "")
            for name, score in scores.items()
        )
        return suggestion(usable[0], "; ".join(reasons)) if usable else None


def _scores(sample: Any) -> JsonObject:
    """Early logs have one `score`."""
    scores = sample.get("scores") or {"the scorer": sample.get("score")} if isinstance(sample, dict) else None
    return {name: score for name, score in scores.items() if has(score, "value")} if isinstance(scores, dict) else {}


def _share(score: JsonObject) -> float | None:
    value = score["value"]
    return _GRADES[value] if isinstance(value, str) and value in _GRADES else as_share(value)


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
