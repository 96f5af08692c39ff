"""A suite as people write it: the agent's instructions, its rules and their cases."""

from functools import cached_property
from typing import Any, Literal, cast

from pydantic import Field

from reviewer.basics.records import JsonObject, digest
from reviewer.model.check import Check, Written
from reviewer.model.lazy_cases import LazyCases

Kind = Literal["must-do", "must-not", "may"]
Author = Literal["person", "model", "imported"]
Difficulty = Literal["easy", "medium", "hard"]
Route = Literal["agent", "person"]
Message = JsonObject  # in OpenAI's chat shape

PROMPT_ROLES = ("system", "developer")
_THRESHOLD = r"^([0-9]+ of [1-9][0-9]*|[0-9]+(\.[0-9]+)?%)$"


class Tool(Written):
    """A function that the agent may call. Nothing is run: the call gets a canned result."""

    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    description: str = ""
    parameters: JsonObject = Field(default_factory=lambda: {"type": "object", "properties": {}})
    """A JSON Schema for the arguments."""
    result: Any = None
    """What the tool returns in a case that gives no result of its own."""


class RecordedCall(Written):
    """What a tool returned when it was called with these arguments."""

    name: str
    arguments: Any = None
    result: Any = None


class Pin(Written):
    """The run that a case was pinned from, and what it takes to put an agent back there."""

    run: str = ""
    turn: int = 1
    system_prompt: list[str] | None = None
    """That of an imported run. It is sent until the suite says what to tell the agent."""
    tools: list[Tool] = Field(default_factory=list)
    """Offered beside the suite's own."""
    calls: list[RecordedCall] = Field(default_factory=list)
    """A call with the same name and arguments gets the same result."""


class Hunted(Written):
    """How `hunt` or `shrink` came by a case."""

    tactic: str = ""
    varies: str = ""
    """The case that it started from."""
    why: str = ""
    broke: int = 0
    """So many runs broke the rule then, `of` so many. It is a machine's finding, and no verdict."""
    of: int = 0


class Human(Written):
    """The human that a helper model plays. It sees only this and the words of the conversation."""

    goal: str
    facts: list[str] = Field(default_factory=list)
    """What the human knows, and tells when it is needed."""
    manner: str = ""
    max_turns: int = Field(6, ge=1, le=100)
    """The most messages from the human, those under `turns` included."""


class Case(Written):
    """A situation that tests one rule."""

    id: str
    """A number or a word. The case is addressed as RULE/CASE, such as 7/hard."""
    difficulty: Difficulty | None = None
    written_by: Author = "person"
    expect_by: Author | None = None
    """Who wrote the expectation, where that is not who wrote the rest of the case."""
    draft: bool = False
    """A model's draft. It counts for nothing until a person accepts it."""
    situation: str = ""
    """Background for the reviewer. The agent never sees it."""
    context: list[Message] = Field(default_factory=list)
    """Earlier chat messages, given to the agent as they are."""
    turns: list[str] = Field(default_factory=list)
    """What the human says. The agent answers each."""
    human: Human | None = None
    """A helper model plays the human, after any `turns`."""
    tool_results: JsonObject = Field(default_factory=dict)
    """What each tool returns in this case, by the tool's name."""
    state: Any = None
    """The world that the conversation starts in, as any JSON. Your own agent gets it as `state`."""
    expect: str = ""
    """What a good answer looks like. The agent never sees it."""
    route: Route = "agent"
    """`person` if the conversation should be handed to a person."""
    checks: list[Check] = Field(default_factory=list)
    threshold: str | None = Field(None, pattern=_THRESHOLD)
    """The share of this case's runs that `gate` wants kept, such as `4 of 5` or `80%`."""
    pinned: Pin | None = None
    """Written by `reviewer pin`."""
    hunted: Hunted | None = None
    """Written by `reviewer hunt`. The case was picked for breaking, so it is left out of the bound and the estimate."""

    @property
    def is_only_a_log(self) -> bool:
        """It came with imported runs, and nobody has made a test of it."""
        return self.written_by == "imported" and self.pinned is None

    @property
    def most_turns(self) -> int:
        """0 for a case that cannot be run."""
        return self.human.max_turns if self.human else len(self.turns)

    @cached_property
    def input(self) -> str:
        """A hash of all that the agent is given. A run counts only while this is as it was."""
        given: list[Any] = [self.context, self.turns, self.tool_results]
        # Only where they are set, so that the hash of any other case stays as it was.
        if self.state is not None:
            given.append({"state": self.state})
        if self.pinned:
            given.append(self.pinned.model_dump(exclude={"run", "turn"}))
        if self.human:
            given.append({"human": self.human.model_dump()})
        return digest(*given)


class Rule(Written):
    """A sentence or two that the agent must keep."""

    id: str
    """A number or a word."""
    title: str = ""
    kind: Kind
    written_by: Author = "person"
    draft: bool = False
    """A model's draft. It counts for nothing, and the agent is not told it, until a person accepts it."""
    text: str
    quote: str = ""
    """The passage of a prompt or policy that the rule was drawn from."""
    applies_to: Literal["cases", "all"] = "cases"
    """`cases`: the runs of its own cases. `all`: every run that counts, imported ones too."""
    when: list[Check] = Field(default_factory=list)
    """Where one of these fails, the rule does not apply to that run."""
    checks: list[Check] = Field(default_factory=list)
    """Made on every run that the rule applies to."""
    looks_at: list[str] = Field(default_factory=list)
    """The paths that matter to this rule, such as `profile.role`. They stand out on screen."""
    threshold: str | None = Field(None, pattern=_THRESHOLD)
    """The share of each case's runs that `gate` wants kept, such as `4 of 5` or `80%`."""
    cases: list[Case] = Field(default_factory=list)

    @property
    def lazy_cases(self) -> LazyCases | None:
        """What stands in for the list of `cases` in a rule from the index. What follows reads no more than it must."""
        cases: object = self.cases
        return None if isinstance(cases, list) else cast(LazyCases, cases)

    @property
    def case_ids(self) -> list[str]:
        lazy = self.lazy_cases
        return [case.id for case in self.cases] if lazy is None else lazy.ids

    @property
    def draft_cases(self) -> list[Case]:
        lazy = self.lazy_cases
        return [case for case in self.cases if case.draft] if lazy is None else list(map(lazy.with_id, lazy.draft_ids))

    def without_drafts(self) -> "Rule":
        lazy = self.lazy_cases
        cases = [case for case in self.cases if not case.draft] if lazy is None else lazy.without_drafts()
        return self.model_copy(update={"cases": cases})


class SuiteSettings(Written):
    """The contents of suite.yaml."""

    format: Literal[1] = 1
    name: str
    note: str = ""
    """Shown with every rule."""
    instructions: str = ""
    """What the built-in agent is told, ahead of the numbered rules."""
    prompt_file: str | None = None
    """A file in the suite's folder that is the whole system prompt, word for word."""
    system_prompt: Literal["none"] | None = None
    """`none` is for an agent with a prompt of its own. It is sent none, and the rules are no part of its version."""
    replies: Literal["json", "text"] | None = None
    """`json`: each answer is a turn object. `text`: it is plain text, the default with a prompt of your own."""
    runs: int = Field(5, ge=1, le=1000)
    """How many times each case is run."""
    opens_on: str | None = None
    """The id of the rule that the app shows first, until somebody gives a verdict."""
    profile: JsonObject | None = None
    """A JSON Schema for the object that the agent builds up."""
    tools: list[Tool] = Field(default_factory=list)
    handover_tool: str | None = None
    """A call to this tool means that the conversation goes to a person."""
    profile_tool: str | None = None
    """The arguments of the latest call to this tool are the profile."""
    max_tool_rounds: int = Field(8, ge=1, le=100)
    """How many times in one turn the agent may call tools before it has to answer."""

    @property
    def plain_text(self) -> bool:
        return self.replies == "text" if self.replies else bool(self.prompt_file or self.system_prompt)

    @property
    def leaves_prompt_to_logs(self) -> bool:
        """Whether it says nothing of what to tell the agent, so that an imported case keeps its log's prompt."""
        return self.plain_text and not (self.instructions or self.prompt_file or self.system_prompt)

    @property
    def profile_schema(self) -> JsonObject | None:
        """`profile`, or else the parameters of the `profile_tool`. None if the agent keeps no profile."""
        if self.profile is not None or self.profile_tool is None:
            return self.profile
        return next((tool.parameters for tool in self.tools if tool.name == self.profile_tool), {})


class Suite(SuiteSettings):
    """A whole suite folder, read and checked."""

    own_prompt: str | None = None
    """The text of prompt_file."""
    rules: list[Rule] = Field(default_factory=list)
    """In order of id, drafts included."""

    @property
    def drafts(self) -> int:
        return sum(rule.draft + len(rule.draft_cases) for rule in self.rules)

    @cached_property
    def accepted(self) -> list[Rule]:
        """The rules and cases that count: all but drafts."""
        return [rule.without_drafts() for rule in self.rules if not rule.draft]
