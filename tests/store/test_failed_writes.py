import errno
import os
import resource
import stat
from contextlib import contextmanager

import pytest

from reviewer.basics.errors import NotSaved
from reviewer.model.address import CaseAddress
from reviewer.model.verdict import Judgement, Suggestion
from reviewer.review import marking
from reviewer.storage.verdict_store import EVENTS_PER_FILE
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import assert_up_to_date, files, only_file, say, shown, verdicts
from tests.support.suites import add_run

JUDGEMENT = Judgement(wording="w", output="o", judge="j", model="m", suggestion=Suggestion(by="judge", verdict="kept"))
WRITES = {
    "verdict": ("verdicts", lambda workspace, run: say(workspace, run, "broken")),
    "comment": ("verdicts", lambda workspace, run: marking.comment(workspace, run, "Hm.")),
    "flag": ("verdicts", lambda workspace, run: marking.set_flag(workspace, CaseAddress(run.address), "Unfair.")),
    "undo": ("verdicts", lambda workspace, run: marking.undo(workspace)),
    "run": ("runs", lambda workspace, run: add_run(workspace)),
    "judgement": ("suggestions", lambda workspace, run: workspace.add_judgements([JUDGEMENT])),
}


@contextmanager
def full_disk(folder):
    """There is room for the first few bytes of the write."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max(map(len, files(folder).values())) + 20, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def unwritable(folder):
    """Permissions would not stop root."""
    aside = folder.rename(folder.with_name("aside"))
    folder.touch()
    try:
        yield
    finally:
        folder.unlink()
        aside.rename(folder)


@pytest.mark.parametrize("trouble", [full_disk, unwritable])
@pytest.mark.parametrize("kind", WRITES)
def test_a_failed_write_changes_nothing_and_the_next_one_works(suite, trouble, kind):
    workspace = Workspace(suite)
    run = add_run(workspace)
    say(workspace, run, "kept")
    workspace.add_judgements([JUDGEMENT])
    part, write = WRITES[kind]
    on_disk, in_memory = files(suite), shown(workspace)
    with pytest.raises(NotSaved, match=f"Not saved: cannot write to .*{part}"), trouble(suite / "review" / part):
        write(workspace, run)
    assert (files(suite), shown(workspace)) == (on_disk, in_memory)
    write(workspace, run)
    assert files(suite) != on_disk
    assert_up_to_date(workspace)
    assert len(workspace.events_of("1/easy")) == 1 + (part == "verdicts")
    assert (len(workspace.summaries), workspace.problems) == (1 + (part == "runs"), [])


@pytest.mark.parametrize("command", ["mark", "run"])
def test_a_command_on_a_full_disk_says_not_saved(suite, runs, start, server, command):
    arguments = [runs[0].id, "--as", "kept"] if command == "mark" else server.flags
    before = files(suite)
    process = start(
        "reviewer", command, suite, *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
    )
    said = process.communicate()[1]
    assert (process.returncode, files(suite)) == (2, before)
    assert "Not saved" in said and "Traceback" not in said


def test_a_verdict_reaches_the_disk_before_its_name_does_and_both_before_it_is_acknowledged(suite, runs, monkeypatch):
    workspace, synced = Workspace(suite), []
    say(workspace, runs[0], "kept")
    path = only_file(suite, "verdicts")
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append((os.fstat(handle).st_ino, path.stat().st_ino)))
    old = path.stat().st_ino
    say(workspace, runs[1], "kept")
    new = path.stat().st_ino
    assert synced == [(new, old), (path.parent.stat().st_ino, new)]


def test_a_drive_that_cannot_sync_a_folder_still_saves(suite, runs, monkeypatch):
    def sync(handle):
        if stat.S_ISDIR(os.fstat(handle).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", sync)
    say(Workspace(suite), runs[0], "kept")
    assert verdicts(Workspace(suite), runs[:1]) == ["kept"]


def test_a_full_file_is_never_written_again(suite, runs):
    workspace = Workspace(suite)
    marking.mark(workspace, [marking.Mark(runs[0], "kept")] * EVENTS_PER_FILE)
    before = files(suite)
    say(workspace, runs[0], "broken")
    assert before.items() < files(suite).items()
    assert verdicts(Workspace(suite), runs[:1]) == ["broken"]


@pytest.mark.parametrize("place", ["review", "review/verdicts", "review/runs", "review/suggestions"])
def test_a_suite_cannot_send_writes_elsewhere_through_a_link(suite, tmp_path, reviewer, place):
    (suite / place).parent.mkdir(exist_ok=True)
    (suite / place).symlink_to(tmp_path / "home")
    assert f"{place} is a link" in reviewer("status", suite, code=2).stderr
