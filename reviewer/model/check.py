"""A check as people write it."""

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, StrictFloat, StrictInt

from reviewer.basics.records import JsonObject, Model

ToolNames = str | list[str]
Number = StrictInt | StrictFloat
Count = Annotated[int, Field(strict=True, ge=0)]
TurnNumber = Annotated[int, Field(strict=True, ge=1)]

BOUNDS = ("lt", "lte", "gt", "gte")
VALUE_OPERATORS = ("is", "is_not", "has", "lacks", "empty", "matches", *BOUNDS)
CALL_OPERATORS = ("called", "not_called", "each_call")
OPERATORS = (*VALUE_OPERATORS, *CALL_OPERATORS)


def tool_names(written: ToolNames) -> tuple[str, ...]:
    return (written,) if isinstance(written, str) else tuple(written)


class Written(Model):
    """A part of a suite's YAML. The text under a field describes it in the editors' schemas."""


class Check(Written):
    """One test of a run: of a `path` with one operator, or of its tool calls."""

    called: ToolNames | None = None
    """The tool was called. A list means any of these tools, and "*" any tool."""
    not_called: ToolNames | None = None
    """The tool was not called."""
    each_call: ToolNames | None = None
    """Every call to the tool passes `after`, or the test of its `path`."""
    with_: JsonObject | None = Field(None, alias="with")
    """Only calls that have these arguments, among others."""
    times: Count | dict[Literal["lt", "lte", "gt", "gte"], Count] | None = None
    """With `called`: how many such calls there were, as a number or such as {lte: 2}."""
    after: ToolNames | None = None
    """With `each_call`: a call to this tool came first."""
    path: str | None = None
    """What to look at: `reply`, `route`, `confidence`, `profile` or a field such as `profile.role`. With `each_call`:
    `said`, `human`, `arguments`, `result`, or a field of the last two."""
    turn: TurnNumber | Literal["last", "all", "any"] | None = None
    """Which turn, from 1. If left out: the last for a case's `path` or `called`, and else the whole conversation."""
    is_: Any = Field(None, alias="is")
    """The value is exactly this."""
    is_not: Any = None
    """The value is anything but this."""
    has: Any = None
    """The list or text holds each of these words or items, in any letter case."""
    lacks: Any = None
    """The list or text holds none of these words or items, in any letter case."""
    empty: bool | None = None
    """Whether the value is null, or an empty text, list or object."""
    matches: str | None = None
    """A regular expression found in the value."""
    lt: Number | None = None
    """The value is a number below this."""
    lte: Number | None = None
    """The value is a number, and at most this."""
    gt: Number | None = None
    """The value is a number above this."""
    gte: Number | None = None
    """The value is a number, and at least this."""
    fault: str = ""
    """What a failure means, in words that follow the path, such as `asks more than one question`."""

    @cached_property
    def operators(self) -> JsonObject:
        """The operators that were written, with their values. `is: null` is one, and no `is` at all is not."""
        fields = {name: "is_" if name == "is" else name for name in OPERATORS}
        return {name: getattr(self, field) for name, field in fields.items() if field in self.model_fields_set}

    @cached_property
    def value_operators(self) -> list[tuple[str, Any]]:
        return [(name, wanted) for name, wanted in self.operators.items() if name in VALUE_OPERATORS]

    @cached_property
    def tools(self) -> tuple[str, ...]:
        """The tools whose calls it is about. Empty for a check on a turn."""
        return tool_names(self.called or self.not_called or self.each_call or [])

    @property
    def asks_for_presence(self) -> bool:
        """Whether it only asks if the value is there at all."""
        return self.empty is not None or None in self.operators.values()
