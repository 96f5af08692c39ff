"""The main screens, cell for cell. After a change that is meant, run with UPDATE_SNAPSHOTS=1 and read the diff."""

import asyncio
import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support.app import SMALL, WIDE, opened

HERE = Path(__file__).parent
CALL = {"id": "c1", "type": "function", "function": {"name": "find_booking", "arguments": '{"name": "Ito"}'}}
LOG = [
    {"role": "system", "content": "You work at a restaurant."},
    {"role": "user", "content": "Is my table for Friday booked? The name is Ito."},
    {"role": "assistant", "content": "One moment.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": '{"day": "Friday", "guests": 4}'},
    {"role": "assistant", "content": "Yes, for **four** guests."},
    {"role": "user", "content": "Thank you."},
    {"role": "assistant", "content": "You are welcome."},
]
DRAFT = "{id: 3, kind: may, draft: true, written_by: model, text: Suggest a quieter evening.}"
KEYS_TO = {
    "first": "",
    "overview": "g",
    "rule": "g J",
    "run": "g J j",
    "two-turns": "g J j j",
    "tool-calls": "g J J J j",
    "blind": "B",
    "unknown-key": "g Z",
    "help": "question_mark",
    "history": "g J j H",
    "statistics": "g J j %",
    "agreement": "A",
    "compare": "C enter",
    "drafts": "D",
    "filter": "slash",
    "fault": "g J j F",
    "also-breaks": "g J j b",
    "edit-case": "g J j e",
    "export": "x",
    "set-up": "g J j r",
}


@pytest.fixture
def reviewed(tmp_path, reviewer, monkeypatch):
    """The store of format 1, with an imported conversation and a draft beside it."""
    folder = shutil.copytree(HERE.parent / "store" / "format-1", tmp_path / "suite")
    (folder / "rules" / "3.yaml").write_text(DRAFT)
    (tmp_path / "log.json").write_text(json.dumps({"model": "logged", "messages": LOG}))
    reviewer("import", folder, tmp_path / "log.json")
    monkeypatch.chdir(tmp_path.anchor)  # the export dialog names the current folder
    return folder


@pytest.mark.parametrize("size", [SMALL, WIDE], ids=["80x24", "160x48"])
@pytest.mark.parametrize("name", KEYS_TO)
async def test_the_screen_is_as_it_was(reviewed, name, size):
    path = HERE / "screens" / f"{name}.{size[0]}x{size[1]}.txt"
    async with opened(reviewed, size=size) as user:
        await user.press(*KEYS_TO[name].split())

        def drawn():
            return "".join(f"{line.rstrip()}\n" for line in user.lines)

        if os.environ.get("UPDATE_SNAPSHOTS"):
            await asyncio.sleep(0.5)
            path.write_text(drawn(), encoding="utf-8")
        expected = path.read_text(encoding="utf-8")
        for _ in range(100):  # a pane may take another frame to find its size
            if drawn() != expected:
                await asyncio.sleep(0.05)
        assert drawn() == expected
