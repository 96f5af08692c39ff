"""The messages of a span, in a form in which two records of the same message compare equal."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.chat_shape import as_chat
from reviewer.formats.readers.conversations.digging import dig, unpacked
from reviewer.formats.readers.conversations.imported_transcript import fingerprint
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.model_call import answered_in, asked_in
from reviewer.formats.readers.traces.span import Span
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

_STREAM = re.compile(r"(event: .*\n)?data: \{")
_MESSAGES_AS_JSON = re.compile(r'\s*[\[{].{0,300}?"(role": ?"(system|user|assistant|model)"|(messages|choices)": ?\[)')


@dataclass(eq=False)
class Said:
    message: Message
    leftovers: list[JsonObject]
    as_came: list[str]

    def __post_init__(self) -> None:
        self.role: str = "system" if self.message["role"] == "developer" else self.message["role"]
        self.calls: list[JsonObject] = self.message.get("tool_calls", [])
        # Instrumentations differ in how they join the parts of a text.
        self.words = "".join((text_of(self.message["content"]) or self.message.get("refusal", "")).split())
        self.words_mark = f"{self.role}:{self.words}"

    @property
    def marks(self) -> list[str]:
        """The same for the same words and calls, however the calls are spread over messages."""
        calls = list(map(call_mark, self.calls))
        return [self.words_mark, *calls] if self.words else calls

    @property
    def is_raw(self) -> bool:
        """A stream that was not put together, or messages as JSON that a tracer cut off for their length."""
        text = self.message["content"]
        if self.as_came or not isinstance(text, str):
            return False
        return bool(_STREAM.match(text) or _MESSAGES_AS_JSON.match(text)) and unpacked(text) == text


class Exchange(NamedTuple):
    span: Span
    asked: list[Said]
    answered: list[Said]

    @property
    def system(self) -> list[str]:
        return [said.words for said in self.asked if said.role == "system"]

    @property
    def history(self) -> list[Said]:
        """What was asked, up to the agent's last message."""
        ends = [index for index, said in enumerate(self.asked, 1) if said.role == "assistant"]
        return self.asked[: max(ends, default=0)]

    @property
    def uses_tools(self) -> bool:
        return any(said.calls for said in self.answered) or any(said.role == "tool" for said in self.asked[-1:])


def exchange_of(span: Span) -> Exchange:
    given = asked_in(span.input, span.output)
    if all(dig(message, "role") == "system" for message in given):
        given += _logged(span, answers=False)
    asked, answered = read_said(given), read_said(answered_in(span.output) or _logged(span, answers=True))
    questions = [index for index, said in enumerate(answered, 1) if said.role == "user"]
    if questions and span.kind != "model":  # a graph is given the latest message, and returns its whole state
        return Exchange(span, answered[: questions[-1]], answered[questions[-1] :])
    return Exchange(span, asked, answered)


def _logged(span: Span, answers: bool) -> list[Any]:
    return [event.message for event in sorted(span.events, key=lambda event: event.time) if event.is_answer == answers]


def read_said(messages: list[Any]) -> list[Said]:
    conversation = Conversation()
    conversation.add_all(as_chat(messages))
    return [
        Said(message, conversation.leftovers.get(str(index), []), conversation.as_came.get(index, []))
        for index, message in enumerate(conversation.messages)
    ]


def marks_of(messages: list[Said]) -> list[str]:
    return [mark for said in messages for mark in said.marks]


def call_mark(call: JsonObject) -> str:
    return f"call:{call['function']['name']}:{fingerprint(unpacked(call['function']['arguments']) or {})}"
