"""The app stays open, and truthful, when things change under it."""

import shutil

import pytest

from reviewer.tui.widgets.virtual_pane import VirtualPane
from tests.support.app import SMALL, opened
from tests.support.suites import add_run


@pytest.mark.parametrize("gone", ["rules", "review/runs"])
@pytest.mark.parametrize(("before", "after"), [("C", "j f b enter"), ("c a", "enter"), ("F", "enter"), ("b", "enter")])
async def test_files_that_vanish_behind_a_dialog(suite, workspace, gone, before, after):
    add_run(workspace), add_run(workspace, agent="second", guests=2)
    async with opened(suite, size=SMALL) as user:
        main = user.app.screen
        await user.press(*before.split())
        shutil.rmtree(suite / gone)
        main.poll_disk()
        await user.press(*after.split(), "escape", "escape", "g")
        await user.sees("all rules at a glance")


@pytest.mark.parametrize(("name", "said"), [("/", "is a folder"), ("x" * 300, "Cannot write there")])
async def test_an_export_to_an_impossible_place_is_refused(suite, workspace, name, said):
    add_run(workspace)
    async with opened(suite) as user:
        await user.press("x", "tab")
        await user.type(name)
        await user.press("enter")
        await user.sees(said)


async def test_a_pinned_version_does_not_hide_runs_made_in_the_app(suite, workspace, server):
    pinned = add_run(workspace, reply="From before.")
    async with opened(suite, server) as user:
        user.session.workspace.pinned = {pinned.agent}
        await user.press("r")
        await user.sees("0 of 3 runs reviewed")


async def test_a_crash_report_shows_no_local_values(suite, capsys):
    def fail(key):
        raise RuntimeError("unforeseen")

    with pytest.raises(RuntimeError):
        async with opened(suite) as user:
            user.app.call_later(fail, "sk-" + "secret")
            await user.until(lambda: user.app.return_code)
    report = capsys.readouterr().err
    assert "unforeseen" in report and "sk-secret" not in report


async def test_a_click_on_a_pane_that_has_not_been_painted(suite, monkeypatch):
    monkeypatch.setattr(VirtualPane, "on_resize", lambda _: None)  # so panes stay as they are before their first paint
    async with opened(suite, size=SMALL) as user:
        for pane in ("#tree", "#criteria", "#transcript"):
            await user.pilot.hover(pane, offset=(3, 2))
            await user.pilot.click(pane, offset=(3, 2))
        await user.press("?")
        await user.pilot.click("#reading", offset=(3, 2))
        await user.sees("Esc close")


async def test_not_saved_stays_on_screen_when_the_suite_turns_out_to_have_moved(suite, workspace):
    add_run(workspace)
    async with opened(suite) as user:
        suite.rename(suite.with_name("moved"))
        await user.press("y")
        await user.until(lambda: user.session.workspace.suite_problems)
        await user.settle()
        assert "Not saved: the folder was moved or deleted" in user.screen
