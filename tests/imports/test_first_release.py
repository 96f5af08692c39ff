"""first_release/suite is what the first release made of first_release/log.jsonl. A script marked each run broken."""

import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "first_release"


@pytest.mark.parametrize("rule_was_deleted", [False, True])
def test_importing_the_log_again_adds_no_run_and_strands_no_verdict(bring, reviewer, rule_was_deleted):
    shutil.copytree(FOLDER / "suite", bring.folder)
    cases = bring.cases
    if rule_was_deleted:
        next((bring.folder / "rules").glob("*.yaml")).unlink()
    said = bring(FOLDER / "log.jsonl")
    assert "Already there: 8 runs." in said and "Left as an earlier release stored them: 6 runs." in said
    assert len(bring.runs) == 8 and bring.cases == cases
    assert len(reviewer("export", bring.folder, "--verdict", "broken").stdout.splitlines()) == 8
