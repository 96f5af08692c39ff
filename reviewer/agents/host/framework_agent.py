"""What the agents of all frameworks share. Each one's module has a subclass of `Session`, named `AgentSession`."""

import json
from importlib import import_module
from typing import Any

from .function_agent import Send, event_loop

Message = dict[str, Any]  # in OpenAI's chat shape

_MODULES = {
    ("agents", "Agent"): "openai_session",
    ("langgraph", "Pregel"): "langgraph_session",
    ("langgraph", "StateGraph"): "langgraph_session",
    ("pydantic_ai", "AbstractAgent"): "pydantic_session",
}


class Unsuited(Exception):
    """The agent cannot be run as it is. The text says what to change."""


def framework_of(named: object) -> "type[Session] | None":
    """Told by the names of its classes, so that no framework is imported to ask."""
    for base in type(named).__mro__:
        if module := _MODULES.get((base.__module__.partition(".")[0], base.__name__)):
            session: type[Session] = import_module(f".{module}", __package__).AgentSession
            return session
    return None


class Session:
    """One conversation. Between turns, its history stays in the framework's own form, so nothing of it is lost."""

    def __init__(self, agent: Any, request: dict[str, Any], send: Send) -> None:
        messages = request["messages"][:-1]
        prompts = [message for message in messages if message["role"] in ("system", "developer")]
        self.agent, self.conversation, self.state = agent, request["conversation"], request["state"]
        self.added_prompt = "\n\n".join(as_text(message.get("content")) for message in prompts)
        self.earlier = [message for message in messages if message not in prompts]  # said before this session began
        self._send = send
        self._has_spoken = self._has_replied = False

    @staticmethod
    def prepare(agent: Any) -> Any:
        """Comes once, as the agent is loaded."""
        return agent

    async def run_turn(self, said: str) -> Any:
        """Reports each message as it is made, and returns the agent's final output."""
        raise NotImplementedError

    async def take_turn(self, said: str) -> None:
        self._has_spoken = self._has_replied = False
        output = await self.run_turn(said)
        if not self._has_replied:  # it ended on a tool's result
            self.says(as_text(output), [])

    def is_told(self, prompt: str | None) -> None:
        """The agent's own prompt, of which the one that a turn begins with is stored."""
        if prompt and not self._has_spoken and not self.added_prompt:
            self._has_spoken = True
            self._send("step", {"role": "system", "content": prompt})

    def is_writing(self, text: str = "") -> None:
        """For the screen alone, until `says` gives the whole. With no text, it is a sign of life."""
        self._send("piece", text)

    def says(self, text: str, calls: list[tuple[str, str, Any]], reasoning: str = "") -> None:
        """A call is its id, the tool's name and the arguments."""
        self._has_spoken, self._has_replied = True, not calls
        made = [{"id": id, "function": {"name": name, "arguments": as_text(given)}} for id, name, given in calls]
        self._send("step", {"role": "assistant", "content": text, "tool_calls": made, "reasoning": reasoning})

    def gets(self, call_id: str, result: Any) -> None:
        self._has_replied = False
        self._send("step", {"role": "tool", "tool_call_id": call_id, "content": as_text(result)})

    def used(self, input_tokens: int | None, output_tokens: int | None) -> None:
        if input_tokens or output_tokens:
            self._send("tokens", [input_tokens or 0, output_tokens or 0])

    def state_as(self, kind: Any) -> Any:
        """The case's state as the class that the agent's tools expect, if they expect one."""
        from pydantic import ValidationError

        if kind in (None, type(None), object, Any):
            return self.state
        try:
            return _made_from({} if self.state is None else self.state, kind)
        except (ValidationError, TypeError) as error:
            if self.state is None:
                return None
            why = str(error)
            if isinstance(error, ValidationError):
                first = error.errors()[0]
                why = f"{'.'.join(map(str, ['state', *first['loc']]))}: {first['msg']}"
            raise Unsuited(f"The case's `state` does not fit {getattr(kind, '__name__', kind)}. {why}.") from None


def _made_from(state: Any, kind: Any) -> Any:
    from pydantic import PydanticUserError, TypeAdapter

    try:
        return TypeAdapter(kind).validate_python(state)
    except PydanticUserError:  # a plain class, or before Python 3.12, a TypedDict
        return kind(**state)


class FrameworkAgent:
    def __init__(self, agent: Any, new_session: type[Session]) -> None:
        self._agent, self._new_session = new_session.prepare(agent), new_session
        self._waiting: dict[tuple[str, int], Session] = {}  # by its conversation, and how often the human has spoken
        self.facts = {"is_framework": True, "takes_parameters": False}

    def answer(self, request: dict[str, Any], send: Send) -> None:
        """After a turn that failed or was taken back, the conversation starts anew from its messages."""
        conversation, messages = request["conversation"], request["messages"]
        spoken = sum(message["role"] == "user" for message in messages)
        session = self._waiting.get((conversation, spoken - 1)) or self._new_session(self._agent, request, send)
        self._waiting = {}
        event_loop().run_until_complete(session.take_turn(messages[-1]["content"]))
        self._waiting = {(conversation, spoken): session}
        send("result", "")


def as_text(value: Any) -> str:
    """Of content in parts, a tool's result or a structured output."""
    from pydantic import TypeAdapter

    if value is None or isinstance(value, str):
        return value or ""
    data = TypeAdapter(Any, config={"ser_json_bytes": "base64"}).dump_python(value, mode="json", fallback=str)
    if data and isinstance(data, list) and all(_is_text_part(part) for part in data):
        return "\n".join(part["text"] for part in data)
    return json.dumps(data, ensure_ascii=False)


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") in ("text", "input_text", "output_text") and "text" in part


def calls_in(message: Message) -> list[tuple[str, str, str]]:
    calls = message.get("tool_calls") or []
    return [(call.get("id"), call["function"]["name"], as_text(call["function"].get("arguments"))) for call in calls]


def needs_approval(tools: list[str]) -> Unsuited:
    return Unsuited(
        f"The agent stopped to wait for its call to {', '.join(tools)} to be approved or carried out. "
        "Name a function that runs the agent and does that."
    )
