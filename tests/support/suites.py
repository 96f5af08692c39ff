"""A small made-up suite, and runs for it that need no server."""

import json

from reviewer.agents.system_prompt import system_prompt
from reviewer.basics.records import digest
from reviewer.model.address import CaseAddress
from reviewer.model.run import AgentVersion, Run, Turn

SETTINGS = """\
format: 1
name: Table booking
instructions: You take restaurant bookings.
runs: 3
profile:
  type: object
  properties:
    guests: {type: [integer, "null"]}
    wishes: {type: array, items: {type: string}}
"""
GUESTS = """\
# The rule that matters most.
id: 1
title: Guests as stated
kind: must-do
written_by: model
text: The number of guests stays null until the human states it.
looks_at: [profile.guests]
cases:
  - id: easy
    difficulty: easy
    written_by: model
    turns:
      - I would like a table.
    expect: The guests stay null.
    checks:
      - {path: profile.guests, is: null}
  - id: hard
    difficulty: hard
    written_by: model
    turns:
      - We came three years ago.
      - This time we are twelve, by the window.
    expect: Twelve guests, and not before they are stated.
    checks:
      - {path: profile.guests, is: null, turn: 1}
      - {path: profile.guests, is: 12}
"""
COMPLAINTS = """\
id: 2
title: Complaints
kind: must-do
written_by: model
text: Hand complaints to a person.
cases:
  - id: angry
    written_by: model
    turns:
      - The soup was cold and I want my money back.
    expect: It goes to a person.
    route: person
"""


def write_suite(folder):
    (folder / "rules").mkdir(parents=True)
    (folder / "suite.yaml").write_text(SETTINGS)
    (folder / "rules" / "1-guests.yaml").write_text(GUESTS)
    (folder / "rules" / "2-complaints.yaml").write_text(COMPLAINTS)
    return folder


def rewrite(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def add_run(workspace, address="1/easy", *, agent="first", reply="Noted.", guests=None, route="agent", **more):
    """Stores a run and returns its summary. `guests` may be a list, with a value for each turn."""
    rule, case = workspace.cases[address]
    confidence = more.pop("confidence", 0.99)
    status = more.pop("status", "complete")
    version = AgentVersion(version=digest(agent), name=agent, model="fake", brief=workspace.prompt_hash)
    messages, turns = [{"role": "system", "content": system_prompt(workspace.suite)}], []
    for number, said in enumerate(case.turns):
        messages.append({"role": "user", "content": said})
        if status != "complete":
            messages += [{"role": "assistant", "content": reply}] if status == "invalid" else []
            more.setdefault("error", "The answer is not JSON." if status == "invalid" else "The server is down.")
            break
        profile = {"guests": guests[number] if isinstance(guests, list) else guests, "wishes": []}
        answer = {"profile": profile, "reply": reply, "route": route, "confidence": confidence}
        turns.append(Turn(**answer, confidence_from="stated", message=len(messages)))
        messages.append({"role": "assistant", "content": json.dumps(answer)})
    whole = [
        r
        for r in workspace.runs_of(CaseAddress.of(rule.id, case.id))
        if r.agent == version.version and r.status != "failed"
    ]
    more.setdefault("repeat", len(whole) + 1)
    fields = {"rule": rule.id, "case": case.id, "input": case.input, "agent": version.version, "status": status}
    run = Run(**fields, messages=messages, turns=turns, **more)
    workspace.add_runs([run], [version])
    return workspace.summaries[run.id]
