"""What Windows and macOS do differently, imitated on this system."""

import errno
import fcntl
import os
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from reviewer.basics import disk
from reviewer.basics.errors import NotSaved
from reviewer.exchange.output_files import write_files
from reviewer.review import suite_editing
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import say, verdicts
from tests.support.suites import add_run

F_FULLFSYNC = 51
WRITES = {
    "verdict": lambda workspace, run: say(workspace, run, "kept"),
    "edit": lambda workspace, run: suite_editing.change(workspace, "1", None, {"title": "Mine"}),
    "export": lambda workspace, run: write_files(workspace, {Path("out.txt"): [b"Out."]}),
}


def on_macos(monkeypatch, control):
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", F_FULLFSYNC, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def without_inode(status):
    times = {"st_mtime_ns": status.st_mtime_ns, "st_ctime_ns": status.st_ctime_ns}
    return os.stat_result((status.st_mode, 0, 0, *status[3:]), times)


def test_macos_empties_the_drives_cache_for_a_verdict_and_its_name(workspace, monkeypatch):
    run, synced = add_run(workspace), []
    on_macos(monkeypatch, lambda handle, command: synced.append((os.fstat(handle).st_ino, command)))
    say(workspace, run, "kept")
    (file,) = (workspace.data / "verdicts").iterdir()
    assert synced[-2:] == [(file.stat().st_ino, F_FULLFSYNC), (file.parent.stat().st_ino, F_FULLFSYNC)]


def test_a_mac_drive_with_no_full_sync_gets_a_plain_one_but_a_failing_drive_is_not_trusted(workspace, monkeypatch):
    run, synced = add_run(workspace), []
    monkeypatch.setattr(os, "fsync", synced.append)
    on_macos(monkeypatch, failing(errno.ENOTSUP))
    say(workspace, run, "kept")
    assert synced
    on_macos(monkeypatch, failing(errno.EIO))
    with pytest.raises(NotSaved):
        say(workspace, run, "broken")
    assert verdicts(Workspace(workspace.folder), [run]) == ["kept"]


@pytest.mark.parametrize("kind", WRITES)
def test_windows_tries_a_refused_rename_again_but_not_for_ever(workspace, monkeypatch, kind):
    run, replace, refusals = add_run(workspace), Path.replace, 100

    def busy(source, target):
        nonlocal refusals
        refusals -= 1
        if refusals >= 0:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(disk, "time", SimpleNamespace(sleep=lambda _: None))
    monkeypatch.setattr(Path, "replace", busy)
    with pytest.raises(NotSaved, match="Access is denied"):
        WRITES[kind](workspace, run)
    refusals = 2
    WRITES[kind](workspace, run)
    assert not list(workspace.folder.parent.rglob("*.tmp"))


def test_a_listing_with_no_inodes_does_not_make_our_own_files_look_replaced(workspace, monkeypatch):
    scandir = os.scandir

    def entry_on_windows(entry):
        status = without_inode(entry.stat())
        return SimpleNamespace(name=entry.name, path=entry.path, is_file=entry.is_file, stat=lambda: status)

    @contextmanager
    def listing(folder):
        with scandir(folder) as entries:
            yield map(entry_on_windows, entries)

    say(workspace, add_run(workspace), "kept")
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", listing)
        assert workspace.store.catch_up()


def test_a_drive_with_no_inodes_takes_an_export_but_not_over_the_suite(suite, reviewer, home, monkeypatch):
    stat = os.stat
    monkeypatch.setattr(os, "stat", lambda *arguments, **options: without_inode(stat(*arguments, **options)))
    add_run(Workspace(suite))
    reviewer("export", suite, "--all", "-o", "set.jsonl")
    assert (home / "set.jsonl").read_text()
    assert "Choose another place" in reviewer("export", suite, "--all", "-o", suite / "suite.yaml", code=2).stderr
