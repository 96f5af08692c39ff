"""Notes, faults, corrections and pins go to the run and the turn that the reviewer was looking at."""

import json

import pytest

from reviewer.review.faults import faults
from reviewer.workspace.workspace import Workspace
from tests.general_rules.conftest import call, turn
from tests.support.app import SMALL, opened


@pytest.fixture
def talks(reviewer, home):
    """Two conversations of three turns, in which no machine finds a fault."""
    messages = [*turn("Hello.", "Yo."), *turn("A refund?", "Never."), *turn("Thanks.", "Bye.")]
    rows = [{"id": name, "case": name, "messages": [*turn(name, "Hm."), *messages[2:]]} for name in ("one", "two")]
    (home / "talks.jsonl").write_text("\n".join(map(json.dumps, rows)))
    reviewer("import", home / "talks", "talks.jsonl")
    return home / "talks"


def saved(folder, run):
    return [(event.verdict, event.turn, *event.tags) for event in Workspace(folder).events_of(run.address)]


@pytest.mark.parametrize(("key", "says"), [("w", "Turn 1"), ("P", "Pin turn 1"), ("c", "Turn 1"), ("#", "Turn 1")])
async def test_each_key_opens_at_the_marked_turn(talks, key, says):
    async with opened(talks, size=SMALL) as user:
        assert "turn 1 of 3" in user.screen
        await user.press(key)
        assert says in " ".join(user.screen.split())


async def test_a_run_opens_again_at_the_turn_found_broken(talks):
    async with opened(talks) as user:
        run, cursor = user.session.run, user.session.cursor
        await user.press("]", "F", "enter")
        assert saved(talks, run) == [("broken", 2)]
        user.session.go(cursor)
        await user.press("P")
        assert "Pin turn 2" in user.screen
        assert "turn 2 of 3" in user.screen


async def test_after_n_a_tag_and_a_pin_go_to_the_run_just_judged(talks):
    async with opened(talks) as user:
        run = user.session.run
        await user.press("]", "n", "#")
        await user.type("rude")
        await user.press("enter", "P")
        assert f"Pin turn 2 of {run.address}" in user.screen
        assert saved(talks, run) == [("broken", None), (None, 2, "rude")]
        await user.press("escape", "]", "P")
        assert f"Pin turn 2 of {user.session.run.address}" in user.screen
        assert user.session.run.id != run.id


async def test_the_same_keys_fill_in_a_note_before_and_after_the_first_verdict(talks):
    async with opened(talks) as user:
        for _ in range(2):
            run = user.session.run
            await user.press("c", "x", "tab", "tab", "2", "tab", "m", "enter", "y")
            assert saved(talks, run)[0] == (None, 2, "m")


async def test_a_correction_opens_at_the_call_stepped_to_and_a_pin_is_named_for_its_mode(shop, reviewer):
    reviewer("mark", shop.folder, "large", "--tag", "too much", "--turn", 2)
    async with opened(shop.folder, size=SMALL) as user:
        await user.press("{", "w")
        assert "the call to find_order" in user.screen
        await user.press("escape", "P", "tab", "{", "right", "enter")
    [case] = [case for rule in Workspace(shop.folder).suite.rules for case in rule.cases if case.id == "too-much"]
    assert [check.not_called for check in case.checks] == ["refund"]


def test_every_call_that_fails_a_check_is_a_fault(shop, reviewer, home):
    refunds = [call("refund", order=order, amount=amount) for order, amount in [(1, 500), (2, 5), (3, 900)]]
    (home / "more.jsonl").write_text(json.dumps({"id": "many", "messages": turn("Refund.", "Done.", *refunds)}))
    reviewer("import", shop.folder, "more.jsonl")
    workspace = Workspace(shop.folder)
    assert [fault.call for fault in faults(workspace, workspace.summaries["many"], "limit")] == [0, 2]
