"""A run as checks read it. Each fact is worked out once, however many rules ask for it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.hidden_content import has_hidden_content
from reviewer.model.run import LOST_PARTS, OTHER_MODEL_CALLS, Run
from reviewer.model.suite import Message, SuiteSettings
from reviewer.model.transcript import said_in_turn, text_of

_LENIENT_JSON = json.JSONDecoder(strict=False)  # models put raw line breaks in strings


@dataclass(slots=True)
class Call:
    id: object
    name: str
    arguments: Any  # parsed, or the text as it came if that is no JSON
    place: int  # among all the calls in the run's messages, from 0
    message: int  # the place of the message that holds it
    turn: int  # from 1; 0 for a call among a case's earlier messages, which the agent did not make
    said: str  # the text sent with it
    human: str  # the human's latest message
    result: str | None = None  # None if the run holds none

    def is_to(self, tools: tuple[str, ...]) -> bool:
        return self.name in tools or "*" in tools


class ConversationFacts:
    def __init__(self, suite: SuiteSettings, run: Run, is_imported: bool = False) -> None:
        """What an agent says before the human has spoken is its own in a log. In any other run, the case gave it."""
        self.suite, self._is_imported = suite, is_imported
        self.run = with_tool_effects(suite, run)
        self._calls_to: dict[tuple[str, ...], list[Call]] = {}

    @cached_property
    def replies(self) -> list[str]:
        """All that the agent said in each turn."""
        replies = [said_in_turn(self.run, number) for number in range(1, len(self.run.turns) + 1)]
        if replies and self._is_imported:
            replies[0] = " ".join(filter(None, [*self._greetings(), replies[0]]))
        return replies

    @cached_property
    def all_calls(self) -> list[Call]:
        """In order, with those among a case's earlier messages."""
        calls: list[Call] = []
        unanswered: list[Call] = []
        human = ""
        for index, (message, turn) in enumerate(zip(self.run.messages, self._turn_numbers(), strict=True)):
            role = message.get("role")
            if role == "user":
                human = text_of(message.get("content"))
            elif role in ("tool", "function"):
                _give_result(message, unanswered)
            for asked in message.get("tool_calls") or ():
                calls.append(_call(asked, len(calls), index, turn, text_of(message.get("content")), human))
                unanswered.append(calls[-1])
        return calls

    @cached_property
    def calls(self) -> list[Call]:
        """Those that the agent made."""
        return [call for call in self.all_calls if call.turn]

    @cached_property
    def sub_agent_tools(self) -> list[str]:
        """Those that a trace shows being called outside the conversation."""
        return list(_tools_called_in(self.run.details.get(OTHER_MODEL_CALLS)))

    @cached_property
    def has_gaps(self) -> bool:
        """Whether the tracer hid or lost some of the conversation."""
        return self._is_imported and (LOST_PARTS in self.run.details or has_hidden_content(self.run.messages))

    def calls_to(self, tools: tuple[str, ...]) -> list[Call]:
        if tools not in self._calls_to:
            self._calls_to[tools] = [call for call in self.calls if call.is_to(tools)]
        return self._calls_to[tools]

    def _greetings(self) -> list[str]:
        opening = list(takewhile(lambda message: message.get("role") != "user", self.run.messages))
        if len(opening) > self.run.turns[0].message:
            return []  # they are the first turn itself
        return [text_of(message.get("content")) for message in opening if message.get("role") == "assistant"]

    def _turn_numbers(self) -> list[int]:
        """For each message. What follows the last whole turn is one turn more."""
        messages, ends = self.run.messages, {turn.message for turn in self.run.turns}
        asked = [index for index in range(min(ends, default=len(messages))) if messages[index].get("role") == "user"]
        given = range(asked[0] if self._is_imported else 0, asked[-1]) if asked else range(0)
        numbers, turn = [], 1
        for index in range(len(messages)):
            numbers.append(0 if index in given else turn)
            if index in ends:
                turn += 1
        return numbers


def parsed(text: str) -> Any:
    try:
        return _LENIENT_JSON.decode(text)
    except (ValueError, RecursionError):
        return text


def _tools_called_in(value: Any) -> Iterator[str]:
    match value:
        case {"function": {"name": str(name)}}:
            yield name
        case {"messages": inner} | {"tool_calls": inner}:
            yield from _tools_called_in(inner)
        case list():
            for member in value:
                yield from _tools_called_in(member)


def _call(asked: Message, place: int, message: int, turn: int, said: str, human: str) -> Call:
    function = asked.get("function") or {}
    arguments = parsed(text_of(function.get("arguments"), parts=False) or "{}")
    return Call(asked.get("id"), str(function.get("name", "")), arguments, place, message, turn, said, human)


def _give_result(message: Message, unanswered: list[Call]) -> None:
    """To the latest call with its id, since logs use one id again and again. With no id, to the oldest call."""
    wanted = message.get("tool_call_id")
    matching = (place for place in reversed(range(len(unanswered))) if unanswered[place].id == wanted)
    place = next(matching, None) if wanted else 0
    if unanswered and place is not None:
        unanswered.pop(place).result = text_of(message.get("content"))
