"""40 rules that hold for every conversation, against one, over 10,000 imported runs with tool calls."""

import json
from functools import partial
from itertools import count
from random import Random

from benchmarks.opening import first_screen
from benchmarks.support import stores
from benchmarks.support.bench import REVIEWER
from benchmarks.support.figure import Figure
from benchmarks.support.made_up import prose
from benchmarks.support.process import cost, medians

TOOLS = [f"tool_{number}" for number in range(10)]


def conversation(random, number):
    """Five turns, with six tool calls on average."""
    messages, ids = [], count()
    for _ in range(5):
        messages.append({"role": "user", "content": f"{random.choice(['Yes,', 'Well,'])} {prose(random, 100)}"})
        for _ in range(random.choice([0, 1, 1, 2, 2])):
            call_id, arguments = f"call_{next(ids)}", json.dumps({"order": number, "amount": random.randrange(110)})
            call = {
                "id": call_id,
                "type": "function",
                "function": {"name": random.choice(TOOLS), "arguments": arguments},
            }
            said = prose(random, 60) if random.random() < 0.05 else None
            messages.append({"role": "assistant", "content": said, "tool_calls": [call]})
            messages.append(
                {"role": "tool", "tool_call_id": call_id, "content": json.dumps({"note": prose(random, 300)})}
            )
        messages.append({"role": "assistant", "content": f"ref{number} {prose(random, 300)}"})
    return {"messages": messages}


def rules():
    """Four kinds of rule for each tool."""
    for place, tool in enumerate(TOOLS):
        for kind, test in {
            "silent": {"path": "said", "empty": True},
            "confirmed": {"path": "human", "matches": r"(?i)\byes\b"},
            "looked-up": {"after": TOOLS[place - 1]},
            "limited": {"path": "arguments.amount", "lte": 100},
        }.items():
            general = {"kind": "must-do", "written_by": "model", "applies_to": "all", "when": [{"called": tool}]}
            yield general | {
                "id": f"{tool}-{kind}",
                "text": f"{tool} is {kind}.",
                "checks": [{"each_call": tool} | test],
            }


def imported(bench):
    folder, random = bench.folder(), Random(0)
    lines = (json.dumps(conversation(random, number)) for number in range(bench.size(10_000, 15)))
    (folder / "chats.jsonl").write_text("\n".join(lines))
    cost(bench, REVIEWER, "import", folder / "suite", folder / "chats.jsonl")
    return folder / "suite"


def with_rules(bench, number):
    suite = bench.copy(bench.once(imported))
    for rule in list(rules())[:number]:
        (suite / "rules" / f"{rule['id']}.yaml").write_text(json.dumps(rule))
    return suite


def measure(bench):
    forty, one, none = (with_rules(bench, number) for number in (40, 1, 0))
    rounds = bench.size(3, 1)
    status = (partial(cost, bench, REVIEWER, "status", suite, "--by", "checks") for suite in (forty, one))
    ours, baseline = medians(rounds, *status)
    yield Figure(
        "`status --by checks`, 40 general rules over 10,000 runs, against 1", ours.seconds, baseline.seconds, "s", 3
    )
    suites = [stores.indexed(bench, suite) for suite in (forty, none)]
    ours, baseline = medians(rounds, *(partial(first_screen, bench, REVIEWER, suite) for suite in suites))
    yield Figure("first screen with those 40 rules, against none", ours.seconds, baseline.seconds, "s", 1.5)
