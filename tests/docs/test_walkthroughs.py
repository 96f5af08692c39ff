import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.docs.walkthrough import ROOT, Reader
from tests.support.app import SMALL


@pytest.fixture
def reader(reviewer, monkeypatch, server):
    return Reader(reviewer, monkeypatch, server, SMALL)


def rows(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


async def test_test_my_agent(reader, reviewer, server):
    await reader.follow("test-my-agent.md")
    reviewer("export", "suite", "-o", "labelled.jsonl")
    judged = [(row["case"]["id"], row["verdict"]) for row in rows("labelled.jsonl")]
    assert set(judged) == {("hard", "broken"), *((case, "kept") for case in ("small", "just-over", "easy", "hard"))}
    assert judged.count(("easy", "kept")) == 2, "the verdict is carried to the fixed agent"
    assert json.loads(reviewer("status", "suite", "--json").stdout)["finds_waiting"] == 1
    assert len(server.requests) == 5 * 5 and "refund desk" in server.requests[0].messages[0]["content"]


async def test_label_my_logs(reader):
    await reader.follow("label-my-logs.md")
    assert {(row["run"], row["rule"]["id"], row["verdict"]) for row in rows("labelled.jsonl")} == {
        ("chat-1", "1", "broken"),
        ("chat-3", "limit", "broken"),
        ("chat-3", "general", "broken"),
        ("chat-3", "1", "kept"),
    }
    [pair] = rows("pairs.jsonl")
    assert pair["chosen"][0]["content"] == "I must ask a colleague first."
    assert pair["rejected"][0]["tool_calls"][0]["function"] == {"name": "refund", "arguments": {"amount": 180}}
    assert "false success" in Path("report.html").read_text("utf-8")


async def test_gate_my_ci(reader):
    await reader.follow("gate-my-ci.md")
    Path("bot.py").write_text(Path("bot.py").read_text().replace("LIMIT = 100", "LIMIT = 200"))
    steps = yaml.safe_load(Path(".github/workflows/rules.yml").read_text())["jobs"]["gate"]["steps"]
    commands = [step["run"] for step in steps if step.get("run", "").startswith("reviewer")]
    variables = os.environ | {"PYTHONPATH": str(ROOT), "GITHUB_STEP_SUMMARY": "summary.md"}
    codes = [subprocess.call(f"'{sys.executable}' -m {command}", shell=True, env=variables) for command in commands]
    assert codes == [0, 1]
    assert "limit/just-over" in Path("summary.md").read_text("utf-8") and "<failure" in Path("gate.xml").read_text()
    assert any(Path(steps[-1]["with"]["path"]).iterdir())
