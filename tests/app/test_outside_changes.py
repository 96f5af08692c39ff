"""A change made outside the app while a form is open is never overwritten, or vouched for, unseen."""

import pytest

from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.suites import add_run, rewrite


@pytest.fixture
def file(suite):
    return suite / "rules/1-guests.yaml"


@pytest.mark.parametrize(("keys", "old"), [("e", "The guests stay null."), ("K e", "The number of guests stays")])
async def test_the_same_field_is_replaced_only_when_asked_again(suite, file, keys, old):
    async with opened(suite, size=SMALL) as user:
        await user.press(*keys.split())
        await user.type("Mine: ")
        rewrite(file, old, "Theirs")
        await user.hold("ctrl+s", 3)
        await user.sees("changed on disk meanwhile")
        assert "Theirs" in user.screen and f"Mine: {old}" in user.screen and "Mine" not in file.read_text()
        rewrite(file, "Theirs", "Theirs again")
        await user.press("ctrl+s")
        await user.sees("Theirs again")
        await user.press("ctrl+s")
    assert f"Mine: {old}" in file.read_text()


async def test_a_change_to_another_field_is_kept(suite, file):
    async with opened(suite) as user:
        await user.press("e")
        await user.type("Mine: ")
        rewrite(file, "like a table", "like a seat")
        await user.press("ctrl+s")
    case = Workspace(suite).cases["1/easy"][1]
    assert (case.expect, case.turns) == ("Mine: The guests stay null.", ["I would like a seat."])


async def test_the_form_keeps_its_text_when_its_case_has_gone(suite, file):
    async with opened(suite) as user:
        await user.press("e")
        await user.type("Mine: ")
        rewrite(file, "id: easy", "id: simple")
        await user.press("ctrl+s")
        await user.sees("has no case")
        assert "Mine: The guests" in user.screen


@pytest.mark.parametrize(("opening", "accepting"), [("D e", "ctrl+s"), ("D", "y")])
async def test_a_draft_that_changed_is_shown_before_it_is_accepted(suite, file, monkeypatch, opening, accepting):
    monkeypatch.setattr("reviewer.tui.screens.review.review_layout.POLL_SECONDS", 3600)
    rewrite(file, "kind:", "draft: true\nkind:")
    async with opened(suite) as user:
        await user.press(*opening.split())
        rewrite(file, "stays null until", "is guessed before")
        await user.press(accepting)
        await user.sees("changed on disk")
        assert "is guessed before" in user.screen and "draft: true" in file.read_text()
        await user.press(accepting)
    assert "is guessed before" in Workspace(suite).rules["1"].text


async def test_a_verdict_in_a_form_does_not_go_to_a_rule_that_was_reworded_behind_it(suite, workspace, file, stored):
    run = add_run(workspace)
    async with opened(suite) as user:
        await user.press("F")
        rewrite(file, "stays null until", "is guessed before")
        user.session.refresh()
        await user.press("enter")
        await user.sees("if your verdict still holds")
        assert stored(run).verdict is None
        await user.press("enter")
    assert stored(run).verdict == "broken"
