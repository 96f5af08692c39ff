from dataclasses import dataclass

from pydantic import BaseModel
from pydantic_ai import Agent, DeferredToolRequests, RunContext


@dataclass
class Shop:
    stock: int = 0


class Receipt(BaseModel):
    total: int


agent = Agent(
    "openai-chat:fake", system_prompt="You sell.", deps_type=Shop, output_type=[str, Receipt, DeferredToolRequests]
)


@agent.tool
def sell(run: RunContext[Shop]) -> dict:
    run.deps.stock -= 1
    return {"left": run.deps.stock}


@agent.tool_plain(requires_approval=True)
def pay() -> str:
    return "Paid."
