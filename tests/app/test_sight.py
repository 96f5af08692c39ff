"""A verdict goes only to what was on screen when its key was pressed."""

import pytest

from reviewer.tui.screens.review.actions import judge_actions
from reviewer.tui.terminal.presses import now
from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.suites import add_run, rewrite


def judged(suite):
    fresh = Workspace(suite)
    return [run.id for run in fresh.summaries.values() if fresh.standing(run).verdict]


@pytest.mark.parametrize("keys", ["yyy", "YYY", "yln"])
async def test_keys_that_arrive_together_judge_only_the_run_that_was_seen(suite, workspace, keys):
    for guests in range(4):
        add_run(workspace, guests=guests)
    async with opened(suite) as user:
        seen = user.session.run.id
        await user.burst(*keys)
        await user.sees("ress it again")
        assert judged(suite) == [seen]
        await user.press("y")
    assert len(judged(suite)) == 2


async def test_a_key_just_after_the_cursor_moved_by_itself_is_not_a_verdict(suite, workspace, monkeypatch):
    monkeypatch.setattr(judge_actions, "REACTION_SECONDS", 3600)
    file = suite / "rules/1-guests.yaml"
    add_run(workspace, reply="To the first wording.")
    rewrite(file, "like a table", "like a seat")
    workspace.refresh()
    add_run(workspace, reply="To the second wording.")
    async with opened(suite) as user:
        rewrite(file, "like a seat", "like a table")
        await user.sees("To the first wording.")
        await user.burst("y")
        await user.sees("came before you could see this run")
    assert not judged(suite)


async def test_a_reply_that_joined_the_group_since_the_last_frame_is_shown_first(suite, workspace):
    add_run(workspace), add_run(workspace)
    async with opened(suite) as user:
        add_run(user.session.workspace, reply="Go away.")
        await user.press("Y")
        assert not judged(suite) and "Go away." in user.screen
        await user.press("Y")
    assert len(judged(suite)) == 3


async def test_a_reply_behind_a_dialog_has_not_been_on_screen(suite, workspace):
    add_run(workspace), add_run(workspace)
    async with opened(suite, size=(160, 60)) as user:
        transcript = user.app.screen.conversation.transcript
        await user.press("c")
        add_run(workspace, reply="Go away.")
        await user.sees("Go away.")  # dimmed, around the dialog
        assert transcript.unread()
        closed_at = now()
        await user.press("escape")
        assert not transcript.unread()
        transcript.drawn_at -= 60  # only the new reply has just come into sight
        await user.press_at(closed_at + 0.06, "Y")
        assert not judged(suite)
        await user.press("Y")
    assert len(judged(suite)) == 3


@pytest.mark.parametrize("size", [(40, 16), SMALL])
async def test_a_group_goes_through_in_the_end_however_small_the_window(suite, workspace, size):
    for word in ("one", "two"):
        add_run(workspace, "1/hard", reply=f"Reply {word}, at some length.")
    async with opened(suite, size=size) as user:
        for _ in range(20):
            if user.session.queue.left:
                await user.press("Y")
    assert len(judged(suite)) == 2


async def test_a_window_with_no_room_for_the_run_takes_no_verdict(suite, workspace):
    add_run(workspace)
    async with opened(suite, size=(80, 6)) as user:
        await user.press("y")
        await user.sees("too small")
    assert not judged(suite)
