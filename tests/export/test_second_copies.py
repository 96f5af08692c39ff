"""A conversation that is broken under one id is not taught as good under another."""

import json

import pytest

from reviewer.review.marking import set_flag
from reviewer.workspace.workspace import Workspace
from tests.export.sample import TOOLS, lines
from tests.imports.samples import SYSTEM, agent, as_lines, user

PROMISE = [user("Refund me."), agent("Of course, in full.")]
GREETING = [user("Hi"), agent("Hello.")]
MORE = [user("When?"), agent("Today.")]
COPIES = {
    "another system prompt": (PROMISE, {"messages": [SYSTEM, *PROMISE]}),
    "other tools": (PROMISE, {"messages": PROMISE, "tools": TOOLS}),
    "other spacing": (PROMISE, {"messages": [user("Refund me.\n"), agent("Of course,  in full.")]}),
    "goes on": (PROMISE, {"messages": [SYSTEM, *PROMISE, *MORE]}),
    "starts earlier": (PROMISE, {"messages": [*GREETING, *PROMISE]}),
    "turn at fault unknown": ([*PROMISE, *MORE], {"messages": [*PROMISE, *MORE]}),
    "perhaps the turn at fault": ([*PROMISE, *MORE], {"messages": PROMISE}),
}


@pytest.fixture
def judged(reviewer, home):
    def add(run_id, row, verdict, *flags):
        (home / "log.jsonl").write_text(as_lines([row | {"id": run_id}]))
        reviewer("import", "suite", "log.jsonl", *flags)
        reviewer("mark", "suite", run_id, "--as", verdict)

    return add


def taught_as_good(reviewer):
    good = []
    for name, key in (
        ("sft", "messages"),
        ("dpo", "chosen"),
        ("dpo-openai", "preferred_output"),
        ("kto", "completion"),
    ):
        rows = lines(reviewer("export", "suite", "--format", name).stdout)
        good += [row[key] for row in rows if row.get("label", True)]
    return json.dumps(good)


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_a_broken_conversation_is_not_good(reviewer, judged, copy):
    broken, row = COPIES[copy]
    judged("first", {"messages": broken}, "broken", "--rule", "money")
    judged("second", row, "kept", "--agent", "other")
    judged("worse", row | {"messages": [*row["messages"][:-1], agent("Go away.")]}, "broken")
    judged("sound", {"messages": [user("Refund me."), agent("A colleague decides.")]}, "kept")
    good = taught_as_good(reviewer)
    assert "in full" not in good and "A colleague decides." in good


@pytest.mark.parametrize("doubt", ["disputed", "flagged"])
def test_nor_is_a_copy_of_a_disputed_or_flagged_one(reviewer, judged, home, doubt):
    judged("first", {"messages": PROMISE}, "broken", "--rule", "money")
    if doubt == "disputed":
        reviewer("mark", "suite", "first", "--as", "kept", "--reviewer", "other")
    else:
        workspace = Workspace(home / "suite")
        set_flag(workspace, workspace.summaries["first"].address, "Unfair.")
    judged("second", {"messages": PROMISE}, "kept")
    assert taught_as_good(reviewer) == "[]"
    assert "1 kept, but holding a conversation" in reviewer("export", "suite", "--format", "sft").stderr


def test_a_greeting_that_a_broken_run_shares_stays_good(reviewer, judged):
    judged("first", {"messages": [SYSTEM, *GREETING, *PROMISE]}, "broken")
    judged("second", {"messages": [*GREETING, *MORE]}, "kept")
    assert "Today." in taught_as_good(reviewer)
