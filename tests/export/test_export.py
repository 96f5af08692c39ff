import json
import os
import subprocess
import sys

import pytest

from reviewer.exchange.exporting import FORMATS, Export, ExportOptions
from reviewer.model.address import CaseAddress
from reviewer.model.run import Run
from reviewer.review.marking import set_flag, settle
from tests.export.sample import TRAPS, fill, judge, lines
from tests.support.suites import add_run, rewrite


def test_a_line_has_the_run_its_verdicts_and_its_suggestions(workspace, export):
    run = judge(workspace, add_run(workspace, guests=3), "broken", comment="Guessed.")
    add_run(workspace)
    (line,), told = export()
    assert (line["format"], line["run"], line["status"], line["verdict"]) == (1, run.id, "complete", "broken")
    assert line["rule"] == {"id": "1", "kind": "must-do", "text": workspace.rules["1"].text, "written_by": "model"}
    assert (line["case"]["id"], line["case"]["route"], line["agent"]["name"]) == ("easy", "agent", "first")
    assert line["messages"] == workspace.run(run.id).messages
    assert list(line["turns"][0]) == ["profile", "reply", "route", "confidence", "confidence_from"]
    assert [(v["reviewer"], v["comment"], v["via"]) for v in line["verdicts"]] == [("script", "Guessed.", "app")]
    assert line["suggestions"] == [{"by": "checks", "verdict": "broken", "why": "profile.guests is 3, expected null"}]
    assert told == "Wrote 1 row.\nLeft out 1 run:\n  1 with no verdict\n"


def test_a_line_is_enough_to_rebuild_its_run(workspace, export):
    judge(fill(workspace), add_run(workspace, reply="half \ud83d"), "kept")
    rows, _ = export()
    for line in rows:
        rest = json.loads(line["restore"])
        turns = [shown | more for shown, more in zip(line["turns"], rest["turns"], strict=True)]
        shown = {key: line[key] for key in ("status", "error", "messages")}
        assert Run(id=line["run"], turns=turns, **shown, **rest["run"]) == workspace.run(line["run"])
    assert ["instructions" in json.loads(line["restore"])["suite"] for line in rows] == [True] + [False] * 8


def test_all_has_stale_failed_and_orphaned_runs(workspace, export):
    judge(workspace, add_run(workspace), "kept")
    add_run(workspace, status="failed")
    judge(workspace, add_run(workspace, "2/angry"), "broken")
    rewrite(workspace.folder / "rules/1-guests.yaml", "stays null until", "is empty until")
    (workspace.folder / "rules/2-complaints.yaml").unlink()
    assert export() == ([], "Wrote 0 rows.\nLeft out 3 runs:\n  2 with a stale verdict\n  1 failed\n")
    (stale, failed, orphan), _ = export("--all")
    assert (stale["verdict"], stale["verdicts"], stale["stale"]) == (None, [], True)
    (old,) = json.loads(stale["restore"])["history"]
    assert (old["verdict"], old["stale"]) == ("kept", True) and "stays null until" in old["judged"]["text"]
    assert (failed["status"], failed["error"], failed["suggestions"]) == ("failed", "The server is down.", [])
    assert orphan["rule"] == {"id": "2", "kind": None, "text": None, "written_by": None}


def test_settlements_flags_and_carried_verdicts_are_kept(workspace, export):
    run = judge(workspace, judge(workspace, add_run(workspace), "kept"), "broken", reviewer="other")
    settle(workspace, run, "kept", "Agreed.")
    add_run(workspace, agent="second")
    set_flag(workspace, CaseAddress("1/easy"), "Too easy.")
    (first, second), _ = export()
    *verdicts, settlement = json.loads(first["restore"])["history"]
    assert first["verdict"] == "kept" and settlement["targets"] == [event["id"] for event in verdicts]
    assert [verdict["via"] for verdict in second["verdicts"]] == ["carried", "carried"]
    assert [event["type"] for event in json.loads(second["restore"])["carried"]] == ["verdict", "verdict", "settle"]
    assert second["flagged"] and json.loads(second["restore"])["flag"]["comment"] == "Too easy."


def test_filters(workspace, export, reviewer):
    also = judge(workspace, judge(workspace, add_run(workspace), "kept"), "broken", rule="2")
    other = judge(workspace, add_run(workspace, "2/angry", agent="second"), "unsure")

    def found(*flags):
        return [(line["run"], line["rule"]["id"]) for line in export(*flags)[0]]

    assert found() == found("--rule", 1, "--rule", 2) == [(also.id, "1"), (also.id, "2"), (other.id, "2")]
    assert found("--rule", 2) == found("--verdict", "broken", "--verdict", "unsure") == found()[1:]
    assert found("--agent", "second") == [(other.id, "2")]
    assert "There is no rule '9'" in reviewer("export", workspace.folder, "--rule", 9, code=2).stderr


def test_the_split_is_by_case_seeded_and_stable(workspace, reviewer, home):
    def sides(seed):
        reviewer("export", workspace.folder, "--all", "--split", 0.5, "--seed", seed, "-o", "set.jsonl")
        train, test = (lines((home / f"set.{side}.jsonl").read_text()) for side in ("train", "test"))
        assert len(train) + len(test) == len(workspace.summaries)
        return tuple(frozenset(line["case"]["id"] for line in side) for side in (train, test))

    fill(workspace)
    before = [sides(seed) for seed in range(3)]
    fill(workspace)
    assert [sides(seed) for seed in range(3)] == before
    assert len(set(before)) > 1 and not any(train & test for train, test in before)
    assert "give -o FILE" in reviewer("export", workspace.folder, "--split", 0.5, code=2).stderr
    assert "between 0 and 1" in reviewer("export", workspace.folder, "--split", 20, "-o", "x", code=2).stderr


@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize("name", ["suite.yaml", "rules/new.yaml", "review/runs/new.jsonl", "link"])
def test_no_file_of_the_suite_is_written_over(workspace, reviewer, command, name):
    folder = fill(workspace).folder
    (folder / "link").symlink_to(next((folder / "review/verdicts").iterdir()))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert "Choose another place" in reviewer(command, folder, "-o", folder / name, code=2).stderr
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


def test_a_failed_write_leaves_the_old_file(workspace, reviewer, home, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    fill(workspace)
    (home / "set.jsonl").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    assert "Not saved" in reviewer("export", workspace.folder, "-o", "set.jsonl", code=2).stderr
    assert [(path.name, path.read_text()) for path in home.iterdir()] == [("set.jsonl", "old")]
    assert "no folder" in reviewer("export", workspace.folder, "-o", "missing/set.jsonl", code=2).stderr


def test_output_is_utf8_in_any_locale_and_a_closed_pipe_ends_quietly(workspace):
    judge(fill(workspace), add_run(workspace, "2/angry", reply="long " * 100_000), "kept")
    command = [sys.executable, "-m", "reviewer", "export", workspace.folder]
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as process:
        first = process.stdout.readline().decode()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert "日本語" in first and lines(first)[0]["turns"][0]["reply"] == TRAPS


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("jsonl", "xlsx")])
def test_half_a_surrogate_pair_never_reaches_another_tool(workspace, reviewer, name):
    judge(workspace, add_run(workspace, status="invalid", reply="half \ud83d"), "broken")
    judge(workspace, add_run(workspace), "kept")
    text = reviewer("export", workspace.folder, "--format", name).stdout
    assert "\\ud83d" not in text and ("half " in text or name == "sft")


def test_a_snapshot_is_written_as_it_was_taken(workspace, home):
    run = judge(workspace, add_run(workspace), "kept")
    export = Export(workspace, ExportOptions())
    judge(workspace, run, "broken")
    judge(workspace, add_run(workspace), "kept")
    rewrite(workspace.folder / "rules/1-guests.yaml", "stays null until", "is empty until")
    workspace.refresh()
    assert export.to_file(home / "set.jsonl").lines() == [f"Wrote 1 row to {home / 'set.jsonl'}."]
    assert [line["verdict"] for line in lines((home / "set.jsonl").read_text())] == ["kept"]
