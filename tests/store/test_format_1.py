"""What the store in format-1/ must open as, in every version to come."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from reviewer.model.run_summary import summarise
from reviewer.review.history import describe, history
from reviewer.storage.summary_row import to_row
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import files, say
from tests.support.suites import rewrite

KEPT = Path(__file__).with_name("format-1")
ANN, BOB = "Made-up Ann", "Made-up Bob"
DISPUTED, SETTLED, STALE = "rf31ddba6e77f45", "ra4f380f09139cd", "r1e18090b992b74"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(KEPT, tmp_path / "old")


def test_it_was_not_regenerated():
    stored = [path.read_bytes() for path in sorted(KEPT.rglob("*")) if path.suffix in (".yaml", ".json", ".jsonl")]
    assert hashlib.sha256(b"".join(stored).replace(b"\r\n", b"\n")).hexdigest()[:16] == "1537fe16341a8d8b"


def test_its_totals(old, reviewer):
    result = reviewer("status", old, "--json")
    rules = json.loads(result.stdout)["rules"]
    fields = ("id", "outcome", "runs", "failed", "reviewed", "stale", "stayed", "confidence", "flagged")
    assert [(rule["id"], rule["kept"], rule["of"]) for rule in rules] == [("1", 1, 2), ("2", 0, 0)]
    assert [tuple(case[field] for field in fields) for rule in rules for case in rule["cases"]] == [
        ("easy", "kept", 3, 0, 3, 0, 3, [0.8, 0.8], False),
        ("hard", "broken", 3, 0, 2, 1, 3, [0.9, 0.9], False),
        ("angry", "open", 2, 1, 0, 0, 0, [0.9, 0.9], True),
    ]
    assert result.stderr == ""
    assert files(old) == {old / path.relative_to(KEPT): data for path, data in files(KEPT).items()}


def test_its_labelled_set(old, reviewer):
    rows = [json.loads(line) for line in reviewer("export", old, "--all").stdout.splitlines()]
    found = [
        (row["agent"]["name"], row["rule"]["id"], row["case"]["id"], row["status"], row["verdict"]) for row in rows
    ]
    assert found == [
        *[("first", "1", "easy", "complete", "kept")] * 3,
        *[("second", "1", "easy", "complete", "kept")] * 3,
        ("first", "1", "hard", "complete", "disputed"),
        ("first", "2", "hard", "complete", "unsure"),
        ("first", "1", "hard", "complete", "broken"),
        ("first", "1", "hard", "complete", None),
        ("first", "2", "angry", "complete", "broken"),
        *[("first", "2", "angry", "complete", None)] * 2,
        *[("second", "2", "angry", status, None) for status in ("complete", "invalid", "failed")],
    ]
    assert [rows[n]["verdicts"][0]["via"] for n in (0, 3, 6, 10)] == ["group", "carried", "app", "command"]
    settled = rows[8]
    assert settled["messages"][0]["content"].startswith("You take restaurant bookings.")
    assert [turn["profile"]["guests"] for turn in settled["turns"]] == [3, 12]
    assert settled["turns"][1]["reply"] == "Twelve it is. À bientôt!"
    assert [(s["by"], s["verdict"]) for s in settled["suggestions"]] == [("checks", "broken"), ("judge", "kept")]


def test_its_history(old):
    workspace = Workspace(old)

    def told(run_id):
        found = history(workspace, workspace.summaries[run_id])
        return [(h.event.reviewer, describe(h.event), h.event.comment, h.state.partition(" ")[0]) for h in found]

    assert told(DISPUTED) == [
        (ANN, "kept", "", ""),
        (ANN, "unsure under rule 2", "", ""),
        (ANN, "broken", "", "undone"),
        (BOB, "broken", "", ""),
    ]
    assert told(SETTLED) == [
        (ANN, "broken, turn 1, profile.guests", "", "overruled"),
        (ANN, "comment", "Years are not guests – really.", ""),
        (BOB, "kept", "", "overruled"),
        (ANN, "settled as broken", "Three is wrong.", ""),
    ]
    assert told(STALE) == [(ANN, "kept", "", "stale")]


def test_its_hashes_are_still_made_the_same_way(old):
    workspace = Workspace(old)
    for run in workspace.summaries.values():
        assert to_row(summarise(workspace.run(run.id), run.clock)) == to_row(run)
    judged = history(workspace, workspace.summaries[STALE])[0].judged
    rewrite(old / "rules" / "1-guests.yaml", workspace.cases["1/hard"][1].expect, judged.expect)
    workspace.refresh()
    assert workspace.standing(workspace.summaries[STALE]).verdict == "kept"


def test_work_goes_on_in_it(old):
    before, workspace = files(old), Workspace(old, reviewer=BOB)
    say(workspace, run := workspace.summaries[DISPUTED], "kept")
    assert Workspace(old).standing(run).verdict == "kept"
    assert before.items() < files(old).items()
