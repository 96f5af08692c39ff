"""A workbook's round trip through LibreOffice. That is slow to start, so pytest runs this file only if it is named."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from reviewer.formats.sheets import read_sheet
from tests.support.suites import add_run, rewrite
from tests.team.books import LONG, TRAPS, opinions

SYSTEM_PYTHON = "/usr/bin/python3"  # where Debian puts LibreOffice's `uno`


def has_libreoffice():
    can_try = shutil.which("soffice") and Path(SYSTEM_PYTHON).exists()
    return can_try and subprocess.run([SYSTEM_PYTHON, "-c", "import uno"], capture_output=True).returncode == 0


def test_through_libreoffice(suite, workspace, home, export, reviewer):
    if not has_libreoffice():
        pytest.skip("needs LibreOffice and its Python bridge: apt install libreoffice-calc python3-uno")
    rewrite(suite / "rules/1-guests.yaml", "id: 1\n", 'id: "007"\n')
    rewrite(suite / "rules/1-guests.yaml", "stays null until", "stays _x000D_ _x0041_ until")
    workspace.refresh()
    runs = {add_run(workspace, "007/easy", reply=trap, id=f"00{n}e5"): trap for n, trap in enumerate(TRAPS)}
    runs[add_run(workspace, "007/easy", reply=LONG)] = "Long."
    book = export("--blind")
    assert {cell.data_type for sheet in book.book for row in sheet for cell in row if cell.value} == {"s"}
    answers = {run.id: {"Verdict": "broken", "Comment": trap, "Turn": "1"} for run, trap in runs.items()}
    answers["000e5"]["Reviewer"] = "Zoë"
    script = Path(__file__).with_name("libreoffice_edit.py")
    arguments = [book.path, home / "back.xlsx", home / "office", json.dumps(answers)]
    seen = json.loads(subprocess.check_output([SYSTEM_PYTHON, script, *arguments], timeout=120))
    assert seen["choices"] == '"kept";"broken";"unsure";"does not apply"' and 100 < seen["tallest_row"] < 409

    saved = {row.cells["run"]: row.cells for row in read_sheet(home / "back.xlsx", ("run", "verdict")).rows}
    assert list(saved) == book.runs[::-1]
    assert all(f"Agent: {trap}\n" in saved[run.id]["transcript"] for run, trap in runs.items() if trap in TRAPS)
    assert "Saved 11 verdicts, by Zoë" in reviewer("mark", suite, "--from", "back.xlsx").stderr
    for run, trap in runs.items():
        given = opinions(suite, run)["Zoë"]
        assert (given.verdict, given.comment, given.turn, given.in_view) == ("broken", trap, 1, "no suggestion")
