"""Nothing is saved at the old place of a folder that was moved or deleted."""

import shutil

import pytest

from reviewer.basics.errors import NotSaved
from reviewer.model.suite import Case
from reviewer.model.verdict import Judgement, Suggestion
from reviewer.review import suite_editing
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import say, verdicts
from tests.support.app import SMALL, opened
from tests.support.suites import add_run

GONE = "Not saved: the folder was moved or deleted. Put it back"
JUDGEMENT = Judgement(wording="w", output="o", judge="j", model="m", suggestion=Suggestion(by="judge", verdict="kept"))
WRITES = {
    "verdict": lambda workspace, run: say(workspace, run, "broken"),
    "run": lambda workspace, run: add_run(workspace),
    "suggestion": lambda workspace, run: workspace.add_judgements([JUDGEMENT]),
}
EDITS = {
    "new rule": lambda workspace: suite_editing.add_rule(workspace, {"text": "Be kind.", "kind": "must-do"}),
    "new case": lambda workspace: suite_editing.add_case(
        workspace, "1", Case(id="new", turns=["Hi."], expect="Hello.")
    ),
    "change": lambda workspace: suite_editing.change(workspace, "1", None, {"title": "Mine"}),
    "source": lambda workspace: suite_editing.save_source(workspace, workspace.folder / "suite.yaml", "", "name: Mine"),
}


@pytest.mark.parametrize("noticed", [False, True])
@pytest.mark.parametrize("own_data", [False, True])
@pytest.mark.parametrize("kind", WRITES)
def test_a_write_waits_until_the_folder_is_back(suite, tmp_path, kind, own_data, noticed):
    data = tmp_path / "new/data" if own_data else None
    workspace, folder = Workspace(suite, data), data or suite
    run = add_run(workspace)
    moved = folder.rename(tmp_path / "moved")
    if noticed:
        workspace.refresh()
    with pytest.raises(NotSaved, match=GONE):
        WRITES[kind](workspace, run)
    assert not folder.exists()
    moved.rename(folder)
    WRITES[kind](workspace, run)


@pytest.mark.parametrize("kind", EDITS)
def test_an_edit_does_not_make_a_deleted_suite_again(suite, workspace, kind):
    shutil.rmtree(suite)
    with pytest.raises(NotSaved, match=GONE):
        EDITS[kind](workspace)
    assert not suite.exists()


def test_another_folder_of_the_same_name_gets_no_verdict_until_it_has_been_read(suite, workspace, tmp_path):
    run = add_run(workspace)
    shutil.copytree(suite.rename(tmp_path / "moved"), suite)
    with pytest.raises(NotSaved, match=GONE):
        say(workspace, run, "kept")
    workspace.refresh()
    say(workspace, run, "broken")
    assert verdicts(Workspace(suite), [run]) == ["broken"]


def test_a_new_data_folder_is_not_made_under_one_that_has_moved(suite, tmp_path):
    (tmp_path / "project").mkdir()
    workspace = Workspace(suite, tmp_path / "project/data")
    (tmp_path / "project").rename(tmp_path / "moved")
    with pytest.raises(NotSaved, match=GONE):
        add_run(workspace)


def test_a_review_folder_that_git_took_away_is_made_again(suite, workspace):
    add_run(workspace)
    shutil.rmtree(suite / "review")
    run = add_run(workspace)
    assert list(Workspace(suite).summaries) == [run.id]


async def test_the_app_says_so_and_stays_on_the_run(suite, workspace, tmp_path):
    run = add_run(workspace)
    async with opened(suite, size=SMALL) as user:
        moved = suite.rename(tmp_path / "moved")
        await user.until(lambda: user.session.workspace.suite_problems)
        await user.press("y")
        await user.sees(GONE)
        moved.rename(suite)
        await user.press("n")
    assert verdicts(Workspace(suite), [run]) == ["broken"]
