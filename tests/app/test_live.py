import socket

import pytest

from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, WIDE, opened
from tests.support.server import Reply, error, turn
from tests.support.suites import add_run, rewrite


def twelve(request):
    return turn(request, {"guests": 12, "wishes": ["window seat"]}, reply="A table for twelve it is.")


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_the_profile_grows_as_tokens_arrive_and_shows_only_finished_values(suite, server, size):
    server.reply = twelve
    async with opened(suite, server, size) as user:
        for held_after, shown, not_yet in [
            ('"guests": 1', "arriving in turn 1", '"guests": 1'),
            ("window s", '~▸ "guests": 12, was null' if size == WIDE else '"guests": 12, was null', "window s"),
            ("A table for", '"window seat"', "twelve it is"),
        ]:
            server.hold(held_after)
            await user.press("r")
            await user.until(server.held.is_set)
            await user.sees(shown, "profile")
            assert not_yet not in user.screen
            await user.press("y")
            await user.sees("still arriving")
            await user.press("escape")
            await user.until(lambda: not user.session.batches)
        assert not Workspace(suite).summaries


async def test_many_runs_stream_at_once_while_keys_work(suite, server):
    server.reply = twelve
    server.hold("A table for")
    async with opened(suite, server) as user:
        await user.press("R")
        await user.until(lambda: len(user.session.live) == 8)
        await user.sees("A table for▌", "transcript")
        await user.press("right", "r")
        await user.sees("running already")
        assert "Live · run 2 of 3" in user.screen
        server.release()
        await user.sees("9 of 9 runs done · 1,200 tokens in")
        await user.press("n")
        await user.sees("1 of 9 runs reviewed")


async def test_r_adds_one_more_run_once_a_case_has_all_of_its_own(suite, server):
    async with opened(suite, server) as user:
        await user.press("r")
        await user.sees_batch_end("3 of 3 runs done")
        await user.press("r")
        await user.sees("0 of 4 runs reviewed")


async def test_a_large_batch_states_its_calls_first(suite, server):
    rewrite(suite / "suite.yaml", "runs: 3", "runs: 10")
    async with opened(suite, server) as user:
        await user.press("R")
        await user.sees("30 runs by fake: at least 40 calls")
        assert not server.requests
        await user.press("enter")
        await user.sees("30 of 30 runs done")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [(lambda _: error(401, "Incorrect API key"), "key"), (lambda _: Reply('{"profile": {', finish=None), "ended")],
)
async def test_no_whole_answer_is_a_failed_run_with_its_reason(suite, server, reply, reason):
    server.reply = reply
    async with opened(suite, server) as user:
        await user.press("r")
        await user.sees("Failed: nothing to judge", "transcript")
        assert reason in user.pane("transcript") and "0 of 0 runs reviewed" in user.screen


async def test_with_no_endpoint_r_sets_one_up_and_it_is_remembered(suite, server):
    server.models = ["large", "small"]
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        async with opened(suite, size=SMALL) as user:
            await user.press("r")
            await user.sees("OPENAI_BASE_URL")
            await user.type(f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
            await user.press("enter")
            await user.sees("Cannot reach")
            await user.press("ctrl+u")
            await user.type(server.url)
            await user.press("enter")
            await user.sees("Choose a model")
            await user.press("down", "enter")
            await user.sees("3 of 3 runs done")
    async with opened(suite) as user:
        await user.press("r")
        await user.sees("1 of 1 run done")
        await user.press("m")
        await user.sees(f"small: small at {server.url}")
        await user.press("enter")
        await user.sees("r now runs small")
    assert {request.body["model"] for request in server.requests} == {"small"}


async def test_a_replay_is_labelled_and_stores_nothing(suite, workspace):
    add_run(workspace, guests=4, reply="Four it is.")
    async with opened(suite, size=SMALL) as user:
        await user.press("p")
        assert "REPLAY, not live" in user.screen and "Four it is." not in user.screen
        await user.sees("The replay has ended")
        assert "Four it is." in user.screen and "REPLAY" not in user.screen
    assert len(Workspace(suite).summaries) == 1


async def test_talk_goes_on_from_a_turn_and_is_saved_as_a_case(suite, workspace, server):
    add_run(workspace, "1/hard", guests=[3, 12])
    server.reply = lambda _: "not a turn"
    async with opened(suite, server, SMALL) as user:
        await user.press("t")
        await user.type("Make it twelve.")
        await user.press("enter")
        await user.sees("No valid turn")
        server.reply = twelve
        await user.press("enter")  # what was typed has come back
        await user.sees('"guests": 12, was 3', "profile")
        await user.until(lambda: user.app.screen._answering is None)
        await user.press("ctrl+s")
        await user.type("Twelve replaces three.")
        await user.press("enter")
        await user.sees("Saved as case 1/talk")
    _, case = Workspace(suite).cases["1/talk"]
    assert (case.turns, case.expect, case.written_by) == (["Make it twelve."], "Twelve replaces three.", "person")
    assert [message["role"] for message in case.context] == ["user", "assistant"]
    assert [message["content"] for message in server.requests[-1].messages[1::2]] == [
        "We came three years ago.",
        "Make it twelve.",
    ]


async def test_a_case_that_waits_for_its_turn_says_so(suite, server):
    rewrite(suite / "suite.yaml", "runs: 3", "runs: 4")
    server.hold("Tell me")
    async with opened(suite, server) as user:
        await user.press("R")
        await user.sees("Tell me▌")
        await user.press("J", "j")
        await user.sees("About to run", "transcript")


async def test_a_run_that_the_server_has_not_begun_says_so(suite, server):
    server.reply = lambda _: Reply(events=[server.wait])
    async with opened(suite, server) as user:
        await user.press("r")
        await user.sees("Waiting for the agent", "transcript")
