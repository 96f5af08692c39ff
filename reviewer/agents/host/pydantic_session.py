"""An agent of Pydantic AI."""

import inspect
from collections.abc import Iterator
from typing import Any

from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai import messages as parts

from .framework_agent import Message, Session, as_text, calls_in, needs_approval
from .function_agent import Send

_RESULTS = ("tool-return", "builtin-tool-return", "retry-prompt")


class AgentSession(Session):
    def __init__(self, agent: Any, request: dict[str, Any], send: Send) -> None:
        super().__init__(agent, request, send)
        self._options = {"deps": self.state_as(agent.deps_type), "instructions": self.added_prompt or None}
        if "conversation_id" in inspect.signature(agent.iter).parameters:
            self._options["conversation_id"] = self.conversation
        self._history: list[Any] | None = None
        self._reported = 0  # of this turn's messages

    async def run_turn(self, said: str) -> Any:
        if self._history is None:
            self._history = await self._earlier_history()
        self._reported = 0
        async with self.agent.iter(said, message_history=self._history, **self._options) as run:
            async for node in run:
                if Agent.is_model_request_node(node):
                    await self._stream(node, run)
                self._report(run)
        if isinstance(output := run.result.output, DeferredToolRequests):
            raise needs_approval([call.tool_name for call in (*output.approvals, *output.calls)])
        self._history = run.result.all_messages()
        return output

    async def _earlier_history(self) -> list[Any]:
        """Given a history, the framework takes the agent's system prompt to be in it."""
        history = list(_as_history(self.earlier))
        if history and (prompt := await self.agent.system_prompt_parts(deps=self._options["deps"])):
            history.insert(0, parts.ModelRequest(prompt))
        return history

    async def _stream(self, node: Any, run: Any) -> None:
        async with node.stream(run.ctx) as events:
            self._report(run)
            async for event in events:
                self.is_writing(_text_in(event))

    def _report(self, run: Any) -> None:
        new = run.new_messages()
        for message in new[self._reported :]:
            if message.kind == "response":
                self._report_response(message)
            else:
                prompts = [part for each in run.all_messages() for part in _of_kind(each, "system-prompt")]
                self.is_told("\n\n".join(filter(None, [*(part.content for part in prompts), message.instructions])))
                self._report_results(message)
        self._reported = len(new)

    def _report_response(self, response: Any) -> None:
        text, reasoning = ("\n".join(p.content for p in _of_kind(response, kind)) for kind in ("text", "thinking"))
        hosted, own = (_calls(response, kind) for kind in ("builtin-tool-call", "tool-call"))
        if hosted:  # the server has run these, ahead of its answer
            self.says("", hosted)
            self._report_results(response)
        self.says(text, own, reasoning)
        self.used(response.usage.input_tokens, response.usage.output_tokens)

    def _report_results(self, message: Any) -> None:
        for part in _of_kind(message, *_RESULTS):
            if part.tool_name:
                self.gets(part.tool_call_id, part.content)


def _of_kind(message: Any, *kinds: str) -> list[Any]:
    return [part for part in message.parts if part.part_kind in kinds]


def _calls(response: Any, kind: str) -> list[tuple[str, str, Any]]:
    return [(part.tool_call_id, part.tool_name, part.args) for part in _of_kind(response, kind)]


def _text_in(event: Any) -> str:
    if isinstance(event, parts.PartStartEvent) and isinstance(event.part, parts.TextPart):
        return str(event.part.content)
    if isinstance(event, parts.PartDeltaEvent) and isinstance(event.delta, parts.TextPartDelta):
        return str(event.delta.content_delta)
    return ""


def _as_history(messages: list[Message]) -> Iterator[Any]:
    tools = {call_id: name for message in messages for call_id, name, _ in calls_in(message)}
    for message in messages:
        text = as_text(message.get("content"))
        if message["role"] == "assistant":
            calls = [parts.ToolCallPart(name, given, call_id) for call_id, name, given in calls_in(message)]
            yield parts.ModelResponse([parts.TextPart(text), *calls] if text else calls)
        elif call_id := message.get("tool_call_id"):
            yield parts.ModelRequest([parts.ToolReturnPart(tools.get(call_id, ""), text, call_id)])
        else:
            yield parts.ModelRequest([parts.UserPromptPart(text)])
