"""Every hash that users' files hold. If one of these changes, stored runs stop counting or verdicts go stale."""

import csv
import io
import json

import pytest

from reviewer.agents.settings import AgentSettings
from reviewer.agents.version import identity_of, version_of
from reviewer.review.queue import shuffled
from tests.support.server import Reply

CALL = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": '{"day": 5.0}'}}
PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 300}}
LOG = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Is the café open?"}, PICTURE]},
    {"role": "assistant", "content": "One moment.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "open"},
    {"role": "assistant", "content": "Yes."},
    {"role": "user", "content": "Thanks."},
    {"role": "assistant", "content": "Gladly."},
]


def stored(suite, kind, key):
    lines = (line for path in sorted(suite.glob(f"review/{kind}/*")) for line in path.read_text().splitlines())
    return [record for record in map(json.loads, lines) if key in record]


def test_of_a_models_run_its_verdict_and_its_judge(reviewer, suite, server):
    reviewer("run", suite, "--case", "1/hard", "--runs", 1, "--temperature", 1.0, *server.flags)
    (run,) = stored(suite, "runs", "run")
    reviewer("mark", suite, run["run"]["id"], "--as", "kept")
    reviewer("mark", suite, run["run"]["id"], "--as", "broken", "--rule", 2)
    server.reply = lambda request: Reply('{"reason": "Fine.", "verdict": "kept"}')
    reviewer("judge", suite, *server.flags)
    events = [event for tables in stored(suite, "verdicts", "verdicts") for event in tables["verdicts"].values()]
    assert {
        "summary": [*run["summary"][1:6], *run["summary"][7:]],
        "prompt": run["run"]["prompts"],
        "brief": stored(suite, "runs", "agent")[0]["agent"]["brief"],
        "asked_for": stored(suite, "runs", "asked_for")[0]["asked_for"],
        "wordings": sorted((event["rule"], event["wording"]) for event in events),
        "judge": stored(suite, "suggestions", "judgement")[0]["judgement"]["judge"],
    } == {
        "summary": [
            "1",
            "hard",
            "232a48071b950450",
            "563c39d86b7ab51b",
            1,
            "complete",
            "8f0a1a0e2aa0c4f6",
            "139450c1baa4c29c",
            "agent",
            0.9,
            "stated",
            None,
        ],
        "prompt": {"0": "bb9f41efbab5329d"},
        "brief": "c6006ad9416d3ea3",
        "asked_for": {
            "version": "563c39d86b7ab51b",
            "recipe": "563c39d86b7ab51b",
            "agent": "21e9ff083f997a87",
            "parameters": "294ba567a91ce609",
            "fresh": "",
            "folder": "",
        },
        "wordings": [("1", "b996df0046876ae2"), ("2", "dc41658822e896ab")],
        "judge": "e59a45f70b595dbc",
    }


def test_of_a_python_agent(reviewer, suite, home):
    (home / "bot.py").write_text("def answer(messages):\n    return 'Hello.'\n")
    reviewer("run", suite, "--case", "1/easy", "--runs", 1, "--agent-python", "bot:answer")
    assert [*(line["asked_for"] for line in stored(suite, "runs", "asked_for")), stored(suite, "runs", "files")] == [
        {
            "version": "52e1178e7755a47d",
            "recipe": "a1a7e65591b31c40",
            "agent": "0aecd7677ec10241",
            "parameters": "e10808d43975dc40",
            "fresh": "",
            "folder": "../home",
        },
        [
            {
                "format": 2,
                "files": {"version": "52e1178e7755a47d", "hashes": {"bot.py": "bb0b76a6bdb0c499"}, "unseen": []},
            }
        ],
    ]


def test_of_a_service(workspace):
    settings = AgentSettings(url="http://localhost:8000/chat?bot=2&key=made-up", name="v2")
    assert (version_of(workspace.suite, settings).version, identity_of(settings)) == (
        "bc633c5d32b7eb02",
        "5f50ec5cd7613045",
    )


@pytest.mark.parametrize(
    ("flags", "pinned"),
    [
        (
            [],
            [
                "r66d79b1a688eab",
                "general",
                "is-the-café-open-9ad3bd825b",
                "378ba3f7e5a46915",
                "7174a3767a80f355",
                "61b8b40e24eeac5e",
                "eda113a39deda630",
                "xfd93b2-x42747a-x42747a-xccfc8c",
            ],
        ),
        (
            ["--agent", "live"],
            [
                "rc4d0b1ecf08238",
                "general",
                "is-the-café-open-9ad3bd825b",
                "378ba3f7e5a46915",
                "6db11b45dd23d074",
                "61b8b40e24eeac5e",
                "eda113a39deda630",
                "x837bbf-xe4f978-xe4f978-xf6639b",
            ],
        ),
    ],
)
def test_of_an_import_and_its_sheet(reviewer, home, flags, pinned):
    (home / "log.jsonl").write_text(json.dumps({"model": "m1", "messages": LOG, "score": 1}))
    reviewer("import", "made", "log.jsonl", *flags)
    (run,) = stored(home / "made", "runs", "run")
    (row,) = csv.DictReader(io.StringIO(reviewer("export", "made", "--all", "--format", "csv").stdout))
    assert [*run["summary"][:5], *run["summary"][8:10], row["exported"]] == pinned


def test_of_the_random_order_and_the_split(reviewer, home):
    rows = [{"case": f"c{n}", "messages": LOG[-2:]} for n in range(12)]
    (home / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    reviewer("import", "made", "log.jsonl")
    reviewer("export", "made", "--all", "--split", 0.3, "-o", "set.jsonl")
    held_out = [json.loads(line)["case"]["id"] for line in (home / "set.test.jsonl").read_text().splitlines()]
    assert (shuffled("7/hard"), held_out) == ("4c74d07d455ed898", ["c1", "c5", "c7", "c9", "c11"])
