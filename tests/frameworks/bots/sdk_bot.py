from dataclasses import dataclass, field

from agents import Agent, RunContextWrapper, StopAtTools, function_tool, handoff, set_default_openai_api

set_default_openai_api("chat_completions")


@dataclass
class Shop:
    stock: int = 0
    sold: list[str] = field(default_factory=list)


@function_tool
def sell(run: RunContextWrapper[Shop]) -> dict:
    run.context.stock -= 1
    return {"left": run.context.stock}


@function_tool
def goodbye() -> str:
    return "Goodbye."


@function_tool(needs_approval=True)
def pay() -> str:
    return "Paid."


refunds = Agent(name="Refunds", instructions="You handle refunds.")
agent = Agent[Shop](
    name="Desk",
    instructions="You sell.",
    tools=[sell, goodbye, pay],
    handoffs=[handoff(refunds)],
    tool_use_behavior=StopAtTools(stop_at_tool_names=["goodbye"]),
)
