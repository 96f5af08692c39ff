"""A run while it is still arriving."""

from dataclasses import dataclass, field

from reviewer.basics.records import JsonObject, new_id
from reviewer.model.run import Turn
from reviewer.model.suite import Message


@dataclass
class Arriving:
    """The assistant message being streamed, as the pieces received so far."""

    content: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[tuple[str, list[str]]] = field(default_factory=list)  # a tool's name, and pieces of its arguments


@dataclass(eq=False)
class LiveRun:
    """The agent's side appends to this and the screen reads it when it repaints, so a token costs one append."""

    rule: str
    case: str
    repeat: int = 1
    plain_text: bool = False
    messages: list[Message] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    arriving: Arriving | None = None
    own_prompts: list[Message] = field(default_factory=list)  # the messages that the agent gave as its own prompt
    waiting: str = ""  # why nothing is arriving, such as a rate limit
    conversation: str = field(default_factory=new_id)  # what the user's own agent knows it by, and then the run's id
    details: JsonObject = field(default_factory=dict)  # who plays the human, as in a run's details
