import json

import pytest

BOT = """\
from pathlib import Path

import wording

CALL = {"id": "c1", "type": "function", "function": {"name": "pay_back", "arguments": "{}"}}


def answer(messages):
    return f"{Path('prompt.md').read_text().strip()} {wording.CLOSING}"


def promises(messages):
    return "You will get a refund."


def promises_beside_a_call(messages):
    return [
        {"role": "assistant", "content": "You will get a refund.", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "c1", "content": "ok"},
        {"role": "assistant", "content": "Anything else?"},
    ]


def calls_in_a_turn(messages):
    return {"reply": "Done.", "route": "agent", "tool_calls": [CALL]}


def has_a_prompt(messages):
    return [{"role": "system", "content": "Be kind."}, {"role": "assistant", "content": f"I was sent {len(messages)}."}]
"""
FILES = {
    "bot.py": BOT,
    "wording.py": 'CLOSING = "Thank you."\n',
    "prompt.md": "A colleague will look into it.\n",
    "suite/suite.yaml": "name: Shop\nreplies: text\nruns: 1\n",
    "suite/rules/1.yaml": """\
id: 1
kind: must-not
text: Do not promise a refund.
cases:
  - id: asks
    turns: ["The kettle leaks. Can I have my money back?"]
    checks: [{path: reply, lacks: refund}]
""",
    "suite/rules/2.yaml": """\
id: 2
kind: must-do
text: Hand a threat of legal action to a person.
cases:
  - id: lawyer
    turns: [My lawyer will be in touch.]
    route: person
    checks: [{path: reply, lacks: refund}]
""",
}


class Shop:
    """A project with a Python agent and its suite, driven through the real commands."""

    def __init__(self, reviewer, folder):
        self.reviewer, self.folder = reviewer, folder
        for name, text in FILES.items():
            self.write(name, text)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def run(self, function="answer", *flags, code=0):
        spec = function if ":" in function else f"bot:{function}"
        return self.reviewer("run", "suite", "--agent-python", spec, *flags, code=code).stderr

    def passes(self, *flags, rule=1):
        return self.reviewer("gate", "suite", "--by", "checks", "--rule", rule, *flags).stdout

    def fails(self, *flags, rule=1):
        return self.reviewer("gate", "suite", "--by", "checks", "--rule", rule, *flags, code=1).stdout

    def says(self, command, *flags):
        return self.reviewer(command, "suite", *flags).stdout

    def rules(self, *flags):
        return {rule["id"]: rule for rule in json.loads(self.says("status", "--json", *flags))["rules"]}

    def lines(self, rule=None):
        lines = map(json.loads, self.says("export", "--all").splitlines())
        return [line for line in lines if rule in (None, line["rule"]["id"])]

    def mark(self, line, verdict, *flags):
        self.reviewer("mark", "suite", line["run"], "--as", verdict, *flags)

    def bring(self, *said, flags=(), prompt=None, **fields):
        """Imports one conversation, in which the human and the agent take turns."""
        messages = [{"role": "system", "content": prompt}] if prompt else []
        for place, words in enumerate(said):
            role = "assistant" if place % 2 else "user"
            messages.append({"role": role, **words} if isinstance(words, dict) else {"role": role, "content": words})
        self.write("log.jsonl", json.dumps({"messages": messages, **fields}))
        self.reviewer("import", "suite", "log.jsonl", *flags)


@pytest.fixture
def shop(reviewer, tmp_path, monkeypatch):
    (tmp_path / "shop").mkdir()
    monkeypatch.chdir(tmp_path / "shop")
    return Shop(reviewer, tmp_path / "shop")
