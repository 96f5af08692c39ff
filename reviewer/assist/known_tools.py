"""The tools that a drafted check may name."""

import re
from collections.abc import Iterator
from typing import Any

from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.suite import Tool
from reviewer.workspace.contents import Contents

_MOST_RUNS_READ = 500
_TOOL_NAME = re.compile("[A-Za-z0-9_-]{1,64}")


def known_tools(contents: Contents) -> list[Tool]:
    """Those that the suite declares. A suite made from logs declares none, and then its runs show them."""
    if contents.suite.tools:
        return contents.suite.tools
    arguments: dict[str, dict[str, Any]] = {}  # by tool
    for name, taken in _in_runs(contents):
        if _TOOL_NAME.fullmatch(name):
            arguments.setdefault(name, {}).update({key: {} for key in taken} if isinstance(taken, dict) else {})
    return [Tool(name=name, parameters={"type": "object", "properties": taken}) for name, taken in arguments.items()]


def _in_runs(contents: Contents) -> Iterator[tuple[str, Any]]:
    """Each tool that was offered or called, with its arguments. A large store is sampled evenly."""
    run_ids = list(contents.summaries)
    for run in map(contents.run, run_ids[:: len(run_ids) // _MOST_RUNS_READ + 1]):
        for offered in run.details.get("tools") or contents.agent(run.agent).tools:
            match offered:
                case {"function": {"name": str(name), "parameters": {"properties": taken}}}:
                    yield name, taken
                case {"function": {"name": str(name)}}:
                    yield name, None
        for call in ConversationFacts(contents.suite, run).all_calls:
            yield call.name, call.arguments
