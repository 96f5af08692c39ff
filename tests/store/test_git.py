"""A team that works through git, with clocks that disagree and files that come and go."""

import asyncio
import json
import shutil
import time
from contextlib import contextmanager
from unittest import mock

import pytest

from reviewer.agents.settings import AgentSettings
from reviewer.model.address import CaseAddress
from reviewer.review.marking import settle, undo
from reviewer.running.batch import Batch
from reviewer.running.endpoints import resolve
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import assert_up_to_date, commit, git, only_file, say, verdicts
from tests.support.suites import add_run


@contextmanager
def clock_off_by(days):
    with mock.patch("time.time_ns", lambda real=time.time_ns: real() + days * 86_400 * 10**9):
        yield


@pytest.fixture(params=["false", "true"], ids=["lf", "autocrlf"])
def repository(request, suite, runs):
    git(suite, "init", "-b", "main")
    git(suite, "config", "core.autocrlf", request.param)
    commit(suite)
    return suite


@pytest.fixture
def clone(repository, tmp_path):
    crlf = git(repository, "config", "core.autocrlf").strip()
    git(tmp_path, "clone", "-c", f"core.autocrlf={crlf}", repository, "clone")
    assert (b"\r\n" in only_file(tmp_path / "clone", "runs").read_bytes()) == (crlf == "true")
    return tmp_path / "clone"


def merge(ann, bob):
    for workspace in (ann, bob):
        commit(workspace.folder)
    git(ann.folder, "pull", "--no-rebase", "--no-edit", bob.folder, "main")
    git(bob.folder, "pull", "--no-rebase", "--no-edit", ann.folder, "main")
    for workspace in (ann, bob):
        assert_up_to_date(workspace)
        assert workspace.problems == []


def test_two_clones_merge_and_show_their_disputes(repository, clone, runs, reviewer):
    ann, bob = Workspace(repository, reviewer="Ann"), Workspace(clone, reviewer="Bob")
    for workspace, said in ((ann, ["kept", "kept"]), (bob, ["kept", "broken"])):
        for run, verdict in zip(runs, said, strict=False):
            say(workspace, run, verdict)
        add_run(workspace, "2/angry")
    merge(ann, bob)
    assert verdicts(ann, runs) == verdicts(bob, runs) == ["kept", "disputed", None]
    assert "1 kept, 1 disputed, 1 not reviewed" in reviewer("status", clone).stdout

    # Both go on, in files that git now tracks.
    say(ann, runs[2], "broken")
    say(bob, runs[1], "kept")
    add_run(ann, "2/angry")
    merge(ann, bob)
    assert verdicts(ann, runs) == ["kept", "kept", "broken"]
    assert len(bob.runs_of("2/angry")) == 3
    assert reviewer("status", clone, "--json").stdout == reviewer("status", repository, "--json").stdout


@pytest.mark.parametrize("days", [-400, 400])
def test_settlements_made_apart_stay_disputed_whichever_clock_is_ahead(repository, clone, runs, days):
    ann, bob = Workspace(repository, reviewer="Ann"), Workspace(clone, reviewer="Bob")
    say(ann, runs[0], "kept")
    say(bob, runs[0], "broken")
    merge(ann, bob)
    settle(ann, runs[0], "kept")
    with clock_off_by(days):
        settle(bob, runs[0], "broken")
    merge(ann, bob)
    assert ann.standing(runs[0]).verdict == "disputed"
    settle(ann, runs[0], "kept")
    assert ann.standing(runs[0]).verdict == "kept"


@pytest.mark.parametrize("days", [-400, 400])
def test_what_was_done_later_wins_whatever_the_clocks_say(suite, runs, reviewer, days):
    with clock_off_by(days):
        say(Workspace(suite), runs[0], "broken")
        add_run(Workspace(suite), "2/angry", agent="old")
    say(Workspace(suite), runs[0], "kept")
    add_run(Workspace(suite), "2/angry", agent="middle")
    with clock_off_by(-days):
        newest = add_run(Workspace(suite), "2/angry", agent="new")
    assert verdicts(Workspace(suite), runs[:1]) == ["kept"]
    assert json.loads(reviewer("status", suite, "--json").stdout)["rules"][1]["cases"][0]["agent"] == newest.agent
    undo(Workspace(suite))
    assert verdicts(Workspace(suite), runs[:1]) == ["broken"]


def test_copied_and_renamed_files_change_no_result(suite, runs, reviewer):
    workspace = Workspace(suite)
    say(workspace, runs[0], "broken")
    path = only_file(suite, "verdicts")
    shutil.copy(path, path.with_name("zzz an early copy.json"))
    undo(workspace)
    say(workspace, runs[1], "kept")
    before = [reviewer(*command).output for command in (["status", suite, "--json"], ["export", suite, "--all"])]
    shutil.copy(path, path.with_name("0 copy.json"))
    shutil.copy(path := only_file(suite, "runs"), path.with_name("0 copy.jsonl"))
    (suite / "rules" / "1-guests.yaml").rename(suite / "rules" / "9-renamed.yaml")
    assert [
        reviewer(*command).output for command in (["status", suite, "--json"], ["export", suite, "--all"])
    ] == before
    assert_up_to_date(workspace)
    assert verdicts(workspace, runs) == [None, "kept", None]


@pytest.mark.parametrize("tracked", [False, True])
@pytest.mark.parametrize("refreshed", [False, True])
def test_a_stash_under_an_open_workspace(repository, runs, tracked, refreshed):
    workspace = Workspace(repository)
    if tracked:
        say(workspace, runs[0], "unsure")
        add_run(workspace, "1/hard")
        commit(repository)
    with clock_off_by(400):
        say(workspace, runs[0], "kept")
        say(workspace, runs[1], "kept")
    stashed = add_run(workspace, "2/angry")
    git(repository, "stash", "--include-untracked")
    if refreshed:
        assert_up_to_date(workspace)
        assert stashed.id not in workspace.summaries
    say(workspace, runs[1], "broken")
    add_run(workspace, "2/angry")
    assert_up_to_date(workspace)
    assert verdicts(workspace, runs) == ["unsure" if tracked else None, "broken", None]
    git(repository, "stash", "pop")
    assert_up_to_date(workspace)
    assert verdicts(workspace, runs) == ["kept", "broken", None]
    assert (len(workspace.runs_of("2/angry")), workspace.problems) == (2, [])


def test_branches_switched_under_an_open_workspace(repository, runs):
    workspace = Workspace(repository)
    say(workspace, runs[0], "kept")
    commit(repository)
    git(repository, "checkout", "-b", "side")
    say(workspace, runs[1], "broken")
    commit(repository)
    git(repository, "checkout", "main")
    say(workspace, runs[2], "unsure")
    commit(repository)
    assert_up_to_date(workspace)
    assert verdicts(workspace, runs) == ["kept", None, "unsure"]
    git(repository, "merge", "--no-edit", "side")
    assert_up_to_date(workspace)
    assert verdicts(workspace, runs) == ["kept", "broken", "unsure"]


def test_a_stash_during_a_batch_does_not_stop_it(repository, server):
    workspace = Workspace(repository)
    settings = resolve(AgentSettings(base_url=server.url, model="fake"))
    batch = Batch(workspace, settings, [CaseAddress("2/angry")], concurrency=1)
    asyncio.run(batch.run(lambda *_: batch.done == 1 and git(repository, "stash", "--include-untracked")))
    git(repository, "stash", "pop")
    assert_up_to_date(workspace)
    assert sorted(run.repeat for run in workspace.runs_of("2/angry")) == [1, 2, 3]


@pytest.mark.parametrize("part", ["runs", "verdicts"])
def test_a_file_replaced_in_place_by_a_longer_one(suite, runs, tmp_path, part):
    """Git often gets the same inode back."""
    workspace = Workspace(suite)
    say(workspace, runs[0], "kept")
    other = Workspace(suite, tmp_path / "other" / "review")
    for _ in range(5):
        say(other, add_run(other), "broken")
    only_file(suite, part).write_bytes(only_file(tmp_path / "other", part).read_bytes())
    assert_up_to_date(workspace)
    assert (verdicts(workspace, runs), workspace.problems) == ([None] * 3, [])


@pytest.mark.parametrize("name", ["0.jsonl", "z.jsonl"])
def test_one_id_for_two_runs_is_reported_and_the_older_counts(suite, tmp_path, name):
    older = add_run(Workspace(suite, tmp_path / "other" / "review"), "2/angry", id="row-1")
    workspace = Workspace(suite)
    with clock_off_by(1):
        add_run(workspace, "1/easy", id="row-1")
    assert workspace.run("row-1").case == "easy"
    shutil.copy(only_file(tmp_path / "other", "runs"), suite / "review" / "runs" / name)
    workspace.refresh()
    for each in (workspace, Workspace(suite)):
        assert (each.runs_of("1/easy"), each.run("row-1").case) == ([], older.case)
        assert "row-1 is stored twice" in each.problems[0].message
