"""Agents of the real frameworks, under an interpreter of their own that has no reviewer."""

import asyncio
import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from reviewer.agents.settings import AgentSettings
from reviewer.model.transcript import entries
from reviewer.running.talk import Talk
from reviewer.workspace.workspace import Workspace
from tests.frameworks.strict_model import history, scripted

HERE = Path(__file__).parent
PYTHON = os.environ.get("FRAMEWORKS_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="tests/run installs the frameworks, and sets FRAMEWORKS_PYTHON")

LOOPBACK_ONLY = """
import os, sys

def refuse(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", b"127.0.0.1"):
        os.makedirs(os.path.join(os.path.dirname(__file__), "reached out"), exist_ok=True)
        raise OSError("only loopback")

sys.addaudithook(refuse)
"""
SELL, HAND_OVER = "use sell {}", "use transfer_to_refunds {}"
CALL = {"id": "c1", "type": "function", "function": {"name": "sell", "arguments": "{}"}}
EARLIER = [
    {"role": "user", "content": "One, please."},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "sold"},
    {"role": "assistant", "content": "Done."},
]


@pytest.fixture(autouse=True)
def model(server, home, tmp_path, monkeypatch):
    guard = tmp_path / "guard"
    guard.mkdir()
    (guard / "sitecustomize.py").write_text(LOOPBACK_ONLY)
    for name in [name for name in os.environ if re.match("LANG(SMITH|CHAIN)_|LOGFIRE_|OTEL_|.*_PROXY", name.upper())]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHONPATH", str(guard))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    shutil.copytree(HERE / "bots", home, dirs_exist_ok=True)
    server.reply = scripted(server)
    yield
    assert not (guard / "reached out").exists()


def write_suite(cases, **settings):
    rule = {"id": 1, "kind": "must-do", "text": "Help.", "cases": [{"id": id, **case} for id, case in cases.items()]}
    Path("suite/rules").mkdir(parents=True)
    Path("suite/suite.yaml").write_text(yaml.safe_dump({"name": "Shop", "runs": 1, **settings}))
    Path("suite/rules/1.yaml").write_text(yaml.safe_dump(rule))


@pytest.fixture
def run(reviewer):
    """Returns what it printed, and the runs of each case."""

    def invoke(spec, *flags, code=0):
        told = reviewer("run", "suite", "--agent-python", spec, "--python", PYTHON, *flags, code=code).stderr
        workspace, runs = Workspace.open(Path("suite").absolute()), {}
        for summary in workspace.summaries.values():
            runs.setdefault(summary.case, []).append(workspace.run(summary.id))
        return told, runs

    return invoke


def shown(run):
    return [f"{each.tool or each.speaker}: {each.text}" for each in entries(run.messages, run.turns)]


def sent_for(server, last):
    """What the model was given along with these words of the human."""
    return next(told for told in map(history, server.requests) if told[-1] == f"user: {last}")


@pytest.mark.parametrize("framework", ["OpenAI Agents SDK", "LangGraph", "Pydantic AI"])
def test_the_example_in_the_docs(framework, run, reviewer, server):
    docs = (HERE.parents[1] / "docs/own-agents.md").read_text()
    example = re.search(f"### {framework}\n\n```python\n(.*?)```", docs, re.DOTALL)[1]
    assert len(example.splitlines()) <= 10
    Path("bot.py").write_text(example)
    ask = 'use find_order {"id":"7"}'
    check = {"called": "find_order", "with": {"id": "7"}, "turn": 1}
    case = {"state": {"orders": {"7": "late"}}, "turns": [ask, "Thanks."], "checks": [check]}
    write_suite({"late": case}, replies="text")
    told, runs = run("bot:agent", "--runs", 3)

    assert "Note" not in told
    for each in runs["late"]:
        prompt = [] if framework == "LangGraph" else ["system: You track orders."]
        assert [line.replace('": "', '":"') for line in shown(each)] == [
            *(*prompt, f"human: {ask}", "agent: One moment.", 'find_order: {"id":"7"}', "find_order: late"),
            *("agent: It is late.", "human: Thanks.", "agent: Noted."),
        ]
        assert (each.usage.input_tokens, each.usage.output_tokens) == (300, 60)
    assert sent_for(server, "Thanks.") == [
        *("system: You track orders.", f"user: {ask}", "assistant: One moment.", "call: find_order", "result: late"),
        *("assistant: It is late.", "user: Thanks."),
    ]
    assert "cannot see changes to the servers that it calls." in reviewer("gate", "suite", "--by", "checks").stdout


CASES = {
    "sells": {"state": {"stock": 5}, "turns": [SELL, SELL]},
    "resumes": {"context": EARLIER, "turns": ["And now?"]},
    "pays": {"turns": ["use pay {}", "yes"]},
}
HANDS_OVER = {"hands-over": {"turns": [HAND_OVER, "Are you there?"]}}


def assert_what_all_share(runs, server):
    for each in runs["sells"]:
        assert [line for line in shown(each) if 'sell: {"' in line] == ['sell: {"left": 4}', 'sell: {"left": 3}']
    assert sent_for(server, "And now?") == [
        *("system: You sell.", "user: One, please.", "call: sell", "result: sold", "assistant: Done.", "user: And now?")
    ]
    assert [line for line in shown(runs["resumes"][0]) if line.startswith("agent")] == ["agent: Done.", "agent: Noted."]


def assert_handed_over(runs, server):
    assert [[call.name for call in turn.tool_calls] for turn in runs["hands-over"][0].turns] == [
        ["transfer_to_refunds"],
        [],
    ]
    sent = sent_for(server, "Are you there?")
    assert (sent[0], len(sent)) == ("system: You handle refunds.", 7)


def test_the_openai_agents_sdk(run, server):
    tool = "transfer_to_refunds"
    handed = [EARLIER[0], EARLIER[1] | {"tool_calls": [CALL | {"function": {"name": tool, "arguments": "{}"}}]}]
    more = {
        "was-handed-over": {"context": [*handed, *EARLIER[2:]], "turns": ["Still there?"]},
        "ends-on-a-tool": {"turns": ["use goodbye {}"]},
        "misfit": {"state": {"stock": "many"}, "turns": ["Hello"]},
    }
    write_suite(CASES | HANDS_OVER | more, system_prompt="none", tools=[{"name": tool}], handover_tool=tool)
    _, runs = run("sdk_bot:agent", "--runs", 2, code=3)
    assert_what_all_share(runs, server)
    assert_handed_over(runs, server)
    assert runs["hands-over"][0].turns[0].route == "person"
    assert sent_for(server, "Still there?")[0] == "system: You handle refunds."
    assert runs["ends-on-a-tool"][0].turns[0].reply == "Goodbye."
    assert "does not fit Shop. state.stock:" in runs["misfit"][0].error
    assert "call to pay to be approved" in runs["pays"][0].error
    assert shown(runs["pays"][0])[-2:] == ["agent: One moment.", "pay: {}"]


def test_pydantic_ai(run, server):
    write_suite(CASES | {"receipt": {"turns": ['use final_result {"total": 3}', "Thanks."]}}, system_prompt="none")
    _, runs = run("pydantic_bot:agent", "--runs", 2, code=3)
    assert_what_all_share(runs, server)
    assert [turn.reply for turn in runs["receipt"][0].turns] == ['{"total": 3}', "Noted."]
    assert "call to pay to be approved" in runs["pays"][0].error


@pytest.mark.parametrize("name", ["agent", "forgetful"])
def test_a_graph_with_a_checkpointer_and_without(run, server, name):
    write_suite(CASES | HANDS_OVER | {"goes-to": {"turns": ["It is broken."]}}, system_prompt="none")
    _, runs = run(f"graph_bot:{name}", "--runs", 2, code=0 if name == "agent" else 3)
    assert_what_all_share(runs, server)
    assert_handed_over(runs, server)
    said, call, _, reply = shown(runs["goes-to"][0])[1:]
    assert (said, call, reply) == ("agent: I will pass you on.", "transfer_to_refunds: {}", "agent: Noted.")
    if name == "agent":
        assert [turn.reply for turn in runs["pays"][0].turns] == ["Shall I pay?", "It is answered yes."]
    else:
        assert "Compile it with a checkpointer" in runs["pays"][0].error


def test_a_graph_that_keeps_only_its_reply_is_still_told_the_rest(run):
    chat = {"state": {"stock": 9}, "turns": ["One", "Two", "Three"], "tool_results": {"sell": 1}}
    write_suite({"chat": chat}, instructions="Be brief.", replies="text", tools=[{"name": "sell"}])
    told, runs = run("graph_bot:no_reducer")
    assert [turn.reply for turn in runs["chat"][0].turns] == [f"I have {number} of 9." for number in (2, 4, 6)]
    assert 'put "system_prompt: none" in suite.yaml' in told
    assert "`tool_results` are not used" in told


@pytest.mark.parametrize("bot", ["sdk_bot", "graph_bot", "pydantic_bot"])
async def test_a_talk_streams_with_the_suites_prompt_and_goes_on_after_a_stop(server, bot):
    write_suite({"sells": CASES["sells"]}, instructions="Be brief.", replies="text")
    workspace = Workspace.open(Path("suite").absolute())
    rule = workspace.suite.rules[0]
    talk = Talk(workspace, AgentSettings(python=f"{bot}:agent", interpreter=PYTHON), rule, rule.cases[0], None, 0)
    try:
        await talk.say(SELL)
        saying = asyncio.create_task(talk.say("Please wait."))
        async with asyncio.timeout(30):
            while not (talk.live.arriving and talk.live.arriving.content == ["Not"]):
                await asyncio.sleep(0.01)
        saying.cancel()
        await asyncio.wait([saying])
        await talk.say("Thanks.")
    finally:
        await talk.close()
    assert [turn.reply[:5] for turn in talk.live.turns] == ["It is", "Noted"]
    sent = "\n".join(sent_for(server, "Thanks."))
    assert [sent.count(words) for words in ("You sell.", "Be brief.", "call: sell", "Please wait")] == [1, 1, 1, 0]
