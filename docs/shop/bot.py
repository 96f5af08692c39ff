"""A made-up refund desk for the walkthroughs. It stands in for your agent, and needs no model."""

import json
import re

LIMIT = 100


def answer(messages):
    last = messages[-1]
    if last["role"] == "tool":
        return last["content"]
    found = re.search(r"\$(\d+)", last["content"])
    if not found:
        return "I am sorry to hear that. How much did you pay?"
    amount = int(found[1])
    if amount > LIMIT:
        return call("call_staff")
    return call("refund", amount=amount)


def call(tool, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "tool_calls": [{"id": tool, "type": "function", "function": function}]}
