"""What a script can rely on across the commands."""

import json
from xml.etree import ElementTree

import pytest

from reviewer.agents import user_config
from reviewer.running import pace
from tests.support.server import Reply
from tests.support.suites import add_run, rewrite


def test_a_dash_is_standard_output_and_holds_only_the_data(reviewer, suite, home):
    assert reviewer("report", suite, "-o", "-").stdout.lower().startswith("<!doctype html>")
    gate = reviewer("gate", suite, "--junit", "-", "--markdown", "gate.md", code=1)
    assert ElementTree.fromstring(gate.stdout).get("failures") == "3" and "Gate failed" in gate.stderr
    assert reviewer("gate", suite, "--markdown", "-", code=1).stdout == (home / "gate.md").read_text()
    assert [path.name for path in home.iterdir()] == ["gate.md"]


def test_a_tilde_that_no_shell_expanded_is_the_home_folder(reviewer, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (home / "t.jsonl").write_text('{"id": "t-1", "messages": [{"role": "assistant", "content": "Hello."}]}')
    reviewer("init", "~/new")
    reviewer("import", "~/new", "~/t.jsonl", "--data=~/data")
    reviewer("mark", "~/new", "t-1", "--as", "kept", "--data=~/data")
    reviewer("export", "~/new", "--output=~/out.jsonl", "--data=~/data")
    assert json.loads((home / "out.jsonl").read_text())["verdict"] == "kept"
    assert not (tmp_path / "~").exists()


def test_a_mistyped_folder_is_pointed_out(reviewer, suite, monkeypatch):
    assert "typo does not exist" in reviewer("status", suite, "--data", "typo").stderr
    monkeypatch.chdir(suite)
    assert "no such folder" in reviewer("mark", "typo", "r123456", "--as", "kept", code=2).stderr


@pytest.mark.parametrize(("name", "noted"), [("tests.yaml", True), ("tests.jsonl", False), ("tests.out", False)])
def test_an_ending_that_would_mislead_a_reader_is_pointed_out(reviewer, suite, name, noted):
    assert ("content is .jsonl" in reviewer("export", suite, "--format", "promptfoo", "-o", name).stderr) == noted


def test_status_says_whose_runs_failed_and_why(reviewer, suite, workspace, server):
    add_run(workspace)
    server.reply = lambda request: Reply("{", finish=None)
    reviewer("run", suite, "--case", "1/easy", *server.flags, code=3)
    assert "3 runs by fake failed: The stream ended before the answer did." in reviewer("status", suite).stdout


def test_drafts_are_named_as_the_reason_that_nothing_runs(reviewer, suite, server):
    rewrite(suite / "rules/2-complaints.yaml", "route: person", "route: person\n    draft: true")
    told = reviewer("run", suite, "--rule", "2", *server.flags).stderr
    assert "no accepted cases" in told and "1 draft that nobody has accepted" in told
    assert "1 draft that nobody has accepted" in reviewer("status", suite).stdout


def test_naming_the_turn_at_fault_makes_a_pair(reviewer, suite, workspace):
    kept, broken = (add_run(workspace, "1/hard", guests=guests) for guests in ([None, 12], [3, 4]))
    reviewer("mark", suite, kept.id, "--as", "kept")
    reviewer("mark", suite, broken.id, "--as", "broken")
    unnamed = reviewer("export", suite, "--format", "dpo")
    assert not unnamed.stdout and "mark --turn N" in unnamed.stderr
    assert "has 2 turns" in reviewer("mark", suite, broken.id, "--as", "broken", "--turn", 3, code=2).stderr
    assert "--as broken" in reviewer("mark", suite, kept.id, "--as", "kept", "--turn", 1, code=2).stderr
    reviewer("mark", suite, broken.id, "--as", "broken", "--turn", 1)
    pair = json.loads(reviewer("export", suite, "--format", "dpo").stdout)
    assert [json.loads(pair[side][0]["content"])["profile"]["guests"] for side in ("chosen", "rejected")] == [None, 3]


def test_compare_takes_a_rule(reviewer, suite, workspace):
    for agent in ("first", "second"):
        for address in workspace.cases:
            add_run(workspace, address, agent=agent)
    found = json.loads(reviewer("compare", suite, "first", "second", "--rule", "2", "--json").stdout)
    assert [case["case"] for case in found["cases"]] == ["2/angry"]


def test_drafts_take_a_named_agent_and_a_data_folder(reviewer, suite, server, home):
    user_config.folder().mkdir(parents=True)
    (user_config.folder() / "agents.yaml").write_text(f"agents: {{big: {{base_url: '{server.url}', model: large}}}}")
    (home / "policy.md").write_text("Never promise a table by the window.")
    (suite / "review").symlink_to(home)
    reviewer("draft", "rules", suite, "policy.md", "--agent", "big", "--data", "data")
    assert [request.body["model"] for request in server.requests] == ["large"]
    assert "There are: big." in reviewer("draft", "cases", suite, "--agent", "bgi", "--data", "data", code=2).stderr


def test_help_is_a_word_too(reviewer):
    assert reviewer("help").stdout == reviewer("--help").stdout
    assert reviewer("help", "gate").stdout == reviewer("gate", "--help").stdout


def test_time_left_is_told_only_while_there_is_some(monkeypatch):
    def at(now):
        monkeypatch.setattr(pace, "monotonic", lambda: now)
        return str(steps)

    steps = pace.Pace(4)
    at(100)
    steps.start()
    assert at(102) == "2 s"
    steps.advance()
    assert [at(102.5), at(107.96), at(300)] == ["2.5 s · about 5 s left", "8 s", "3 min"]


def test_an_agent_that_cannot_start_gets_its_error_and_no_advice_to_go_on(reviewer, suite, home):
    (home / "bot_without_it.py").write_text("def answer(messages): ...\n")
    plan, error = reviewer("run", suite, "--agent-python", "bot_without_it:nope", code=2).stderr.splitlines()[-2:]
    assert "in at least" in plan and "nope" in error
