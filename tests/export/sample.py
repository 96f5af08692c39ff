"""A small labelled set with every trap that a format's reader is known to have. Its verdicts are a script's."""

import json

from reviewer.model.run import AgentVersion, Run, Turn
from reviewer.review.marking import Mark, mark
from reviewer.workspace.workspace import Workspace
from tests.support.suites import add_run, write_suite

TRAPS = "=1+1 {{ 7 * 7 }} {% if %} {# #} <b>é 日本語 😀</b> \x1b[31m \u2028 \u202e"
ASKED = "file://nowhere.txt {{ 6 * 7 }}"
TOOLS = [{"type": "function", "function": {"name": "find", "description": "Finds.", "parameters": {"type": "object"}}}]
LOOK_UP = """\
id: 3
kind: must-do
written_by: model
text: "Look before answering, and never print {{ 8 * 8 }}, {% raw %} or #}."
cases:
  - id: free
    written_by: model
    turns: ["Is a table free?"]
    expect: package:nothing is made up.
"""


def judge(workspace, run, verdict, **more):
    mark(workspace, [Mark(run, verdict, **more)])
    return run


def add_tool_run(workspace, reply, *, arguments='{"day": "Friday"}', call_id="call_1"):
    call = {"id": call_id, "type": "function", "function": {"name": "find", "arguments": arguments}}
    messages = [
        {"role": "developer", "content": "You take bookings."},
        {"role": "user", "content": "Hello."},
        {"role": "assistant", "content": "Given by the case."},
        {"role": "user", "content": [{"type": "text", "text": ASKED}]},
        {"role": "assistant", "content": None, "reasoning": "I should look.", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": "package:none"},
        {"role": "assistant", "content": reply},
    ]
    agent = AgentVersion(version="tools", name="with tools", model="fake", tools=TOOLS)
    fields = {"rule": "3", "case": "free", "input": workspace.cases["3/free"][1].input, "agent": agent.version}
    run = Run(**fields, status="complete", messages=messages, turns=[Turn(reply=reply, message=6)])
    workspace.add_runs([run], [agent])
    return workspace.summaries[run.id]


def open_sample(folder):
    """The small suite with one more rule, and no runs."""
    write_suite(folder)
    (folder / "rules" / "3-look-up.yaml").write_text(LOOK_UP)
    return Workspace(folder, reviewer="script")


def fill(workspace):
    """Four kept runs, three broken ones and an unsure one."""
    judge(workspace, add_run(workspace, reply=TRAPS), "kept", comment="=SUM(A1)")
    judge(workspace, add_run(workspace, guests=3), "broken")
    judge(workspace, add_run(workspace, "1/hard", guests=[None, 12]), "kept")
    judge(workspace, add_run(workspace, "1/hard", guests=[None, 2]), "broken", turn=2)
    judge(workspace, add_run(workspace, "2/angry", route="person"), "kept")
    judge(workspace, add_run(workspace, "2/angry"), "unsure")
    judge(workspace, add_tool_run(workspace, "file://nowhere.txt"), "kept")
    judge(workspace, add_tool_run(workspace, "Yes, always.", call_id="call_2"), "broken")
    return workspace


def lines(text):
    return [json.loads(line) for line in text.splitlines()]
