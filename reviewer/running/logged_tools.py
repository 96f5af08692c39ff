"""The tools that a stored run had, as a pinned case offers them again."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from pydantic import ValidationError

from reviewer.basics.records import JsonObject
from reviewer.model.checking.conversation_facts import Call, ConversationFacts
from reviewer.model.run import Run
from reviewer.model.suite import Tool
from reviewer.workspace.contents import Contents

MOST_RUNS_READ = 300
_JSON_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


def stated_tools(contents: Contents, run: Run) -> list[JsonObject]:
    """In OpenAI's chat shape."""
    tools: list[JsonObject] = run.details.get("tools") or contents.agent(run.agent).tools
    return tools


def as_tools(stated: Iterable[JsonObject]) -> list[Tool]:
    """Without those that no suite could declare, such as a provider's own web search."""
    tools = []
    for each in stated:
        function = each.get("function")
        given = function.items() if isinstance(function, dict) else ()
        try:
            tools.append(Tool(**{key: value for key, value in given if key in Tool.model_fields and value}))
        except ValidationError:
            continue
    return tools


def tools_from_calls(contents: Contents, run: Run) -> list[JsonObject]:
    """For a log that lists none. The same agent's other runs show the tools that this one should have called."""
    others = (each.id for each in contents.summaries.values() if each.agent == run.agent and each.id != run.id)
    calls: dict[str, list[Call]] = {}
    for run_id in (run.id, *islice(others, MOST_RUNS_READ)):
        for call in ConversationFacts(contents.suite, contents.run(run_id)).all_calls:
            calls.setdefault(call.name, []).append(call)
    return [
        {"function": {"name": name, "parameters": _schema([{}, *(call.arguments for call in calls[name])])}}
        for name in sorted(calls)
    ]


def _schema(values: list[Any]) -> JsonObject:
    """Of the values that have the type of the first."""
    kind = _JSON_TYPES.get(type(values[0]))
    alike = [value for value in values if _JSON_TYPES.get(type(value)) == kind]
    if kind == "object":
        return {"type": kind, "properties": _properties(alike)}
    if kind == "array":
        items = list(chain.from_iterable(alike))
        return {"type": kind, "items": _schema(items) if items else {}}
    return {"type": kind} if kind and len(alike) == len(values) else {}


def _properties(objects: list[JsonObject]) -> JsonObject:
    keys = dict.fromkeys(chain.from_iterable(objects))
    return {key: _schema([each[key] for each in objects if key in each]) for key in keys}
