"""An agent of the OpenAI Agents SDK."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, get_args

from agents import Handoff, RunConfig, Runner

from .framework_agent import Message, Session, as_text, calls_in, needs_approval
from .function_agent import Send


class AgentSession(Session):
    def __init__(self, agent: Any, request: dict[str, Any], send: Send) -> None:
        super().__init__(agent, request, send)
        declared = get_args(getattr(agent, "__orig_class__", None))  # as in Agent[Shop](...)
        self._context = self.state_as(declared[0] if declared else None)
        self._history = [item for message in self.earlier for item in _as_items(message)]
        for item in self._history:
            self.agent = _handed_to(self.agent, item.get("name"))
        self._config = RunConfig(
            group_id=self.conversation,
            call_model_input_filter=self._before_model_call,
            # Left to itself, the SDK sends each conversation and the key to OpenAI, whichever server has the model.
            tracing_disabled=os.environ.get("OPENAI_AGENTS_DISABLE_TRACING", "").lower() not in ("0", "false"),
        )

    async def run_turn(self, said: str) -> Any:
        items = [*self._history, {"role": "user", "content": said}]
        result = Runner.run_streamed(self.agent, items, context=self._context, run_config=self._config)
        async for event in result.stream_events():
            if event.type == "raw_response_event":
                self._read_model_event(event.data)
            elif event.type == "run_item_stream_event" and event.name in ("tool_output", "handoff_occured"):
                item = event.item.to_input_item()
                self.gets(item.get("call_id", ""), _result_of(event.item, item))
        if waiting := getattr(result, "interruptions", None):
            raise needs_approval([str(call.name) for call in waiting])
        # After a hand-off, the next turn is the new agent's.
        self._history, self.agent = result.to_input_list(mode="normalized"), result.last_agent
        return result.final_output

    def _before_model_call(self, call: Any) -> Any:
        own = call.model_data.instructions
        self.is_told(own)
        prompts = dict.fromkeys(filter(None, [own, self.added_prompt]))  # a case may hold a copy of its own
        return replace(call.model_data, instructions="\n\n".join(prompts) or None)

    def _read_model_event(self, event: Any) -> None:
        if event.type != "response.completed":
            self.is_writing(event.delta if event.type == "response.output_text.delta" else "")
            return
        output = [item.model_dump(mode="json", exclude_none=True, warnings=False) for item in event.response.output]
        self._report(output)
        if usage := event.response.usage:
            self.used(usage.input_tokens, usage.output_tokens)

    def _report(self, output: list[dict[str, Any]]) -> None:
        own = []
        for item in output:
            if item["type"].endswith("_call") and "call_id" in item:
                own.append(_call(item))
            elif item["type"].endswith("_call"):  # the server has run it, ahead of its answer
                self.says("", [_call(item)])
                self.gets(item["id"], next(filter(None, map(item.get, ("output", "outputs", "results", "status"))), ""))
        self.says(_words(output, "message"), own, _words(output, "reasoning"))


def _words(output: list[dict[str, Any]], kind: str) -> str:
    parts = [part for item in output if item["type"] == kind for part in item.get("summary") or item.get("content", ())]
    return "\n".join(part.get("text") or part.get("refusal", "") for part in parts)


def _call(item: dict[str, Any]) -> tuple[str, str, Any]:
    rest = {key: item[key] for key in ("action", "queries", "code", "input", "operation") if key in item}
    name = item.get("name") or item["type"].removesuffix("_call")
    return item.get("call_id") or item["id"], name, item.get("arguments", rest)


def _result_of(made: Any, item: dict[str, Any]) -> Any:
    """The model is sent the `str` of a dict, in which a check could not follow a path."""
    returned = getattr(made, "output", None)
    return returned if returned is not None and item.get("output") == str(returned) else item.get("output")


def _as_items(message: Message) -> Iterator[dict[str, Any]]:
    text = as_text(message.get("content"))
    if message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message.get("tool_call_id"), "output": text}
    elif text:
        yield {"role": message["role"], "content": text}
    for call_id, name, arguments in calls_in(message):
        yield {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}


def _handed_to(agent: Any, tool: str | None) -> Any:
    """The agent whose turn it is after an earlier call to this tool."""
    for target in agent.handoffs:
        if not isinstance(target, Handoff):
            if Handoff.default_tool_name(target) == tool:
                return target
        elif target.tool_name == tool and (reference := getattr(target, "_agent_ref", None)):
            return reference() or agent
    return agent
