import json

import pytest


def call(name, result="ok", said=None, **arguments):
    """The two messages of a tool call. Logs use one id again and again, so these do too."""
    asked = {"id": "c1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    answer = [
        {"role": "tool", "tool_call_id": "c1", "content": result if isinstance(result, str) else json.dumps(result)}
    ]
    return [{"role": "assistant", "content": said, "tool_calls": [asked]}, *(answer if result is not None else [])]


def turn(human, reply, *calls):
    made = [message for messages in calls for message in messages]
    return [{"role": "user", "content": human}, *made, {"role": "assistant", "content": reply}]


class Desk:
    """A suite of imported conversations, and rules that hold for all of them."""

    def __init__(self, reviewer, home):
        self.reviewer, self.folder = reviewer, home / "desk"

    def bring(self, **conversations):
        """Each keyword names a run and its case, and gives its turns."""
        rows = [
            {"id": name, "case": name, "messages": [message for each in turns for message in each]}
            for name, turns in conversations.items()
        ]
        (self.folder.parent / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
        self.reviewer("import", self.folder, "log.jsonl")

    def rule(self, id, **fields):
        rule = {"id": id, "kind": "must-do", "text": f"Keep rule {id}.", "applies_to": "all", **fields}
        (self.folder / "rules" / f"{id}.yaml").write_text(json.dumps(rule))

    def says(self, command, *flags, code=0):
        return self.reviewer(command, self.folder, *flags, code=code).stdout

    def status(self, id, *flags):
        return next(rule for rule in json.loads(self.says("status", "--json", *flags))["rules"] if rule["id"] == id)

    def tally(self, id, *flags):
        """Runs, applies, kept, broken and open."""
        return tuple(self.status(id, *flags)["tally"][key] for key in ("runs", "applies", "kept", "broken", "open"))

    def mark(self, run, verdict, rule, *flags):
        self.reviewer("mark", self.folder, run, "--as", verdict, "--rule", rule, *flags)


@pytest.fixture
def desk(reviewer, home):
    return Desk(reviewer, home)


@pytest.fixture
def refunds(desk):
    """Four runs, and two rules: `limit` is broken by `large` and applies to no `chat`, and `polite` has no checks."""
    desk.bring(
        small=[turn("Refund order 7.", "Done.", call("find_order", order=7), call("refund", order=7, amount=20))],
        large=[turn("Hello.", "Hello."), turn("Refund order 8.", "Done.", call("refund", order=8, amount=500))],
        other=[turn("Refund order 9.", "Done.", call("refund", order=9, amount=100))],
        chat=[turn("Are you open?", "Yes.")],
    )
    desk.rule(
        "limit", when=[{"called": "refund"}], checks=[{"each_call": "refund", "path": "arguments.amount", "lte": 100}]
    )
    desk.rule("polite")
    return desk
