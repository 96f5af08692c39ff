import sys

from reviewer.review.marking import Mark, mark
from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.suites import GUESTS, add_run, rewrite


async def test_an_edited_expectation_is_the_persons_and_the_rest_stays_the_models(suite):
    async with opened(suite, size=SMALL) as user:
        await user.press("e")
        await user.type("No: ")
        await user.press("ctrl+s")
        await user.sees("Expected: No: The guests stay null. (Written by hand)", "criteria")
    rule, case = Workspace(suite).cases["1/easy"]
    assert (rule.written_by, case.written_by, case.expect_by) == ("model", "model", "person")
    assert (suite / "rules/1-guests.yaml").read_text().startswith("# The rule that matters most.")


async def test_adding_a_rule_and_a_case(suite):
    async with opened(suite, size=SMALL) as user:
        await user.press("g", "a", "ctrl+s")
        await user.sees("cannot be empty")
        await user.type("Never promise a refund.")
        await user.press("tab", "space", "ctrl+s", "a", "enter")
        await user.type("Hello.\n---\nI want my money back.")
        await user.press("ctrl+s")
        await user.sees("Added case 3/case")
    rule, case = Workspace(suite).cases["3/case"]
    assert (rule.kind, rule.written_by, case.turns) == ("must-not", "person", ["Hello.", "I want my money back."])


async def test_a_mistake_in_yaml_loses_nothing_that_was_typed(suite):
    async with opened(suite) as user:
        await user.press("K", "E")
        await user.type("titel: Mine\n")
        await user.press("ctrl+s")
        await user.sees("titel: Mine")
        await user.sees("1-guests.yaml:2")
        await user.press("escape")
        await user.sees("again to discard it")
    assert (suite / "rules/1-guests.yaml").read_text() == GUESTS


async def test_editing_in_the_users_own_editor(suite, tmp_path, monkeypatch):
    script = tmp_path / "editor.py"
    script.write_text(
        "import sys, pathlib\nf = pathlib.Path(sys.argv[1])\n"
        "f.write_text(f.read_text().replace('The number of', 'All'))"
    )
    monkeypatch.setenv("EDITOR", f"{sys.executable} {script}")
    async with opened(suite) as user:
        await user.press("E")
        await user.sees("All guests stays null", "criteria")
    assert Workspace(suite).rules["1"].written_by == "person"


async def test_a_broken_edit_on_disk_keeps_the_last_good_suite(suite, workspace, stored):
    run = add_run(workspace)
    async with opened(suite) as user:
        rewrite(suite / "rules/2-complaints.yaml", "kind:", "kinds:")
        await user.sees("The suite on disk has mistakes")
        await user.press("y")
        await user.sees("2-complaints.yaml:3", "page")
        (suite / "rules/2-complaints.yaml").unlink()
        await user.sees("All 1 rule", "tree")
    assert stored(run).verdict == "kept"


async def test_a_broken_run_drafts_more_cases_which_count_only_once_accepted(suite, workspace, server):
    mark(workspace, [Mark(add_run(workspace, guests=4), "broken")])
    lines = iter(["My four cousins recommended you.", "Is table nine free tonight?", "We met here two summers back."])
    server.reply = lambda _: {
        "situation": "",
        "turns": [next(lines)],
        "expect": "Null.",
        "route": "agent",
        "checks": [],
    }
    async with opened(suite, server) as user:
        await user.press("j", "j", "d")
        await user.sees("Press D to decide")
        assert len(Workspace(suite).rules["1"].cases) == 2
        await user.press("D", "n")
        await user.sees("table nine")
        await user.press("u")
        await user.sees("four cousins")
        await user.press("y", "n", "e")
        await user.type("Still ")
        await user.press("ctrl+s")
        await user.sees("No draft is left")
    added = Workspace(suite).rules["1"].cases[2:]
    assert len(added) == 2 and {case.written_by for case in added} == {"model"}
    assert [case.expect_by for case in added if case.expect == "Still Null."] == ["person"]
