"""No key or click decides on something that nobody could have read. Presses carry made-up times, so nothing races."""

import pytest
from textual.message import Message

from reviewer.tui.terminal.presses import now
from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.suites import add_run, rewrite

REPEAT_RATES = {  # the delay before the first repeat, and the gap between repeats
    "macOS": (0.5, 0.083),
    "macOS, fastest": (0.225, 0.03),
    "Windows": (0.25, 0.033),
    "Windows, slow": (1.0, 0.1),
    "X11": (0.66, 0.04),
}


@pytest.fixture
def runs(workspace):
    return [add_run(workspace, guests=guests) for guests in range(6)]


@pytest.fixture
def drafts(suite):
    for name in ("1-guests", "2-complaints"):
        rewrite(suite / f"rules/{name}.yaml", "kind:", "draft: true\nkind:")


def verdicts(suite):
    fresh = Workspace(suite)
    return sorted(filter(None, (fresh.standing(run).verdict for run in fresh.summaries.values())))


@pytest.mark.parametrize("keys", ["y y", "y n", "Y N", "y n y n y n y n", "y F enter", "y b enter"])
async def test_presses_60_ms_apart_give_one_verdict(suite, runs, keys):
    async with opened(suite, size=SMALL) as user:
        start = user.next_moment()
        for number, key in enumerate(keys.split()):
            await user.press_at(start + number * 0.06, key)
        await user.sees("Press it again")
    assert verdicts(suite) == ["kept"]


@pytest.mark.parametrize("system", REPEAT_RATES)
async def test_a_held_key_acts_once(suite, runs, system):
    async with opened(suite, size=SMALL) as user:
        await user.hold("y", 5, *REPEAT_RATES[system])
        await user.sees("held down")
        assert verdicts(suite) == ["kept"]
        await user.press("n", "n")
        await user.hold("u", 5, *REPEAT_RATES[system])
    assert verdicts(suite) == ["broken", "kept"]


async def test_a_fast_reviewer_loses_no_key(suite, runs):
    async with opened(suite, size=SMALL) as user:
        start = user.next_moment()
        for number, key in enumerate("yyynny"):
            await user.press_at(start + number * 0.35, key)
    assert verdicts(suite) == ["broken"] * 2 + ["kept"] * 4


async def test_a_run_must_be_on_screen_for_a_glance_unless_an_undo_went_back_to_it(suite, runs):
    async with opened(suite, size=SMALL) as user:
        transcript = user.app.screen.conversation.transcript
        await user.press("l")
        await user.press_at(transcript.drawn_at + 0.06, "y")
        assert verdicts(suite) == []
        await user.press("y", "u")
        await user.press_at(transcript.drawn_at + 0.06, "n")
    assert verdicts(suite) == ["broken"]


async def test_a_reply_that_has_only_just_joined_a_group_is_not_judged_with_it(suite, workspace):
    add_run(workspace), add_run(workspace)
    async with opened(suite) as user:
        transcript = user.app.screen.conversation.transcript
        transcript.drawn_at -= 60
        add_run(workspace, reply="Go away.")
        before = now()
        await user.sees("Go away.")
        await user.press_at(before + 0.06, "Y")
        assert verdicts(suite) == []
        await user.press("Y")
    assert verdicts(suite) == ["kept"] * 3


async def test_two_clicks_on_different_hints_give_one_verdict(suite, runs, monkeypatch):
    async with opened(suite, size=SMALL) as user:
        start = user.next_moment()
        monkeypatch.setattr(user, "next_moment", iter([start, start + 0.06]).__next__)
        await user.click("y kept")
        await user.click("n broken")
    assert verdicts(suite) == ["kept"]


async def test_doubled_and_held_keys_decide_one_draft(suite, drafts):
    async with opened(suite, size=SMALL) as user:
        await user.press("D")
        start = user.next_moment()
        await user.press_at(start, "y")
        await user.press_at(start + 0.06, "n")
        await user.press("u")
        await user.hold("y", 4, *REPEAT_RATES["macOS"])
    assert [rule.draft for rule in Workspace(suite).suite.rules] == [False, True]


async def test_keys_and_the_screen_are_timed_by_one_clock(suite, runs, monkeypatch):
    """On Windows, Textual stamps keys by a clock that starts at another time than `time.monotonic`."""
    stamp = Message.__post_init__

    def stamp_by_another_clock(message):
        stamp(message)
        message.time += 1000

    monkeypatch.setattr(Message, "__post_init__", stamp_by_another_clock)
    before = Message().time
    async with opened(suite, size=SMALL) as user:
        await user.press_at(before, "n")
        await user.press("l")
        before = Message().time
        user.app.screen.conversation.transcript.drawn_at -= 60
        user.session.jump(user.session.cursor)
        await user.press_at(before + 0.4, "s")
        await user.press("y")
    assert verdicts(suite) == ["kept"]
