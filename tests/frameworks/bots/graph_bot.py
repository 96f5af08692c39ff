from typing import TypedDict

from langchain.agents import AgentState, create_agent
from langchain.messages import ToolMessage
from langchain.tools import ToolRuntime
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt


class Shop(AgentState):
    stock: int
    handed_over: bool


def sell(runtime: ToolRuntime) -> Command:
    """Sells one."""
    left = runtime.state["stock"] - 1
    result = ToolMessage(f'{{"left": {left}}}', tool_call_id=runtime.tool_call_id)
    return Command(update={"stock": left, "messages": [result]})


def pay() -> str:
    """Asks first."""
    return f"answered {interrupt('Shall I pay?')}"


def transfer_to_refunds(runtime: ToolRuntime) -> Command:
    """Hands over."""
    messages = [*runtime.state["messages"], ToolMessage("handed over", tool_call_id=runtime.tool_call_id)]
    return Command(goto="refunds", graph=Command.PARENT, update={"messages": messages, "handed_over": True})


def triage(state):
    return Command(goto="refunds", update={"messages": [("assistant", "I will pass you on.")]})


def first_node(state):
    if "broken" in state["messages"][-1].content:
        return "triage"
    return "refunds" if state.get("handed_over") else "desk"


desk = create_agent("openai:fake", [sell, pay, transfer_to_refunds], system_prompt="You sell.", state_schema=Shop)
forgetful = StateGraph(Shop)
forgetful.add_node("desk", desk, destinations=("refunds",))
forgetful.add_node("refunds", create_agent("openai:fake", [], system_prompt="You handle refunds."))
forgetful.add_node(triage)
forgetful.add_conditional_edges(START, first_node)
agent = forgetful.compile(checkpointer=InMemorySaver())


class Context(TypedDict, total=False):
    stock: int


class Plain(TypedDict):
    messages: list


def count(state, runtime):
    return {
        "messages": [
            {"role": "assistant", "content": f"I have {len(state['messages'])} of {runtime.context['stock']}."}
        ]
    }


no_reducer = StateGraph(Plain, context_schema=Context).add_node(count).add_edge(START, "count")
