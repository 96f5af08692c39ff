"""The tools that a drafted check may name."""

import re
from typing import Any

from reviewer.model.suite import Tool
from reviewer.workspace.contents import Contents
from reviewer.workspace.tools_in_run import tools_in_run

_MOST_RUNS_READ = 500
_TOOL_NAME = re.compile("[A-Za-z0-9_-]{1,64}")


def known_tools(contents: Contents) -> list[Tool]:
    """Those that the suite declares. A suite made from logs declares none, and then its runs show them."""
    if contents.suite.tools:
        return contents.suite.tools
    arguments: dict[str, dict[str, Any]] = {}  # by tool
    run_ids = list(contents.summaries)
    for run_id in run_ids[:: len(run_ids) // _MOST_RUNS_READ + 1]:  # a large store is sampled evenly
        for name, taken in tools_in_run(contents, run_id):
            if _TOOL_NAME.fullmatch(name):
                arguments.setdefault(name, {}).update({key: {} for key in taken})
    return [Tool(name=name, parameters={"type": "object", "properties": taken}) for name, taken in arguments.items()]
