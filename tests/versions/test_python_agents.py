"""A Python agent's runs count only while all that it imports and reads is as it was."""

import py_compile
import shutil
import subprocess
import sys

import pytest

from reviewer.agents.settings import AgentSettings
from tests.support.app import opened

WAYS_TO_DEPEND = {
    "a late import": ("import later\n    return later.SAID", "later.py", "SAID = '{}'"),
    "a folder with no __init__": ("from parts import one\n    return one.SAID", "parts/one.py", "SAID = '{}'"),
    "a file above": ("return Path('../said.txt').read_text()", "../said.txt", "{}"),
    "another thread": ("return ThreadPoolExecutor().submit(Path('said.txt').read_text).result()", "said.txt", "{}"),
    "a library": ("return configured('said.ini')", "said.ini", "[bot]\nsaid = {}"),
    "the names in a folder": ("return 'Hello ' + ' '.join(os.listdir('notes'))", "notes/{}", ""),
    "a setting in .env": ("return Path('.env').read_text()", ".env", "BYPASS_GUARD={}"),
    "a folder that it makes": (
        "Path('p').mkdir(exist_ok=True)\n    return names(Path('p').glob('*.md'))",
        "p/{}.md",
        "",
    ),
    "a folder that it logs in": ("open('calls', 'a').close()\n    return names(glob.glob('*.txt'))", "{}.txt", ""),
    "a whole tree": ("return names(Path().rglob('*.txt'))", "a/b/{}.txt", ""),
    "a package's data": ("return names(resources.files('data').iterdir())", "data/{}", ""),
    "a file that it touches": ("Path('said').touch()\n    return open('said', 'r+').read()", "said", "{}"),
}
AGENT = """\
import configparser, glob, os
from importlib import resources, util
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

def names(paths):
    return " ".join(Path(path).stem for path in paths)

def configured(name):
    parser = configparser.ConfigParser()
    parser.read(name)
    return parser.get("bot", "said", fallback="Hello")

def answer(messages):
    {}
"""


@pytest.mark.parametrize(
    ("name", "old"), [("wording.py", "Thank "), ("prompt.md", "colleague"), ("bot.py", "{wording.CLOSING}")]
)
def test_an_edit_outdates_the_runs_and_taking_it_back_restores_them(shop, name, old):
    shop.run()
    shop.mark(shop.lines("1")[0], "kept")
    assert "cannot see" not in shop.passes()
    before = (shop.folder / name).read_text()

    shop.edit(name, old, "refund")
    assert f"{name} changed after bot:answer" in shop.fails()
    assert shop.rules()["1"]["kept"] == 0
    assert shop.rules("--agent", "bot:answer")["1"]["kept"] == 1
    assert "before the code changed" in shop.fails("--agent", "bot:answer")
    shop.write(name, before.replace(old, " refund "))
    assert "2 of 2 runs done" in shop.run()
    assert "broken in 1 of 1 run" in shop.fails()

    shop.write(name, before)
    shop.reviewer("gate", "suite", "--rule", 1)
    assert "Nothing to run" in shop.run()


@pytest.mark.parametrize("way", WAYS_TO_DEPEND)
def test_each_way_to_depend_on_a_file_is_seen(shop, way):
    body, name, text = WAYS_TO_DEPEND[way]
    shop.write("other.py", AGENT.format(body))
    shop.write(name.format("thanks"), text.format("thanks"))
    shop.run("other:answer")
    shop.passes()
    shop.write(name.format("refund"), text.format("refund"))
    assert "changed after" in shop.fails()
    shop.run("other:answer")
    assert "broken in 1 of 1 run" in shop.fails()


def test_a_file_that_was_looked_for_counts_once_it_is_there(shop):
    shop.write("other.py", AGENT.format("return configured('said.ini')"))
    shop.run("other:answer")
    shop.write("said.ini", "[bot]\nsaid = refund")
    assert "said.ini changed" in shop.fails()


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("try:\n        import local\n    except ImportError:\n        return 'Hi'", "local.py"),
        ("Path('said').exists() or Path('said').write_text('Hi')\n    return Path('said').read_text()", "said"),
        (
            "s = util.spec_from_file_location('s', 'wording.py')\n"
            "    s.loader.exec_module(util.module_from_spec(s))\n    return 'Hi'",
            "wording.py",
        ),
    ],
    ids=["an optional module", "a default that it wrote", "a module loaded by path, from its bytecode"],
)
def test_a_file_counts_however_the_agent_came_by_it(shop, body, name):
    py_compile.compile(shop.folder / "wording.py")
    shop.write("other.py", AGENT.format(body))
    shop.run("other:answer", "--concurrency", 1)
    assert "cannot see" not in shop.passes()
    shop.write(name, "SAID = 'A refund.'")
    assert f"{name} changed" in shop.fails()


def test_reports_and_a_databases_side_files_are_no_change(shop):
    body = "db = sqlite3.connect('log.db')\n    db.executescript('pragma journal_mode=wal; vacuum')"
    shop.write("other.py", "import sqlite3\n" + AGENT.format(f"{body}\n    return names(Path().glob('*.md'))"))
    shop.run("other:answer", "--concurrency", 1)
    shop.passes("--junit", "gate.xml")
    assert "cannot see changes to log.db." in shop.passes()


def test_two_checkouts_share_a_version_only_if_they_are_alike(shop, tmp_path, monkeypatch):
    folders = [shutil.copytree(shop.folder, tmp_path / name) for name in ("one", "same", "other")]
    (folders[2] / "prompt.md").write_text("You get a refund.")
    versions = []
    for folder in folders:
        monkeypatch.chdir(folder)
        shop.run()
        versions.append(shop.lines()[0]["agent"]["version"])
    assert versions[0] == versions[1] != versions[2]


def test_what_the_agent_does_not_use_changes_nothing(shop):
    shop.write(
        "other.py", AGENT.format("print(Path('.env').read_text(), file=open('calls.log', 'a'))\n    return 'Hi'")
    )
    shop.write(".env", "MY_API_KEY=made-up-1\n")
    shop.run("other:answer")
    for name in ("calls.log", "notes.md", "wording.py"):
        shop.write(name, "refund = 1")
    shop.write(".env", "MY_API_KEY=made-up-2\r\n")
    assert "Nothing to run" in shop.run("other:answer")
    assert "cannot see" not in shop.passes()


def test_a_file_that_the_agent_rewrites_is_said_to_be_out_of_sight(shop):
    body = "count = Path('count')\n    count.write_text(count.read_text() + '1')\n    return 'Hi'"
    shop.write("other.py", AGENT.format(body))
    shop.write("count", "")
    assert "6 of 6 runs done" in shop.run("other:answer", "--runs", 3, "--concurrency", 1)
    assert "cannot see changes to count." in shop.passes()


def test_a_clone_is_the_same_agent_and_the_suite_alone_proves_nothing(shop, tmp_path, monkeypatch):
    shop.run()
    assert not any(str(tmp_path) in path.read_text() for path in shop.folder.glob("suite/review/runs/*"))
    clone = shutil.copytree(shop.folder, tmp_path / "clone")
    (clone / "prompt.md").write_bytes(b"A colleague will look into it.\r\n")
    shop.edit("wording.py", "Thank", "No refund, thank")
    monkeypatch.chdir(clone)
    shop.passes()
    assert "Nothing to run" in shop.run()

    monkeypatch.chdir(shutil.copytree(clone / "suite", tmp_path / "alone" / "suite").parent)
    assert "The code of bot:answer is not where it was" in shop.fails()
    assert shop.rules()["1"]["cases"][0]["runs"] == 1


def test_an_edit_during_a_batch_stops_it_and_is_never_stored_under_the_old_version(shop):
    wait = "while 'refund' not in Path('prompt.md').read_text() and 'lawyer' in str(messages[-1]):\n        pass"
    shop.write("other.py", AGENT.format(f"print('asked')\n    {wait}\n    return Path('prompt.md').read_text()"))
    command = [sys.executable, "-m", "reviewer", "run", "suite", "--agent-python", "other:answer", "--concurrency", "1"]
    with subprocess.Popen(command, text=True, stderr=subprocess.PIPE) as process:
        assert [process.stderr.readline() for _ in range(3)][1:] == ["asked\n"] * 2
        shop.write("prompt.md", "A refund.")
        told = process.communicate(timeout=30)[1]
    assert (process.returncode, "prompt.md changed meanwhile" in told) == (3, True)
    assert [line["turns"][0]["reply"] for line in shop.lines()] == ["A colleague will look into it.\n"]


async def test_the_open_app_loads_every_module_anew_and_goes_back(shop):
    async with opened(shop.folder / "suite") as user:
        user.session.agent_settings = AgentSettings(python="bot:answer")
        await user.press("r")
        await user.sees_batch_end("1 of 1 run done")
        await user.sees("look into it. Thank you.", "transcript")

        shop.edit("wording.py", "Thank you", "No refund")
        await user.sees("wording.py changed after bot:answer")
        await user.press("r")
        await user.sees_batch_end("1 of 1 run done")
        await user.sees("look into it. No refund.", "transcript")

        user.session.agent_settings = AgentSettings(python="bot:promises")
        await user.press("r")
        await user.sees_batch_end("1 of 1 run done")
        user.session.agent_settings = AgentSettings(python="bot:answer")
        await user.press("r")
        await user.sees("has its runs already, and they count again")
        await user.sees("look into it. No refund.", "transcript")
