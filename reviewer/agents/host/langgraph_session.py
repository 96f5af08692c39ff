"""A graph of LangGraph, such as the one that LangChain's `create_agent` makes."""

from typing import Any
from uuid import uuid4

from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    ToolMessage,
    convert_to_messages,
    convert_to_openai_messages,
)
from langgraph.channels import LastValue
from langgraph.types import Command

from .framework_agent import Session, Unsuited, as_text
from .function_agent import Send

_MODES = {"stream_mode": ["messages", "values", "updates"], "subgraphs": True}


class AgentSession(Session):
    def __init__(self, agent: Any, request: dict[str, Any], send: Send) -> None:
        super().__init__(agent, request, send)
        self._settings = {"thread_id": self.conversation, "state": self.state}
        self._context = self.state_as(agent.context_schema)
        self._known: set[object] = set()  # the messages that the transcript has
        self._questions: dict[str, Any] = {}  # what `interrupt` asked in the last turn, by its id
        self._last_node = ""  # of the whole graph, until the next one begins
        self._has_begun = self._is_sync = False
        given = self.state if isinstance(self.state, dict) else {}
        prompt = [{"role": "system", "content": self.added_prompt}] if self.added_prompt else []
        self._values = {key: value for key, value in given.items() if key in agent.channels}
        self._values["messages"] = self._as_messages([*prompt, *self.earlier])

    @staticmethod
    def prepare(agent: Any) -> Any:
        graph = agent if hasattr(agent, "astream") else agent.compile()
        if "messages" not in graph.channels:
            raise Unsuited("The graph's state has no `messages`. Name a function that runs it and returns its reply.")
        return graph

    async def run_turn(self, said: str) -> Any:
        if self.agent.checkpointer and not self._has_begun:
            await self._open_thread()
        given = self._input(said)
        self._has_begun, self._questions, self._last_node = True, {}, ""
        options = {"config": {"configurable": self._settings}, "context": self._context, **_MODES}
        if self._is_sync:
            for event in self.agent.stream(given, **options):
                self._read(*event)
        else:
            async for event in self.agent.astream(given, **options):
                self._read(*event)
        output = self._conclude()
        if isinstance(given, dict) and isinstance(self.agent.channels["messages"], LastValue):
            self._keep_history(given["messages"])
        return output

    async def _open_thread(self) -> None:
        config = {"configurable": self._settings}
        try:
            saved = await self.agent.checkpointer.aget_tuple(config)
        except NotImplementedError:  # such as SqliteSaver
            saved, self._is_sync = self.agent.checkpointer.get_tuple(config), True
        if saved:  # it holds a turn that failed or was taken back
            self._settings["thread_id"] = f"{self.conversation}-{uuid4().hex[:8]}"

    def _input(self, said: str) -> Any:
        """A checkpointer has the earlier turns already. Without one, the graph gets back the state that it ended in."""
        if self._questions:
            return Command(resume=dict.fromkeys(self._questions, said))
        new = self._as_messages([{"role": "user", "content": said}])
        if self.agent.checkpointer and self._has_begun:
            return {"messages": new}
        return {**self._values, "messages": [*self._values["messages"], *new]}

    def _as_messages(self, messages: list[dict[str, Any]]) -> list[Any]:
        made: list[Any] = convert_to_messages([{"content": "", **each, "id": str(uuid4())} for each in messages])
        self._known.update(message.id for message in made)
        return made

    def _read(self, subgraph: tuple[str, ...], mode: str, data: Any) -> None:
        if subgraph and self._last_node:
            self._report_hand_off(subgraph[0].partition(":")[0])
        if mode == "messages":
            self.is_writing(data[0].text if isinstance(data[0], AIMessageChunk) else "")
        elif mode == "updates":
            self._read_updates(data, is_whole_graph=not subgraph)
        elif isinstance(data, dict) and "messages" in data:
            self._read_values(data, is_whole_graph=not subgraph)

    def _read_updates(self, updates: dict[str, Any], is_whole_graph: bool) -> None:
        self._questions |= {each.id: each.value for each in updates.get("__interrupt__", ())}
        if is_whole_graph:
            self._last_node = next(iter(updates), "")

    def _report_hand_off(self, target: str) -> None:
        """A node that runs an agent has begun. If neither an edge nor a tool led there, `Command(goto=...)` did."""
        source, self._last_node = self._last_node, ""
        graph, last = self.agent.builder, convert_to_messages(self._values["messages"][-1:])
        by_edge = graph.branches.get(source) or any(start == source for start, _ in graph._all_edges)
        if not by_edge and not any(each.type == "tool" or getattr(each, "tool_calls", None) for each in last):
            self._report(self._new_in(self._values["messages"]))
            call_id = f"call_{uuid4().hex[:16]}"
            self.says("", [(call_id, f"transfer_to_{target}", {})])
            self.gets(call_id, {"assistant": target})

    def _read_values(self, values: dict[str, Any], is_whole_graph: bool) -> None:
        if is_whole_graph:
            self._values = {key: value for key, value in values.items() if key != "__interrupt__"}
        new = self._new_in(values["messages"])
        # A later node may yet rewrite or remove a reply, so that waits until the turn is over.
        while new and isinstance(new[-1][1], AIMessage) and not new[-1][1].tool_calls:
            new.pop()
        self._report(new)

    def _conclude(self) -> Any:
        self._report(self._new_in(self._values["messages"]))
        if self._questions:
            if not self.agent.checkpointer:
                raise Unsuited("The graph called `interrupt`, and cannot go on. Compile it with a checkpointer.")
            self.says("\n".join(map(as_text, self._questions.values())), [])
        last = self._values["messages"][-1:]
        ends_on_result = last and isinstance(last[0], ToolMessage)
        return self._values.get("structured_response") or (last[0].content if ends_on_result else "")

    def _keep_history(self, given: list[Any]) -> None:
        """With no reducer on `messages`, a node that returns only its reply leaves the caller to keep the rest."""
        if given[-1] not in self._values["messages"]:
            self._known = {message.id for message in given}
            self._values["messages"] = [
                *given,
                *self._as_messages(convert_to_openai_messages(self._values["messages"])),
            ]

    def _new_in(self, messages: Any) -> list[tuple[object, Any]]:
        """Each with what it is known by: its id, or in a plain list, its place and text."""
        made = convert_to_messages(messages if isinstance(messages, list) else [messages])
        keyed = [(each.id or (place, as_text(each.content)), each) for place, each in enumerate(made)]
        return [pair for pair in keyed if pair[0] not in self._known and isinstance(pair[1], AIMessage | ToolMessage)]

    def _report(self, new: list[tuple[object, Any]]) -> None:
        for key, message in new:
            self._known.add(key)
            if isinstance(message, ToolMessage):
                self.gets(message.tool_call_id, message.content)
                continue
            calls = [
                (call["id"], call["name"], call["args"]) for call in message.tool_calls + message.invalid_tool_calls
            ]
            thoughts = [block.get("reasoning", "") for block in message.content_blocks if block["type"] == "reasoning"]
            self.says(str(message.text), calls, "\n".join(thoughts))
            if usage := message.usage_metadata:
                self.used(usage["input_tokens"], usage["output_tokens"])
