"""Takes an agent through a conversation, one turn at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING, Protocol

from reviewer.agents.answers.answer import Answer, Request
from reviewer.agents.answers.json_text import parse
from reviewer.agents.answers.strict_schema import turn_shape
from reviewer.agents.answers.turn_reader import TurnReader
from reviewer.agents.canned_results import canned_result, pinned_tools
from reviewer.agents.failures import Fatal, Invalid, NoAnswer
from reviewer.agents.version import offered
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.model.live_run import LiveRun
from reviewer.model.run import ToolCall, Usage
from reviewer.model.suite import PROMPT_ROLES, Case, Message, Suite

if TYPE_CHECKING:
    from reviewer.agents.own.python_agent import PythonAgent

_SENT_BOTH = (
    'The agent is sent the suite\'s prompt on top of its own. To test it as it is, put "system_prompt: none" in '
    'suite.yaml, and take out any "instructions", "prompt_file", "profile" and checks on the profile.'
)
_RUNS_ITS_OWN_TOOLS = "The agent runs its own tools, so a case's `tool_results` are not used. Give it `state` instead."


class Responder(Protocol):
    """A model, a Python function or an HTTP service."""

    async def answer(self, request: Request, live: LiveRun) -> Answer: ...


@dataclass
class Tally:
    """What a conversation has used so far."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    details: JsonObject = field(default_factory=dict)
    started: float = field(default_factory=monotonic)
    before_call: Callable[[], None] = lambda: None  # may raise, to keep to a budget

    def add(self, answer: Answer) -> None:
        if answer.input_tokens is not None:
            self.input_tokens = (self.input_tokens or 0) + answer.input_tokens
        if answer.output_tokens is not None:
            self.output_tokens = (self.output_tokens or 0) + answer.output_tokens
        self.details |= answer.details

    def usage(self) -> Usage:
        seconds = round(monotonic() - self.started, 3)
        return Usage(input_tokens=self.input_tokens, output_tokens=self.output_tokens, seconds=seconds)


class Agent:
    def __init__(self, suite: Suite, responder: Responder, python: "PythonAgent | None" = None) -> None:
        """`python` is the responder again, if that is a Python agent."""
        self.watch = python.watch if python else None  # over its files
        self._python = python
        self._is_framework = bool(python and python.is_framework)
        self._has_own_prompt = suite.system_prompt == "none" or (self._is_framework and not _has_prompt(suite))
        self._notes = {_SENT_BOTH} if self._is_framework and not self._has_own_prompt else set()
        self._suite = suite
        self._responder = responder
        self._reader = TurnReader(suite)
        self._tools = offered(suite.tools)
        profile_in_answer = None if suite.profile_tool else suite.profile
        self._shape = None if suite.plain_text else turn_shape(profile_in_answer)

    @property
    def notes(self) -> list[str]:
        """What the user should know about how it is run."""
        return [*(self._python.notes if self._python else []), *sorted(self._notes)]

    def end(self, live: LiveRun) -> None:
        """Must follow each conversation, however it went. Until then, a Python agent keeps a process for it."""
        if self._python:
            self._python.end(live)

    def new_tally(self) -> Tally:
        return Tally()

    async def take_turn(self, live: LiveRun, case: Case, text: str, tally: Tally) -> None:
        """Adds what the human says and all that follows to `live`. Raises Invalid, NoAnswer or Fatal."""
        self._prepare_for_a_framework(live, case)
        live.messages.append({"role": "user", "content": text})
        calls: list[ToolCall] = []
        for rounds in range(self._suite.max_tool_rounds + 1):
            answer, message = await self._next_message(live, case, tally)
            if answer.refused:
                raise Invalid("the agent refused" if answer.refusal else "the server's content filter stopped it")
            calls += [_parsed(call) for each in (*answer.steps, message) for call in each.get("tool_calls", ())]
            if not answer.calls:
                before = live.turns[-1] if live.turns else None
                live.turns.append(self._reader.read(message, len(live.messages) - 1, calls, answer.tokens, before))
                return
            if rounds < self._suite.max_tool_rounds:
                for call in message["tool_calls"]:
                    live.messages.append(canned_result(self._suite, case, call, live.messages, tally.details))
        raise Invalid(f"it was still calling tools after {count(rounds, 'round')} (max_tool_rounds)")

    async def _next_message(self, live: LiveRun, case: Case, tally: Tally) -> tuple[Answer, Message]:
        to_send = [message for message in live.messages if not any(message is own for own in live.own_prompts)]
        tools = self._tools_for(case, tally)
        request = Request(to_send, self._shape, tools, logprobs=self._shape is not None, state=case.state)
        known = len(live.messages)
        tally.before_call()
        try:
            answer = await self._responder.answer(request, live)
            tally.add(answer)
            answer.whole()
            del live.messages[known:]  # steps that were shown as they came
            self._take_own_prompt(answer, live)
        except (NoAnswer, Fatal, Invalid):
            if live.arriving:
                live.messages.append(Answer.of(live.arriving).message(len(live.messages)))
            raise
        finally:
            live.arriving = None
        if self._shape:
            answer.recover_from_reasoning()
        live.messages += [*answer.steps, answer.message(len(live.messages))]
        return answer, live.messages[-1]

    def _tools_for(self, case: Case, tally: Tally) -> list[JsonObject]:
        """Any beyond the agent version's own are stored with the run."""
        own = offered(pinned_tools(self._suite, case))
        if own:
            tally.details["tools"] = self._tools + own
        return self._tools + own

    def _prepare_for_a_framework(self, live: LiveRun, case: Case) -> None:
        if self._is_framework and case.tool_results:
            self._notes.add(_RUNS_ITS_OWN_TOOLS)
        if self._is_framework and self._has_own_prompt:
            _drop_stand_in_prompt(live, case)

    def _take_own_prompt(self, answer: Answer, live: LiveRun) -> None:
        """An agent's own system prompt goes to the start of the conversation. A later, changed one stays in place."""
        if not answer.steps or answer.steps[0].get("role") not in PROMPT_ROLES:
            return
        if not self._has_own_prompt:
            raise NoAnswer('The agent gave a system prompt of its own. Put "system_prompt: none" in suite.yaml.')
        prompt = answer.steps[0]
        if live.own_prompts[-1:] == [prompt]:
            del answer.steps[0]
            return
        if not live.own_prompts:
            live.messages.insert(0, answer.steps.pop(0))
            _move_turns(live, 1)
        live.own_prompts.append(prompt)


def _has_prompt(suite: Suite) -> bool:
    return bool(suite.instructions or suite.prompt_file or not suite.plain_text)


def _drop_stand_in_prompt(live: LiveRun, case: Case) -> None:
    """A suite with no prompt sends its rules, or an imported log's prompt. A framework's agent needs neither."""
    kept = [*case.context, *live.own_prompts]
    while live.messages and live.messages[0].get("role") in PROMPT_ROLES and live.messages[0] not in kept:
        del live.messages[0]
        _move_turns(live, -1)


def _move_turns(live: LiveRun, places: int) -> None:
    live.turns[:] = [turn.model_copy(update={"message": turn.message + places}) for turn in live.turns]


def _parsed(call: JsonObject) -> ToolCall:
    name, text = call["function"]["name"], call["function"]["arguments"]
    try:
        return ToolCall(name=name, arguments=parse(text))
    except ValueError:
        return ToolCall(name=name, arguments=text)
