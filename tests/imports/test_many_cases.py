"""A rule's cases are written a batch at a time. The file must come out as if they were written at once."""

import shutil

import pytest

from reviewer.suites.edits import long_case_list
from tests.imports.samples import chat, tree

HEAD = "id: 1\nkind: must-do\n"
TEXT = "text: Be kind.\n"
CASES = "cases:\n  - id: own\n    turns: [Hi]\n"
LAYOUTS = {
    "a new rule": None,
    "no cases": (HEAD + TEXT).encode(),
    "usual": (HEAD + TEXT + CASES).encode(),
    "not indented": (HEAD + TEXT + "cases:\n- id: own\n  turns: [Hi]\n").encode(),
    "cases first": (HEAD + CASES + TEXT).encode(),
    "a comment at the end": (HEAD + TEXT + CASES + "# The end\n").encode(),
    "on one line": (HEAD + TEXT + "cases: [{id: own, turns: [Hi]}]\n").encode(),
    "Windows": (HEAD + TEXT + CASES).replace("\n", "\r\n").encode(),
    "UTF-16": (HEAD + TEXT + CASES).encode("utf-16"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_batches_give_the_same_file(bring, monkeypatch, layout):
    log = bring.lines(*(chat(f"Frage {number}: größer?\n- id: {number}\n") for number in range(7)))
    written = []
    for size in (100, 2):
        monkeypatch.setattr(long_case_list, "CASES_IN_A_BATCH", size)
        shutil.rmtree(bring.folder, ignore_errors=True)
        if LAYOUTS[layout]:
            (bring.folder / "rules").mkdir(parents=True)
            (bring.folder / "suite.yaml").write_text("name: Made\n")
            (bring.folder / "rules/1.yaml").write_bytes(LAYOUTS[layout])
        assert "7 cases" in bring(log, "--rule", "1")
        assert sum(case.written_by == "imported" for case in bring.cases) == 7
        assert "Nothing was added" in bring(log, "--rule", "1")
        written.append(next((bring.folder / "rules").iterdir()).read_bytes())
    assert written[0] == written[1]


def test_a_mistake_in_a_late_batch_is_named_and_nothing_is_written(bring, reviewer, suite, monkeypatch):
    rows = [f"1,c{number},Hello" for number in range(6)]
    sheet = bring.file("\n".join(["rule,id,message", *rows, "1,last,Hello"]), "cases.csv")
    monkeypatch.setattr(long_case_list, "CASES_IN_A_BATCH", 2)
    monkeypatch.setattr("reviewer.suites.validation.rule_validation._id_fault", lambda id: id == "last" and "Bad id.")
    before = {path: path.read_bytes() for path in suite.rglob("*.yaml")}
    said = reviewer("import", suite, sheet, code=2).stderr
    assert "Nothing was imported" in said and ".yaml:" in said and "Bad id." in said
    assert {path: path.read_bytes() for path in suite.rglob("*.yaml")} == before


@pytest.mark.parametrize("is_new", [True, False])
def test_a_dry_run_refuses_a_rule_file_that_would_be_too_large(bring, home, monkeypatch, is_new):
    if not is_new:
        bring(bring.lines(chat()))
    log = bring.lines(*(chat(f"Question {number}. " * 20) for number in range(7)))
    monkeypatch.setattr(long_case_list, "CASES_IN_A_BATCH", 2)
    before = tree(home)
    assert "Would import 7 runs" in bring.dry(log)
    monkeypatch.setattr("reviewer.suites.suite_files.MAX_BYTES", 1500)
    said = bring(log, "--dry-run", code=2)
    assert "Split it into several rules." in said and tree(home) == before
    assert said == bring(log, code=2)
