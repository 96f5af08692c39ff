import asyncio
import shutil
import signal
import socket
import subprocess
import sys
from itertools import count

import pytest

from reviewer.agents.settings import AgentSettings
from reviewer.agents.system_prompt import system_prompt
from reviewer.agents.version import version_of
from reviewer.basics.errors import NotSaved, UserError
from reviewer.model.suite import Suite
from reviewer.running.batch import Batch
from reviewer.running.talk import Talk
from reviewer.workspace.workspace import Workspace
from tests.support.server import Reply, default_reply, error, turn
from tests.support.suites import rewrite


def settings(server):
    return AgentSettings(base_url=server.url, model="fake")


def batch_of(suite, server, **more):
    workspace = Workspace.open(suite)
    return Batch(workspace, settings(server), list(workspace.cases), **more)


def test_tops_up_and_resumes(reviewer, suite, server, stored):
    result = reviewer("run", suite, "--runs", 1, *server.flags)
    assert (result.stdout, "400 tokens in, 80 out" in result.stderr) == ("", True)
    reviewer("run", suite, *server.flags)
    assert "Nothing to run" in reviewer("run", suite, *server.flags).stderr
    assert len(server.requests) == 12
    reviewer("run", suite, "--rule", 2, "--runs", 2, "--more", *server.flags)
    assert sorted(run.repeat for run in stored() if run.rule == "2") == [1, 2, 3, 4, 5]


def test_the_agent_sees_the_prompt_and_the_conversation_alone(run_one, suite, server):
    run = run_one(case="1/hard")
    assert run.messages[0] == {"role": "system", "content": system_prompt(Workspace.open(suite).suite)}
    assert server.requests[1].messages == run.messages[:4]
    assert [each.message for each in run.turns] == [2, 4]
    assert "Twelve guests" not in str(server.requests)


def test_only_an_edit_that_the_agent_sees_runs_a_case_again(reviewer, suite, server):
    reviewer("run", suite, "--runs", 1, *server.flags)
    rewrite(suite / "rules/2-complaints.yaml", "It goes to a person.", "A person takes over.")
    assert batch_of(suite, server, runs=1).total == 0
    rewrite(suite / "rules/2-complaints.yaml", "soup", "stew")
    assert batch_of(suite, server, runs=1).total == 1
    rewrite(suite / "rules/2-complaints.yaml", "Hand complaints", "Hand all complaints")
    assert (batch_of(suite, server, runs=1).total, batch_of(suite, server, runs=1).calls) == (3, 4)


def test_the_version_recipe_stays():
    given = AgentSettings(model="m", parameters={"temperature": 1.0})
    assert version_of(Suite(name="Any", instructions="Be brief."), given).version == "49a8a1026a7f0689"


def test_a_retry_takes_the_number_of_the_failed_run(reviewer, suite, server, stored):
    calls = count(1)
    server.reply = lambda request: Reply("{", finish=None) if next(calls) == 2 else turn(request)
    command = ["run", suite, "--case", "1/easy", "--concurrency", 1, *server.flags]
    assert "1/easy run 2 failed" in reviewer(*command, code=3).stderr
    reviewer(*command)
    assert [(run.repeat, run.status) for run in stored()][1:] == [(2, "failed"), (3, "complete"), (2, "complete")]


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (error(401, "Incorrect API key"), "--api-key-env"),
        (error(400, "API key not valid. Please pass a valid API key."), "--api-key-env"),
        (error(404, "The model `fake` does not exist", code="model_not_found"), "Check --model"),
        (Reply(status=404, json={"error": 'model "fake" not found, try pulling it first'}), "Check --model"),
        (Reply(status=404, events=[b"404 page not found"]), "ends in /v1"),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), "Add credit"),
        (error(429, "Slow down", {"Retry-After": "86400"}), "Run again later"),
    ],
)
def test_a_fatal_error_stops_the_batch_with_one_message(reviewer, suite, server, stored, monkeypatch, reply, advice):
    monkeypatch.setattr("reviewer.agents.models.chat_model.HEAD_START_SECONDS", 60)
    server.reply = lambda request: reply
    assert reviewer("run", suite, *server.flags, code=3).stderr.count(advice) == 1
    [run] = stored()
    assert (run.status, advice in run.error, len(server.requests)) == ("failed", True, 1)


def test_a_server_that_is_down(reviewer, suite, stored):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        assert "Start the server" in reviewer("run", suite, "--base-url", url, "--model", "m", code=3).stderr
    assert [run.status for run in stored()] == ["failed"]


def test_a_server_that_fails_every_call(reviewer, suite, server, stored):
    server.reply = lambda request: error(400, "No")
    assert "fails every call" in reviewer("run", suite, "--runs", 50, "--concurrency", 1, *server.flags, code=3).stderr
    assert len(stored()) == 16


@pytest.mark.parametrize(
    ("trouble", "times"),
    [
        (error(429, "Rate limit reached", {"retry-after-ms": "1"}), 12),
        (Reply(events=[{"error": {"code": 429, "message": "Provider is busy"}}]), 6),
        (error(503, "Loading model"), 3),
        (Reply(events=[], drop=True), 3),
    ],
)
def test_passing_trouble_loses_nothing(reviewer, suite, server, stored, trouble, times):
    calls = count()
    server.reply = lambda request: trouble if next(calls) < times else turn(request)
    reviewer("run", suite, "--runs", 1, *server.flags)
    assert [run.status for run in stored()] == ["complete"] * 3


async def test_a_rate_limit_holds_back_every_run_and_says_so(suite, server):
    server.reply = lambda request: error(429, "Slow down", {"Retry-After": "100"})
    batch = batch_of(suite, server)
    task = asyncio.create_task(batch.run())
    while "Rate limited" not in batch.progress():
        await asyncio.sleep(0.01)
    task.cancel()
    await asyncio.wait([task])
    assert (batch.done, batch.live, batch.stopped) == (0, [], None)


async def test_live_runs_fill_as_tokens_arrive_and_cancelling_keeps_the_finished(suite, server, stored):
    server.reply = lambda request: turn(request, reply="Sorry to hear" if "soup" in request.said else "Noted")
    server.hold(after="Sorry")
    batch, finished = batch_of(suite, server, runs=1), []
    task = asyncio.create_task(batch.run(lambda live, run: finished.append(run.case)))
    while not (
        batch.done == 2 and batch.live[0].arriving and "".join(batch.live[0].arriving.content).endswith("Sorry")
    ):
        await asyncio.sleep(0.01)
    assert batch.progress().startswith("2 of 3 runs")
    task.cancel()
    await asyncio.wait([task])
    assert (task.cancelled(), batch.live) == (True, [])
    assert sorted(finished) == sorted(run.case for run in stored()) == ["easy", "hard"]


def test_ctrl_c_keeps_every_finished_run(suite, server, stored):
    server.reply = lambda request: Reply(events=[server.wait]) if "soup" in request.said else turn(request)
    command = [sys.executable, "-m", "reviewer", "run", suite, "--concurrency", "1", *server.flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert server.held.wait(60)
        process.send_signal(signal.SIGINT)
        told = process.stderr.read()
    assert (process.returncode, len(stored())) == (130, 6)
    assert "6 of 9 runs done" in told
    assert "Traceback" not in told


async def test_a_run_that_cannot_be_saved_stops_the_batch(suite, server):
    batch = batch_of(suite, server, concurrency=1)

    def spoil_the_store(request):
        shutil.rmtree(suite / "review")
        (suite / "review").write_text("not a folder")
        return turn(request)

    server.reply = spoil_the_store
    with pytest.raises(NotSaved):
        await batch.run()
    assert (batch.done, len(server.requests)) == (0, 1)


def test_planning_imports_no_client():
    names = ("running.talk", "running.endpoints", "agents.models.ask", "cli.commands.run_command")
    modules = ", ".join(f"reviewer.{name}" for name in names)
    subprocess.run([sys.executable, "-c", f"import sys, {modules}; assert 'openai' not in sys.modules"], check=True)


async def test_talk_goes_on_from_a_turn_under_the_current_prompt(suite, server, stored):
    await batch_of(suite, server, runs=1).run()
    run = next(run for run in stored() if run.case == "hard")
    rewrite(suite / "suite.yaml", "restaurant", "café")
    workspace = Workspace.open(suite)
    talk = Talk(workspace, settings(server), *workspace.cases["1/hard"], run, after_turn=1)
    before = list(talk.live.messages)

    for bad, reason in (("No.", "No valid turn"), (Reply("{", finish=None), "ended before")):
        server.reply = lambda request, bad=bad: bad
        with pytest.raises(UserError, match=reason):
            await talk.say("Hello?")
        assert (talk.live.messages, len(talk.live.turns), talk.live.arriving) == (before, 1, None)

    server.reply = default_reply
    await talk.say("We are four.")
    sent = server.requests[-1].messages
    assert "café" in sent[0]["content"]
    assert sent[1:] == [*run.messages[1:3], {"role": "user", "content": "We are four."}]
    assert [each.message for each in talk.live.turns] == [2, 4]
    case = talk.as_case("four", "Four guests.", "agent")
    assert (case.context, case.turns, case.written_by) == (run.messages[1:3], ["We are four."], "person")
    assert len(stored()) == 3
