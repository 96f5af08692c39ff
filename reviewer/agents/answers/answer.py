"""One request to an agent, and its answer as it is put together from pieces."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from reviewer.agents.answers.finish import Ending, ending_of
from reviewer.agents.answers.json_text import mend, parse, split_thinking
from reviewer.agents.failures import Invalid, NoAnswer
from reviewer.basics.records import JsonObject
from reviewer.basics.text import one_line
from reviewer.model.live_run import Arriving
from reviewer.model.suite import Message

MAX_CHARACTERS = 4_000_000
MAX_WHITESPACE = 2_000

_FAULTS = {
    Ending.OFF_SCHEMA: "the server rejected the answer, which does not fit the schema",
    Ending.BAD_TOOL_CALL: "the server rejected the agent's tool call as malformed",
}


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    shape: JsonObject | None = None  # see strict_schema.shape_of; None asks for plain text
    tools: list[JsonObject] = field(default_factory=list)
    logprobs: bool = False
    earlier: dict[int, "Answer"] = field(default_factory=dict)  # see sent_back.answers_in
    state: Any = None  # the case's, which only the user's own agent is given


@dataclass
class Call:
    id: str
    name: str
    arguments: list[str] = field(default_factory=list)
    extra: JsonObject = field(default_factory=dict)  # what the server wants sent back, such as a thought signature
    echo: bool = False  # it repeats the name of a finished call, and is a new call only if arguments follow


class Answer:
    def __init__(self) -> None:
        self.arriving = Arriving()
        self.calls: list[Call] = []
        self.steps: list[Message] = []  # tool calls that the user's own agent made by itself, and their results
        self.refusal: list[str] = []
        self.reasoning_key = "reasoning"
        self.reasoning_details: list[JsonObject] = []  # OpenRouter's form of thought signatures
        self.output: list[JsonObject] = []  # the items of the Responses API, as they came
        self.tokens: list[Any] = []  # with their log-probabilities
        self.finish: str | None = None
        self.input_tokens: int | None = None
        self.output_tokens: int | None = None
        self.details: JsonObject = {}
        self.size = 0  # characters received
        self._blank = 0  # characters of whitespace since the last piece with anything else in it

    @classmethod
    def of(cls, arriving: Arriving) -> "Answer":
        """As much as had come when a call failed."""
        answer = cls()
        answer.arriving = arriving
        answer.calls = [Call("", name, pieces) for name, pieces in arriving.calls]
        return answer

    def add(self, pieces: list[str], text: str) -> None:
        """Appends to the content, the reasoning, the refusal or a call's arguments."""
        pieces.append(text)
        self.size += len(text)
        self._blank = self._blank + len(text) if text.isspace() else 0
        # A run of spaces that came in one piece has an end. Only one that keeps coming is cut off.
        if self._blank > MAX_WHITESPACE and self._blank > len(text):
            raise NoAnswer("The agent sent whitespace without end. Run it again, or try a larger model.")
        if self.size > MAX_CHARACTERS:
            raise NoAnswer(f"The answer ran past {MAX_CHARACTERS:,} characters. Set a limit with --max-tokens.")

    def add_call(self, call_id: str, name: str) -> Call:
        call = Call(call_id, name)
        self.calls.append(call)
        self.arriving.calls.append((name, call.arguments))
        self.add([], name or "?")  # counts toward the size, so that a new call is progress
        return call

    def begin_anew(self) -> None:
        """For the next of several messages in one answer."""
        self.arriving, self.calls, self.refusal = Arriving(), [], []

    @property
    def has_begun(self) -> bool:
        return bool(self.arriving.content or self.arriving.reasoning or self.calls)

    def name_call(self, call: Call, name: str) -> None:
        """For a name that comes after the call began."""
        call.name = name
        self.arriving.calls[:] = [(each.name, each.arguments) for each in self.calls]

    def count(self, input_tokens: object, output_tokens: object) -> None:
        """The latest count stands, since some servers repeat a running total."""
        if isinstance(input_tokens, int):
            self.input_tokens = input_tokens
        if isinstance(output_tokens, int):
            self.output_tokens = output_tokens

    def end(self, reason: str) -> None:
        """A later "stop" must not hide that the answer was cut or filtered."""
        if self.ending in (Ending.WHOLE, Ending.UNKNOWN):
            self.finish = reason

    @property
    def ending(self) -> Ending:
        return ending_of(self.finish)

    @property
    def refused(self) -> bool:
        return bool(self.refusal) or self.ending is Ending.FILTERED

    @property
    def fault(self) -> str | None:
        """Why the server itself turned down what the model wrote."""
        return _FAULTS.get(self.ending)

    def whole(self) -> "Answer":
        """Raises NoAnswer unless the stream said that the answer came to its end, and Invalid if it has a fault."""
        if self.fault:
            raise Invalid(self.fault)
        if self.ending is Ending.TOKEN_LIMIT:
            raise NoAnswer("The answer was cut off at the token limit. Raise --max-tokens, or the context size.")
        if self.finish is None or self.ending is Ending.CUT_SHORT:
            raise NoAnswer("The stream ended before the answer did. Run it again.")
        if self.ending is Ending.UNKNOWN:
            reason = one_line(mend(self.finish), 40)
            raise NoAnswer(f'The server ended the answer with "{reason}", so it may not be whole. Run it again.')
        return self

    def recover_from_reasoning(self) -> None:
        """LM Studio may send a whole JSON answer as reasoning, with no content."""
        content, reasoning = self.arriving.content, self.arriving.reasoning
        if reasoning and not self.calls and not "".join(content).strip():
            with suppress(ValueError):
                parse("".join(reasoning))
                content[:], reasoning[:] = list(reasoning), []

    def message(self, place: int = 0) -> Message:
        """In OpenAI's chat shape. `place` keeps apart the ids that are made for calls that came with none."""
        thought, content = split_thinking(mend("".join(self.arriving.content)))
        message: Message = {"role": "assistant", "content": content}
        if reasoning := mend("".join(self.arriving.reasoning)) + thought:
            message[self.reasoning_key] = reasoning
        if self.refusal:
            message["refusal"] = mend("".join(self.refusal))
        if calls := [call for call in self.calls if call.arguments or not call.echo]:
            message["content"] = content or None
            if self.reasoning_details:
                message["reasoning_details"] = self.reasoning_details
            message["tool_calls"] = _tool_calls(calls, place)
        return message


def _tool_calls(calls: list[Call], place: int) -> list[JsonObject]:
    ids = [call.id for call in calls]
    if not all(ids) or len(set(ids)) < len(ids):
        ids = [f"call_{place}_{number}" for number in range(len(calls))]
    return [
        {
            "id": mend(call_id),
            "type": "function",
            "function": {"name": mend(call.name), "arguments": mend("".join(call.arguments)).strip() or "{}"},
            **call.extra,
        }
        for call_id, call in zip(ids, calls, strict=True)
    ]
