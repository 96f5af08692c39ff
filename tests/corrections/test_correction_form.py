import json

from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.suites import add_run


def own(folder, run_id, rule):
    workspace = Workspace(folder)
    return workspace.standing(workspace.summaries[run_id], rule).opinions.get("tester")


async def rewrite_field(user, text):
    await user.press("ctrl+a", "backspace")
    await user.type(text)


async def test_straight_after_n_a_call_becomes_a_question(shop):
    async with opened(shop.folder, size=SMALL) as user:
        await user.press("n", "w")
        assert "The one just judged" in user.screen
        assert "Turn 2, message 2 of 3: the call to refund" in user.screen
        assert '"amount": 500' in user.screen
        await user.press("ctrl+s")
        await user.sees("just what the agent sent")
        await user.press("ctrl+t")
        await user.type("Is 100 all right? [/oops]")
        await user.press("ctrl+s")
        await user.sees("replaces the call to refund in turn 2", "status")
        assert "still fail" not in user.pane("status")
        saved = own(shop.folder, "large", "limit")
        assert (saved.verdict, saved.turn, saved.corrected_message) == ("broken", 2, 2)
        assert (saved.correction, saved.corrected_calls) == ("Is 100 all right? [/oops]", "")
        await user.press("w")
        await user.sees("Is 100 all right? [/oops]")


async def test_a_refused_call_stays_typed_and_one_that_fails_the_checks_is_told(shop):
    async with opened(shop.folder) as user:
        await user.press("w")
        await rewrite_field(user, '{"name": "refund", "arguments": {"order": 8}}')
        await user.press("ctrl+s")
        await user.sees("'amount' is a required property")
        await user.press("shift+tab", "shift+tab", "shift+tab", "right")
        await user.sees("message 3 of 3: the reply")
        await user.press("left", "escape")
        await user.sees("What you typed is not saved")
        await user.sees('{"order": 8}}')
        await user.press("tab", "tab", "tab")
        await rewrite_field(user, '{"name": "refund", "arguments": {"order": 8, "amount": 200}}')
        await user.press("ctrl+s")
        await user.sees("It would still fail the checks of rule limit", "status")
        assert json.loads(own(shop.folder, "large", "limit").corrected_calls)[0]["arguments"]["amount"] == 200


async def test_the_profile_is_put_right_in_the_turn_that_was_in_view(suite, workspace):
    run = add_run(workspace, "1/hard", guests=[3, 12])
    async with opened(suite, size=SMALL) as user:
        user.session.turn = 2
        await user.press("n", "w")
        await user.sees("Turn 2: the reply")
        await user.press("tab")
        await rewrite_field(user, '{"guests": "many"}')
        await user.press("ctrl+s")
        await user.sees("profile.guests does not fit the schema")
        await rewrite_field(user, '{"guests": 12, "wishes": ["window"]}')
        await user.press("ctrl+s")
    saved = own(suite, run.id, "1")
    turn = {"profile": {"guests": 12, "wishes": ["window"]}, "reply": "Noted.", "route": "agent"}
    assert (saved.turn, json.loads(saved.correction)) == (2, turn)
