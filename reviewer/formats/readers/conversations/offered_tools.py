"""The tools that a log says the agent was offered."""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.model.transcript import text_of


def offered_tools(tools: Any) -> list[JsonObject]:
    """In OpenAI's chat shape. A provider's own tool, which has no parameters to state, stays as it is."""
    listed = tools if isinstance(tools, list) else [tools]
    return [_tool(tool if isinstance(tool, dict) else {"name": text_of(tool)}) for tool in listed]


def _tool(tool: JsonObject) -> JsonObject:
    if "name" not in tool or tool.get("type", "function") not in ("function", "custom"):
        return tool
    function = {"parameters" if key == "input_schema" else key: value for key, value in tool.items() if key != "type"}
    return {"type": "function", "function": function}
