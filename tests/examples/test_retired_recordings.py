"""A suite's recordings are replaced, as by a pull, after someone has worked with the old ones."""

import json
import shutil

import pytest

from reviewer.workspace.workspace import Workspace
from tests.support.suites import add_run

CASES = ("1/easy", "1/hard")


def record(suite, agent, cases, scratch):
    workspace = Workspace(suite, data=scratch / agent)
    runs = [add_run(workspace, case, agent=agent, reply=f"Said by {agent}.") for case in cases]
    shutil.copytree(scratch / agent / "runs", suite / "recorded", dirs_exist_ok=True)
    return runs


@pytest.fixture
def old_runs(suite, tmp_path):
    return record(suite, "old", [*CASES, "2/angry"], tmp_path)


@pytest.fixture
def pull(suite, old_runs, tmp_path):
    def replace_the_recordings():
        (suite / "recorded").rename(tmp_path / "retired")
        record(suite, "new", CASES, tmp_path)
        (tmp_path / "retired").rename(suite / "recorded/retired")

    return replace_the_recordings


@pytest.fixture
def shown(reviewer, suite):
    """For each case that has runs, whose they are and how many have a verdict."""

    def from_status(*flags):
        status = json.loads(reviewer("status", suite, "--json", *flags).stdout)
        names = {agent["version"]: agent["name"] for agent in status["agents"]}
        cases = {f"{rule['id']}/{case['id']}": case for rule in status["rules"] for case in rule["cases"]}
        return {address: (names[case["agent"]], case["reviewed"]) for address, case in cases.items() if case["runs"]}

    return from_status


def exported(reviewer, suite, *flags):
    return [json.loads(line) for line in reviewer("export", suite, *flags).stdout.splitlines()]


def test_a_newcomer_never_meets_them(reviewer, suite, pull, shown):
    pull()
    assert shown() == {"1/easy": ("new", 0), "1/hard": ("new", 0)}
    reviewer("mark", suite, exported(reviewer, suite, "--all")[0]["run"], "--as", "kept")
    assert {row["agent"]["name"] for row in exported(reviewer, suite, "--all")} == {"new"}


def test_a_reviewed_case_keeps_its_runs_and_the_rest_move_on(reviewer, suite, old_runs, pull, shown):
    reviewer("mark", suite, old_runs[1].id, "--as", "broken")
    pull()
    assert shown() == {"1/easy": ("new", 0), "1/hard": ("old", 1)}
    [row] = exported(reviewer, suite)
    assert (row["run"], row["verdict"], row["turns"][0]["reply"]) == (old_runs[1].id, "broken", "Said by old.")
    assert shown("--agent", "new") == {"1/easy": ("new", 0), "1/hard": ("new", 0)}
    assert shown("--agent", "old") == {"1/easy": ("old", 0), "1/hard": ("old", 1), "2/angry": ("old", 0)}


def test_a_teammates_verdict_brings_its_run_into_an_open_suite(reviewer, suite, old_runs, pull, tmp_path):
    reviewer("mark", suite, old_runs[0].id, "--as", "kept", "--data", tmp_path / "theirs")
    pull()
    workspace = Workspace(suite)
    shutil.copytree(tmp_path / "theirs", suite / "review")
    assert workspace.refresh()
    assert workspace.totals.of_case(old_runs[0].address).outcome == "kept"
    assert workspace.is_recorded(old_runs[0].id)


def test_a_newer_recording_does_not_hide_ones_own_runs(suite, pull, shown):
    add_run(Workspace(suite), "1/easy", agent="mine")
    pull()
    assert shown() == {"1/easy": ("mine", 0), "1/hard": ("new", 0)}


def test_a_link_in_their_place_is_not_followed(reviewer, suite, old_runs, pull, tmp_path):
    reviewer("mark", suite, old_runs[0].id, "--as", "kept")
    pull()
    (suite / "recorded/retired").rename(tmp_path / "elsewhere")
    (suite / "recorded/retired").symlink_to(tmp_path / "elsewhere")
    assert "1 verdict whose runs are not in the store" in reviewer("status", suite).output
