"""What a tool returns to an agent that does not run its tools itself."""

from reviewer.basics.records import JsonObject
from reviewer.model.suite import Case, Message, Suite
from reviewer.model.transcript import text_of


def canned_result(suite: Suite, case: Case, call: JsonObject) -> Message:
    name = call["function"]["name"]
    canned = {tool.name: tool.result for tool in suite.tools} | case.tool_results
    result = canned.get(name, {"error": f"There is no tool named {name}."})
    text = "ok" if result is None else text_of(result, parts=False)
    return {"role": "tool", "tool_call_id": call["id"], "content": text}
