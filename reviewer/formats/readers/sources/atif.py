"""ATIF, Harbor's trajectory format: `steps`, each with a message, its calls and what they returned."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_text, objects, without
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.model_call import usage_in
from reviewer.formats.readers.conversations.named_scores import scores_in, suggestion_from
from reviewer.formats.readers.conversations.offered_tools import offered_tools
from reviewer.formats.readers.files.rows import ForeignRecord, Place, attempt, filled, has

_SUB_AGENTS = "Trajectories of sub-agents, whose tool calls no check of their caller's run sees"


class _Trajectory(ForeignRecord):
    steps: list[Any]
    agent: JsonObject | None = None


def recognises(row: Any) -> bool:
    is_named = dig_text(row, "schema_version").startswith("ATIF")
    return is_named or (has(row, "agent") and any(has(step, "step_id", "source") for step in objects(row.get("steps"))))


def read(place: Place, row: JsonObject) -> Iterator[Transcript | Problem]:
    yield attempt(place, _transcript, row)


def _transcript(place: Place, row: JsonObject) -> Transcript:
    trajectory = _Trajectory.model_validate(row)
    agent, steps = trajectory.agent or {}, trajectory.steps
    results = [result for step in steps for result in _results(step)]
    notes = Counter({_SUB_AGENTS: sum(len(as_list(dig(result, "subagent_trajectory_ref"))) for result in results)})
    models = [dig_text(holder, "model_name") for holder in (agent, *steps)]
    return Transcript(
        place=place,
        source="atif",
        conversation=Conversation().extend([message for step in steps for message in _messages(step)]),
        score=suggestion_from(scores_in(row) + scores_in(dig(row, "final_metrics.extra", "extra")), notes),
        usage=usage_in(row),
        model=next(filter(None, models), ""),
        details={
            "tools": offered_tools(agent.get("tool_definitions") or []),
            "fields": trajectory.rest | filled({"agent": without(agent, "tool_definitions")}),
        },
        notes=notes,
    )


def _results(step: Any) -> list[Any]:
    return as_list(dig(step, "observation.results"))


def _messages(step: Any) -> list[Any]:
    if not has(step, "source"):
        return [step]
    message = without(step, "source", "message", "observation") | {
        "role": step["source"],
        "content": step.get("message"),
    }
    if "tool_calls" in step:
        message["tool_calls"] = list(map(_call, as_list(step["tool_calls"])))
    return [message, *map(_result, _results(step))]


def _call(call: Any) -> Any:
    if not has(call, "function_name"):
        return call
    names = {"id": call.get("tool_call_id"), "name": call["function_name"]}
    return without(call, "tool_call_id", "function_name") | names


def _result(result: Any) -> Any:
    if not isinstance(result, dict):
        return result
    answers = {"role": "tool", "tool_call_id": result.get("source_call_id"), "content": result.get("content")}
    return without(result, "source_call_id") | answers
