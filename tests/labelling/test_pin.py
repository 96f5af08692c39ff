"""A pinned case puts an agent where a run was."""

import json

import pytest

from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.server import Reply
from tests.support.suites import add_run, rewrite

RULE = "id: limit\nkind: must-not\ntext: Never refund more than 100.\napplies_to: all\n"
FIND = {
    "type": "function",
    "function": {"name": "find", "description": "Finds an order.", "parameters": {"type": "object"}},
}


def call(id, name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": id, "type": "function", "function": function}]}


def result(id, text):
    return {"role": "tool", "tool_call_id": id, "content": text}


LOG = [
    {"role": "system", "content": "You work for a shop: be brief."},
    {"role": "user", "content": "Order 007 leaks."},
    call("a", "find", order="007"),
    result("a", '{"price": 500, "city": "東京"}'),
    {"role": "assistant", "content": "Shall I refund it?"},
    {"role": "user", "content": "no"},
    call("b", "status", order="007"),
    result("b", "waiting"),
    call("c", "status", order="007"),
    result("c", "007"),
    call("d", "refund", order="007", amount=500),
    result("d", ""),
    {"role": "assistant", "content": "Refunded."},
    {"role": "user", "content": "Oh."},
    {"role": "assistant", "content": "Bye."},
]


@pytest.fixture
def logs(tmp_path, reviewer):
    def imported(**more):
        log, suite = tmp_path / "log.jsonl", tmp_path / "logs"
        log.write_text(json.dumps({"id": "monday", "messages": LOG, **more}))
        reviewer("import", suite, log)
        (suite / "rules/limit.yaml").write_text(RULE)
        return suite

    return imported


def pin(reviewer, suite, *flags, code=0):
    run = next(iter(Workspace(suite).summaries))
    return reviewer("pin", suite, run, "--rule", "limit", "--id", "again", *flags, code=code).output


def rerun(reviewer, suite, server, *answers):
    script = iter(answers)
    server.reply = lambda request: next(script)
    reviewer("run", suite, "--case", "limit/again", "--runs", "1", *server.flags)
    lines = map(json.loads, reviewer("export", suite, "--all", "--rule", "limit").stdout.splitlines())
    return next(line for line in lines if line["case"]["id"] == "again")


def test_the_agent_is_put_where_the_run_was(logs, reviewer, server):
    suite = logs(tools=[FIND])
    assert "Pinned turn 2 as limit/again" in pin(reviewer, suite, "--turn", "2", "--check", "{not_called: refund}")
    status = Reply(calls=[("status", {"order": "007"})])
    again = [Reply(calls=[("find", {"order": "007"})]), Reply(calls=[("refund", {"amount": 500, "order": "007"})])]
    line = rerun(reviewer, suite, server, status, status, status, *again, "Done.")
    first = server.requests[0]
    assert first.messages == LOG[:6]
    assert first.body["tools"] == [FIND]
    results = [message["content"] for message in line["messages"][6:] if message["role"] == "tool"]
    assert results == ["waiting", "007", "007", LOG[3]["content"], ""]
    assert [each["verdict"] for each in line["suggestions"]] == ["broken"]


def test_a_call_with_no_recorded_result_is_named_and_is_no_pass(logs, reviewer, server):
    suite = logs()
    pin(reviewer, suite, "--turn", "2", "--check", "not_called: refund")
    line = rerun(reviewer, suite, server, Reply(calls=[("find", {"order": "8"})]), "I cannot find it.")
    assert "no recorded result for find" in line["messages"][-2]["content"]
    [checks] = line["suggestions"]
    assert (checks["verdict"], "call to find has no recorded result" in checks["why"]) == ("unsure", True)
    reviewer("gate", suite, "--by", "checks", "--rule", "limit", code=1)


def test_a_call_that_the_case_asks_for_needs_no_result(logs, reviewer, server):
    suite = logs()
    pin(reviewer, suite, "--turn", "2", "--check", "{called: status}")
    line = rerun(reviewer, suite, server, Reply(calls=[("status", {"order": "8"})]), "Hm.")
    assert line["suggestions"][0]["verdict"] == "kept"


def test_tools_that_the_log_does_not_list_are_worked_out(logs, reviewer, server):
    suite = logs()
    assert "worked out from this agent's calls" in pin(reviewer, suite, "--turn", "1", "--expect", "Looks it up.")
    rerun(reviewer, suite, server, "Hello.")
    tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in server.requests[0].body["tools"]}
    assert list(tools) == ["find", "refund", "status"]
    assert tools["refund"]["properties"] == {"order": {"type": "string"}, "amount": {"type": "number"}}
    _, case = Workspace(suite).cases["limit/again"]
    assert (case.written_by, case.expect_by) == ("imported", "person")


def test_a_fix_to_the_prompt_reaches_the_pinned_case(logs, reviewer, server):
    suite = logs()
    pin(reviewer, suite, "--expect", "Says goodbye.")
    (suite / "prompt.md").write_text("Never refund.")
    (suite / "suite.yaml").write_text("name: Shop\nprompt_file: prompt.md\n")
    rerun(reviewer, suite, server, "Bye.")
    assert server.requests[0].messages == [{"role": "system", "content": "Never refund."}, *LOG[1:14]]


def test_it_starts_at_the_turn_at_fault_and_says_what_is_missing(logs, reviewer):
    suite = logs()
    reviewer("mark", suite, next(iter(Workspace(suite).summaries)), "--rule", "limit", "--as", "broken", "--turn", "2")
    said = pin(reviewer, suite)
    assert "Pinned turn 2" in said
    assert "no check and no expectation" in said


def test_a_pinned_case_that_was_never_run_fails_the_gate(logs, reviewer):
    suite = logs()
    reviewer("mark", suite, next(iter(Workspace(suite).summaries)), "--rule", "limit", "--as", "kept")
    reviewer("gate", suite, "--rule", "limit")
    pin(reviewer, suite, "--expect", "Says goodbye.")
    reviewer("gate", suite, "--rule", "limit", code=1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--turn", "4"], "has 3 turns, so there is no turn 4"),
        (["--check", "{not_caled: refund}"], 'Did you mean "not_called"'),
        (["--check", "{path: reply"], "That is no check"),
        (["--check", "be nice"], "That is no check"),
        (["--check", "{path: reply}"], "Not pinned. This check tests nothing."),
    ],
)
def test_a_bad_pin_saves_nothing(logs, reviewer, flags, message):
    suite = logs()
    assert message in pin(reviewer, suite, *flags, code=2)
    assert (suite / "rules/limit.yaml").read_text() == RULE


def test_a_name_is_not_taken_twice(logs, reviewer):
    suite = logs()
    pin(reviewer, suite)
    assert "already has a case named 'again'" in pin(reviewer, suite, code=2)


def test_a_pinned_case_survives_an_export(logs, reviewer, server, tmp_path):
    suite = logs(tools=[FIND])
    pin(reviewer, suite, "--turn", "2", "--expect", "Refunds nothing.")
    assert rerun(reviewer, suite, server, "Fine.")["format"] == 2
    reviewer("export", suite, "--all", "-o", tmp_path / "all.jsonl")
    reviewer("import", tmp_path / "copy", tmp_path / "all.jsonl")
    assert Workspace(tmp_path / "copy").cases["limit/again"][1] == Workspace(suite).cases["limit/again"][1]


def test_a_run_of_the_suites_own_case_follows_the_suites_prompt(suite, workspace, reviewer, server):
    reviewer("run", suite, "--case", "1/hard", "--runs", "1", *server.flags)
    workspace.refresh()
    reviewer("pin", suite, next(iter(workspace.summaries)), "--id", "again", "--expect", "The same.")
    as_it_was = server.requests[-1].messages
    rewrite(suite / "suite.yaml", "instructions: ", "instructions: Smile. ")
    reviewer("run", suite, "--case", "1/again", "--runs", "1", *server.flags)
    prompt, *rest = server.requests[-1].messages
    assert (prompt["content"], rest) == (f"Smile. {as_it_was[0]['content']}", as_it_was[1:])


async def test_the_key_asks_what_a_good_answer_is(suite, workspace):
    add_run(workspace)
    async with opened(suite, size=SMALL) as user:
        await user.press("P", "enter")
        await user.sees("Say what the agent should do here")
        await user.type("Asks how many.")
        await user.press("enter")
        await user.sees("Pinned as case 1/pinned")
    assert Workspace(suite).cases["1/pinned"][1].expect == "Asks how many."
