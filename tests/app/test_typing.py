"""Nothing that was typed is lost."""

import sys

from textual.events import Paste

from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.server import error
from tests.support.suites import GUESTS, add_run, rewrite


async def test_keys_that_arrive_together_keep_their_order(suite, workspace, stored):
    run = add_run(workspace, "1/hard", guests=[3, 12])
    async with opened(suite) as user:
        await user.burst("F", *"bax", "backspace", "d", "tab", "space", "enter", "/", *"soup")
        await user.sees("Show soup")
    verdict = stored(run).opinions["tester"]
    assert (verdict.comment, verdict.turn) == ("bad", 2)


async def test_every_line_of_a_paste_is_kept(suite, workspace, stored):
    run = add_run(workspace)
    async with opened(suite) as user:
        await user.press("c")
        user.app.post_message(Paste("One.\r\nTwo."))
        await user.press("enter")
    assert stored(run).comments["tester"].comment == "One. Two."


async def test_leaving_or_quitting_warns_about_all_that_was_typed(suite, workspace):
    add_run(workspace)
    async with opened(suite) as user:
        await user.press("c", "a", "escape", "b", "escape", "c", "ctrl+q")
        await user.sees("Comment abc")
        await user.sees("not saved")
        await user.press("ctrl+q")
        assert user.app.return_code == 0


async def test_talk_keeps_an_unsent_and_a_failed_message(suite, server):
    server.reply = lambda _: server.wait() or error(400, "No.")
    async with opened(suite, server, SMALL) as user:
        await user.press("t", *"Hi.", "escape")
        await user.sees("not saved")
        await user.press("enter", *"More")
        server.release()
        await user.sees("Hi. More", "said")


async def test_a_file_that_changed_meanwhile_is_replaced_only_when_asked_twice(suite):
    file = suite / "rules/1-guests.yaml"
    async with opened(suite) as user:
        await user.press("K", "E")
        await user.type("# Mine\n")
        rewrite(file, "as stated", "as said")
        await user.press("ctrl+s")
        await user.sees("changed on disk meanwhile")
        assert "as said" in file.read_text()
        await user.press("ctrl+s")
    assert "# Mine" in file.read_text()


async def test_an_editor_that_ends_in_failure_saves_nothing_and_loses_nothing(suite, tmp_path, monkeypatch):
    script = tmp_path / "editor.py"
    script.write_text("import sys\nopen(sys.argv[1], 'a').write('# Mine')\nsys.exit(1)")
    monkeypatch.setenv("EDITOR", f"{sys.executable} {script}")
    async with opened(suite) as user:
        await user.press("E")
        await user.sees("nothing is saved yet")
        assert "# Mine" in user.screen
    assert (suite / "rules/1-guests.yaml").read_text() == GUESTS


async def test_saving_a_draft_unchanged_accepts_it_as_the_models(suite):
    rewrite(suite / "rules/2-complaints.yaml", "kind:", "draft: true\nkind:")
    async with opened(suite) as user:
        await user.press("D", "e", "ctrl+s")
        await user.sees("Accepted 2")
    assert Workspace(suite).rules["2"].written_by == "model"


async def test_ctrl_z_is_undo_in_a_text_box(suite):
    async with opened(suite) as user:
        await user.press("e")
        await user.type("Mine: ")
        await user.sees("Mine: ")
        await user.press("ctrl+z")
        assert "Mine" not in user.screen
