import json
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from reviewer.model.address import CaseAddress
from reviewer.model.run import AgentVersion
from reviewer.model.verdict import Suggestion
from reviewer.review import marking
from reviewer.workspace.workspace import Workspace
from tests.evidence.verdicts import give, judged
from tests.support.suites import add_run, rewrite


@pytest.fixture
def runs(workspace):
    """Three runs of every case, which pass their checks and which a person found kept."""
    right = {"1/easy": {}, "1/hard": {"guests": [None, 12]}, "2/angry": {"route": "person"}}
    found = [add_run(workspace, address, reply=reply, **more) for address, more in right.items() for reply in "abc"]
    give(workspace, found, "kept")
    return found


def guests(workspace):
    return workspace.folder / "rules" / "1-guests.yaml"


def test_a_suite_that_is_kept_throughout_passes(runs, reviewer, suite):
    assert "Gate passed: 2 of 2 rules" in reviewer("gate", suite).stdout
    assert "Only the choice to hand over was checked in 1 case" in reviewer("gate", suite, "--by", "checks").stdout


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda w, runs: give(w, runs[0], "broken"), "1/easy: broken in 1 of 3 runs"),
        (lambda w, runs: give(w, runs[0], "unsure"), "1/easy: 1 run unsure"),
        (lambda w, runs: give(w, runs[0], "broken", reviewer="bob"), "1/easy: 1 run disputed"),
        (
            lambda w, runs: give(w, runs[0], "broken", rule="2"),
            "Also broken in 1 run of other rules' cases. See 1/easy",
        ),
        (lambda w, runs: add_run(w, reply="d"), "1/easy: 1 run not reviewed"),
        (lambda w, runs: add_run(w, status="failed"), "1/easy: 1 run failed"),
        (lambda w, runs: add_run(w, agent="second", status="failed"), "1/easy: 1 run failed"),
        (lambda w, runs: add_run(w, agent="second", reply="a"), "1/easy: only 1 of 3 runs"),
        (
            lambda w, runs: rewrite(guests(w), "The guests stay null.", "Null."),
            "1/easy: 3 runs judged before the rule or the expectation was reworded",
        ),
        (lambda w, runs: rewrite(guests(w), "I would like", "We want"), "1/easy: not run"),
        (lambda w, runs: rewrite(w.folder / "suite.yaml", "You take", "Take"), "before the prompt changed"),
        (lambda w, runs: marking.set_flag(w, CaseAddress("2/angry"), "Wrong."), "Every case is flagged"),
        (lambda w, runs: guests(w).write_text("{id: 1, kind: may, text: Smile.}"), "It has no cases"),
        (lambda w, runs: shutil.rmtree(w.folder / "rules"), "no accepted rules"),
        (lambda w, runs: (w.data / "verdicts" / "other.json").write_text("{"), "Results may be missing"),
    ],
)
def test_silence_never_passes(runs, workspace, reviewer, suite, spoil, reason):
    spoil(workspace, runs)
    assert reason in reviewer("gate", suite, "--junit", "gate.xml", code=1).stdout
    assert int(ElementTree.parse("gate.xml").getroot().get("failures")) > 0


def test_a_machine_must_have_a_word_on_every_run_and_never_overrules_a_person(runs, workspace, reviewer, suite):
    judged(workspace, [(run, "kept") for run in runs[1:]])
    assert "1 run with no word from the judge" in reviewer("gate", suite, "--by", "judge", code=1).stdout
    judged(workspace, [(runs[0], "kept")])
    reviewer("gate", suite, "--by", "judge")
    give(workspace, runs[0], "broken")
    assert "1 by a person's verdict" in reviewer("gate", suite, "--by", "judge", code=1).stdout


def test_the_cases_threshold_comes_before_the_rules_and_that_before_the_flag(runs, workspace, reviewer, suite):
    give(workspace, runs[0], "broken")
    reviewer("gate", suite, "--threshold", "2 of 3")
    reviewer("gate", suite, "--threshold", "67%", code=1)
    rewrite(guests(workspace), "kind: must-do", "kind: must-do\nthreshold: 4 of 5")
    assert "and 4 of 5 must be kept" in reviewer("gate", suite, "--threshold", "2 of 3", code=1).stdout
    rewrite(guests(workspace), "difficulty: easy", "difficulty: easy\n    threshold: 60%")
    reviewer("gate", suite)
    add_run(workspace, reply="unread")
    reviewer("gate", suite, "--threshold", "0%", code=1)


@pytest.mark.parametrize("threshold", ["6 of 5", "0 of 0", "101%", "0.8", "most", ""])
def test_a_threshold_that_is_no_share_is_refused(reviewer, suite, threshold):
    assert 'like "4 of 5"' in reviewer("gate", suite, "--threshold", threshold, code=2).stderr


def test_flags_narrow_what_is_required(runs, workspace, reviewer, suite):
    give(workspace, add_run(workspace, agent="second"), "kept")
    reviewer("gate", suite, code=1)
    reviewer("gate", suite, "--rule", "2", "--agent", "first")
    assert "2/angry: its runs are by first" in reviewer("gate", suite, "--rule", "2", code=1).stdout
    reviewer("gate", suite, "--agent", "first")
    assert "mix 2 agent versions" in reviewer("gate", suite, "--runs", "1", code=1).stdout
    assert "2/angry: not run" in reviewer("gate", suite, "--runs", "1", "--agent", "second", code=1).stdout


def test_imported_runs_need_no_repeats(workspace, reviewer, suite):
    run = add_run(workspace, "2/angry", score=Suggestion(by="imported", verdict="kept"))
    workspace.add_runs([], [AgentVersion(version=run.agent, name="log", model="log", source="inspect")])
    text = reviewer("gate", suite, "--rule", "2", "--by", "imported", "--runs", "4").stdout
    assert "4 runs were not required of 1 imported case" in text


def test_text_stays_text_in_both_reports(reviewer, suite, home):
    title = "@team <b>x</b> *y* [a](b) `` #1 :tada: www.x.org \x1b \uffff ]]>"
    rule = {"id": "a_b_", "kind": "may", "title": title, "text": "<&>\x01"}
    rule["cases"] = [{"id": "`@me`", "turns": ["Hi"]}, {"id": "odd", "turns": ["Ho"]}]
    (suite / "rules" / "odd.yaml").write_text(json.dumps(rule))
    marking.set_flag(Workspace(suite), CaseAddress("a_b_/odd"), "No \x00 good")
    reviewer("gate", suite, "--junit", "gate.xml", "--markdown", "gate.md", code=1)

    root = ElementTree.parse("gate.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "skipped")] == ["5", "4", "1"]
    assert root[2].get("name") == "Rule a_b_: " + title.replace("\x1b", "␛").replace("\uffff", "<U+FFFF>")

    parts = [part for block in MarkdownIt().parse((home / "gate.md").read_text()) for part in block.children or ()]
    assert {part.type for part in parts} == {"text", "code_inline", "strong_open", "strong_close"}
    literal = {part.content for part in parts if part.type == "code_inline"}
    assert {"@team", "<b>x</b>", "*y*", "[a](b)", "``", "#1", ":tada:", "www.x.org", "a_b_/`@me`"} <= literal


def test_a_closed_pipe_does_not_turn_a_failure_into_a_pass(suite):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "reviewer", "gate", suite], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
