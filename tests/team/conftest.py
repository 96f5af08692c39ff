import json

import pytest

from reviewer.workspace.workspace import Workspace
from tests.support.suites import add_run, write_suite
from tests.team.books import Book


@pytest.fixture
def many(tmp_path):
    """A workspace with 30 more cases, 3/c0 to 3/c29, and no runs."""
    folder = write_suite(tmp_path / "many")
    cases = [{"id": f"c{n}", "written_by": "model", "turns": [f"A table for day {n}."]} for n in range(30)]
    rule = {"id": "3", "kind": "must-do", "written_by": "model", "text": "Be brief.", "cases": cases}
    (folder / "rules" / "3.yaml").write_text(json.dumps(rule))
    return Workspace(folder)


@pytest.fixture
def runs(many):
    """One of each of those cases."""
    return [add_run(many, f"3/c{n}") for n in range(30)]


@pytest.fixture
def export(suite, home, reviewer):
    def write(*flags, name="out.xlsx"):
        reviewer("export", suite, "-o", name, *flags)
        return Book(home / name)

    return write
