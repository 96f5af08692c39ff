"""A run: one attempt at one case by one agent version."""

from typing import Any, Literal

from pydantic import Field

from reviewer.basics.records import JsonObject, Model, digest, new_id, now
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Message, Route
from reviewer.model.verdict import Suggestion

Status = Literal["complete", "invalid", "failed"]
UNRECORDED_CALLS = "unrecorded_calls"  # in a run's details: the ids of calls for which its pinned case had no result
SIMULATED_FROM = "simulated_from"  # there too: the place of the first of the human's messages that no person wrote
SIMULATED_BY = "simulated_by"  # and what wrote them: a model's name, or "hunt"
OTHER_MODEL_CALLS = "other_model_calls"  # there too: what a trace holds beside the conversation, as of a sub-agent
LOST_PARTS = "lost_parts"  # there too: true if the trace is known to lack some of what happened
NOT_UNDERSTOOD = "not_understood"  # the name of a system message that stands for an imported one with no known role
LOST_PROMPT = "[The stored line that held this prompt is damaged.]"


class ToolCall(Model):
    name: str
    arguments: Any = None  # parsed where they were JSON, else as they came


class Turn(Model):
    """One answer of the agent, with the tool calls that led to it."""

    profile: JsonObject | None = None
    reply: str = ""
    route: Route | None = None
    confidence: float | None = None
    confidence_from: Literal["logprobs", "stated"] | None = None
    tool_calls: list[ToolCall] = Field(default_factory=list)
    message: int  # where in the run's messages the assistant message that ends this turn stands


class AgentVersion(Model):
    version: str  # a hash of model, parameters, prompt and schema
    name: str
    model: str
    source: str = "model"  # model, python, url, or the format that it was imported from
    parameters: JsonObject = Field(default_factory=dict)
    tools: list[JsonObject] = Field(default_factory=list)  # in OpenAI's chat shape
    brief: str | None = None  # the suite's `prompt_hash` as it then was; None where the suite did not supply the prompt

    @property
    def label(self) -> str:
        return f"{self.name} ({self.version[:7]})"

    @property
    def is_imported(self) -> bool:
        return self.source not in ("model", "python", "url")

    @property
    def is_unnamed_import(self) -> bool:
        return self._is_import_named(None)

    @property
    def import_name(self) -> str:
        """Files imported under one name are one version, whatever their models."""
        return self.name if self._is_import_named(self.name) else self.version

    def _is_import_named(self, name: str | None) -> bool:
        models = (self.model, "") if self.model == "unknown" else (self.model,)
        return any(self.version == digest("imported", self.source, model, name) for model in models)


class AskedFor(Model):
    """A record that `run` was given this version, whether or not there was anything left to do."""

    version: str
    recipe: str  # the hash of its settings, prompt and main module, before `fresh` and other files are added
    agent: str  # a hash of the model, function or address, which an edit to the prompt or the code leaves as it is
    parameters: str  # a hash of them
    fresh: str = ""  # a random mark from the last `run --fresh` of this agent
    folder: str = ""  # where a Python agent ran, as a path from the suite's folder


class AgentFiles(Model):
    """What a Python agent was seen to be made of. The lines of one version add up."""

    version: str
    hashes: dict[str, str]  # by path from AskedFor.folder; empty for a file that was looked for and not there
    unseen: list[str]  # files that it rewrites, and other things whose changes cannot be seen


class Usage(Model):
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float | None = None


class Run(Model):
    """Never changed once written.

    `messages` is the whole conversation as sent and received, system prompt included. An assistant message may
    hold its reasoning under `reasoning`. In an invalid or failed run, the answer that gave no turn is the last
    message and `error` says what was wrong.
    """

    id: str = Field(default_factory=new_id)
    rule: str
    case: str
    input: str  # Case.input, as the case then was
    agent: str  # AgentVersion.version
    repeat: int = 1  # a retry takes the number of the failed run that it makes up for
    at: str = Field(default_factory=now)
    status: Status
    error: str | None = None
    messages: list[Message]
    turns: list[Turn] = Field(default_factory=list)
    usage: Usage = Usage()
    score: Suggestion | None = None  # what the tool that it was imported from made of it
    details: JsonObject = Field(default_factory=dict)  # how it was asked for, or what else its source said

    @property
    def address(self) -> CaseAddress:
        return CaseAddress.of(self.rule, self.case)

    @property
    def route(self) -> Route | None:
        """A run went to a person if any turn did."""
        routes = {turn.route for turn in self.turns}
        if "person" in routes:
            return "person"
        return "agent" if "agent" in routes else None

    @property
    def answers(self) -> int:
        """How many turns a verdict can blame: an answer that gave no valid turn is one too."""
        return len(self.turns) + 1 if self.status == "invalid" else len(self.turns)

    @property
    def deciding_turn(self) -> Turn | None:
        """The turn whose confidence stands for the run: the first hand-over, else the least sure turn."""
        for turn in self.turns:
            if turn.route == "person":
                return turn
        sure = [turn for turn in self.turns if turn.confidence is not None]
        return min(sure, key=lambda turn: turn.confidence or 0.0, default=None)


class BadlyPlayedRun(Run):
    """A stored run as it counts once a person has marked it so: failed, with the mark as its error."""

    stored_status: Status = Field(exclude=True)
    stored_error: str | None = Field(exclude=True)
