import shutil
import sqlite3
import subprocess
import sys

import pytest

from reviewer.storage.index import database
from reviewer.storage.index.database import Database, index_folder

TABLES = "CREATE TABLE IF NOT EXISTS notes (text TEXT)"


@pytest.fixture
def store(tmp_path):
    (tmp_path / "suite/review").mkdir(parents=True)
    return tmp_path / "suite/review"


def add(opened, text):
    """Gives all the notes."""

    def work(connection):
        connection.execute("INSERT INTO notes VALUES (?)", (text,))
        return [text for (text,) in connection.execute("SELECT text FROM notes")]

    try:
        return opened.use(work)
    finally:
        opened.close()


def notes(store, version=1):
    return Database(store, "notes", version, TABLES)


def test_it_is_kept_in_the_users_cache_where_only_they_can_read_it(store, home):
    add(notes(store), "one")
    assert add(notes(store / "../review"), "two") == ["one", "two"]
    path = notes(store).path
    assert path.is_relative_to(home) and not list(store.iterdir())
    assert [each.stat().st_mode & 0o777 for each in (path, path.parent)] == [0o600, 0o700]


def test_another_version_is_made_anew(store):
    add(notes(store), "one")
    add(notes(store, version=2), "two")
    assert add(notes(store, version=2), "three") == ["two", "three"]


@pytest.mark.parametrize("whole_bytes", [0, 4096])
def test_a_damaged_one_is_made_anew(store, whole_bytes):
    add(notes(store), "one")
    path = notes(store).path
    path.write_bytes(path.read_bytes()[:whole_bytes] + b"\xff" * 4096)
    add(notes(store), "two")
    assert add(notes(store), "three") == ["two", "three"]


def test_a_temporary_one_stands_in_where_none_can_be_written(store, home):
    (home / ".cache").write_text("not a folder")
    opened = notes(store)
    assert add(opened, "one") == ["one"]
    assert not opened.is_kept


def test_one_that_another_process_holds_is_left_to_it(store, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    add(notes(store), "one")
    holder = sqlite3.connect(notes(store).path)
    holder.execute("BEGIN IMMEDIATE")
    assert add(notes(store), "two") == ["two"]
    holder.close()
    assert add(notes(store), "three") == ["one", "three"]


def test_processes_that_start_together_share_one(store):
    script = f"""
import pathlib
from reviewer.storage.index.database import Database
opened = Database(pathlib.Path({str(store)!r}), "notes", 1, {TABLES!r})
for _ in range(20):
    opened.use(lambda connection: connection.execute("INSERT INTO notes VALUES ('theirs')"))
"""
    others = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [other.wait() for other in others] == [0, 0, 0]
    assert len(add(notes(store), "ours")) == 61


def test_the_index_of_a_deleted_store_goes_when_the_next_is_made(store, tmp_path):
    for name in ("kept", "new"):
        (tmp_path / name).mkdir()
    add(notes(store), "one")
    add(notes(tmp_path / "kept"), "one")
    shutil.rmtree(store)
    add(notes(tmp_path / "new"), "one")
    assert not index_folder(store).exists()
    assert index_folder(tmp_path / "kept").exists()
