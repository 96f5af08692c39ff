"""What a suite's `handover_tool` and `profile_tool` make of an imported run, whose log knows nothing of them."""

from reviewer.basics.records import JsonObject
from reviewer.model.run import Run, Turn
from reviewer.model.suite import Route, SuiteSettings


def with_tool_effects(suite: SuiteSettings, run: Run) -> Run:
    """A copy to check and to show. The stored run never changes, so the tools can be named after the import."""
    if not (suite.handover_tool or suite.profile_tool):
        return run
    turns: list[Turn] = []
    for turn in run.turns:
        changes: JsonObject = {}
        if suite.handover_tool:
            changes["route"] = _route_taken(turn, suite.handover_tool)
        if suite.profile_tool and turn.profile is None:
            changes["profile"] = _profile_written(turn, suite.profile_tool, turns[-1].profile if turns else None)
        turns.append(turn.model_copy(update=changes))
    return run.model_copy(update={"turns": turns})


def _route_taken(turn: Turn, handover_tool: str) -> Route:
    if any(call.name == handover_tool for call in turn.tool_calls):
        return "person"
    return turn.route or "agent"


def _profile_written(turn: Turn, tool: str, before: JsonObject | None) -> JsonObject | None:
    written = [call.arguments for call in turn.tool_calls if call.name == tool and isinstance(call.arguments, dict)]
    return written[-1] if written else before
