"""Notes and failure modes through the commands."""

import csv
import io
import json
import shutil

import pytest

from reviewer.basics.errors import UserError
from reviewer.review import marking
from reviewer.review.filters import parse_filter
from reviewer.review.grouping import rename_mode
from reviewer.review.tag_filter import tag_term
from reviewer.workspace.workspace import Workspace
from tests.support.suites import add_run, rewrite


@pytest.fixture
def runs(workspace):
    return [add_run(workspace, "1/hard", reply=f"Reply {number}.").id for number in range(3)]


@pytest.fixture
def ranking(reviewer):
    def read(suite):
        return [(each["tag"], each["runs"]) for each in json.loads(reviewer("status", suite, "--json").stdout)["tags"]]

    return read


@pytest.fixture
def lines(reviewer, suite):
    return lambda *flags: [json.loads(line) for line in reviewer("export", suite, *flags).stdout.splitlines()]


def test_tags_are_ranked_by_runs_whatever_their_case_and_spacing(reviewer, suite, runs, ranking, lines):
    reviewer("mark", suite, runs[0], "--as", "broken", "--tag", "curt", "--tag", "Made up")
    reviewer("mark", suite, runs[0], runs[1], "--tag", " made   UP", "--reviewer", "bob")
    assert ranking(suite) == [("Made up", 2), ("curt", 1)]
    [line] = lines()
    assert (line["format"], line["verdicts"][0]["tags"]) == (2, ["curt", "Made up"])
    assert line["failure_modes"] == [{"tag": "Made up", "runs": 2}, {"tag": "curt", "runs": 1}]
    assert "1 with a note or a failure mode but no verdict" in reviewer("export", suite).stderr
    assert "tester has no tag 'Made up'" in reviewer("mark", suite, runs[1], "--untag", "madeup", code=2).stderr
    reviewer("mark", suite, runs[0], "--untag", "CURT")
    assert ranking(suite) == [("Made up", 2)]
    assert "needs a name" in reviewer("mark", suite, runs[0], "--tag", " ", code=2).stderr


def test_a_plain_verdict_stays_in_format_1(reviewer, suite, runs, lines):
    reviewer("mark", suite, runs[0], "--as", "broken", "--comment", "Wrong.")
    reviewer("mark", suite, runs[0], "--as", "broken")
    [line] = lines()
    assert (line["format"], line["verdicts"][0]["comment"]) == (1, "Wrong.")
    assert [line["verdicts"][0][key] for key in ("tags", "correction", "corrected_calls", "in_view")] == [
        [],
        "",
        "",
        "",
    ]


def test_notes_tags_and_a_correction_outlast_a_rewording_and_a_later_verdict(reviewer, suite, runs, lines):
    reviewer("mark", suite, runs[0], "--comment", "Too short.", "--turn", 2)
    reviewer("mark", suite, runs[0], "--comment", "No greeting.", "--turn", 1, "--tag", "curt")
    reviewer("mark", suite, runs[0], "--as", "broken", "--turn", 2, "--correction", "Twelve.", "--comment", "Lost it.")
    rewrite(suite / "rules" / "1-guests.yaml", "stays null until", "is unknown until")
    reviewer("mark", suite, runs[0], "--as", "broken", "--turn", 1)
    [line] = lines()
    notes = [(note["turn"], note["text"], note["tags"]) for note in line["notes"]]
    assert notes == [(1, "No greeting.", ["curt"]), (2, "Too short.", []), (2, "Lost it.", [])]
    assert line["verdicts"][0]["tags"] == ["curt"] and "Twelve." in line["verdicts"][0]["correction"]
    fresh = Workspace(suite)
    assert fresh.standing(fresh.summaries[runs[0]]).opinions["tester"].turn == 2
    [row] = csv.DictReader(io.StringIO(reviewer("export", suite, "--format", "csv").stdout))
    assert row["failure_modes"] == "curt (1 run)"
    assert row["all_notes"] == "tester, turn 1: No greeting.\ntester, turn 2: Too short.\ntester, turn 2: Lost it."


def test_a_merge_reaches_a_clone_and_survives_export(reviewer, suite, runs, ranking, tmp_path):
    reviewer("mark", suite, runs[0], "--tag", "lies", "--comment", "Not so.", "--rule", 2)
    reviewer("mark", suite, runs[1], "--tag", "made up")
    clone = shutil.copytree(suite, tmp_path / "clone")
    assert "Merged “lies” into “made up”" in reviewer("mark", suite, "--rename-tag", "Lies", "MADE UP").output
    reviewer("mark", clone, runs[2], "--tag", "lies", "--reviewer", "bob")
    shutil.copytree(clone / "review", suite / "review", dirs_exist_ok=True)
    assert ranking(suite) == [("made up", 3)]
    reviewer("export", suite, "--all", "--rule", 1, "-o", tmp_path / "set.jsonl")
    for _ in range(2):
        reviewer("import", tmp_path / "other", tmp_path / "set.jsonl")
    other = Workspace(tmp_path / "other")
    assert ranking(other.folder) == [("made up", 3)] and len(list(other.events)) == 4
    assert [note.text for note in other.notes(other.summaries[runs[0]]).notes] == ["Not so."]


def test_names_can_be_swapped_and_renames_undone(reviewer, suite, runs, ranking):
    reviewer("mark", suite, *runs[:2], "--tag", "a")
    reviewer("mark", suite, runs[2], "--tag", "b")
    workspace = Workspace(suite)
    for old, new in [("a", "c"), ("b", "a"), ("c", "b"), ("b", "B")]:
        rename_mode(workspace, old, new)
    reviewer("mark", suite, runs[2], "--tag", "a")
    assert ranking(suite) == [("B", 2), ("a", 1)]
    marking.undo(workspace), marking.undo(workspace)
    assert ranking(suite) == [("c", 2), ("a", 1)]


def test_tags_go_with_a_carried_verdict_and_not_with_an_old_run(reviewer, suite, workspace, runs, ranking):
    reviewer("mark", suite, *runs[:2], "--as", "broken", "--tag", "curt")
    workspace.refresh()
    add_run(workspace, "1/hard", agent="second", reply="Reply 0.")
    assert ranking(suite) == [("curt", 1)]


def test_the_filter_takes_names_with_spaces_and_blind_mode_only_ones_own(reviewer, suite, runs):
    reviewer("mark", suite, runs[0], "--tag", "made up", "--tag", "late, again")
    reviewer("mark", suite, runs[1], "--tag", "made up fee", "--comment", "pricey", "--reviewer", "bob")
    workspace = Workspace(suite)

    def found(typed, blind=False):
        matches = parse_filter(workspace, typed, blind).runs(workspace, workspace.totals.of_case("1/hard"))
        return [runs.index(run.id) for run in matches or []]

    assert found("tag:Made Up") == found('tag:"made up" verdict:none') == found("tag:late, again") == [0]
    assert found("tag:made up fee") == found("pricey tag:any") == [1]
    assert found("tag:made up,made up fee") == [0, 1] and found("tag:none") == [2]
    assert found("pricey", blind=True) == [] and found("tag:any", blind=True) == [0]
    with pytest.raises(UserError, match=r"no failure mode 'nope'\. There are: late, again, made up\.$"):
        found("tag:nope", blind=True)
    marking.mark(workspace, [marking.Mark(workspace.summaries[runs[0]], None, tags=("None",))])
    assert found(tag_term("None")) == [0] and found("tag:none") == [2]


def test_the_report_ranks_failure_modes_with_examples_as_text(reviewer, suite, runs, tmp_path):
    reviewer("mark", suite, runs[0], "--tag", "curt")
    reviewer("mark", suite, *runs[1:], "--tag", "<b>odd", "--comment", "<i>Why?", "--turn", 2)
    reviewer("mark", suite, runs[1], "--comment", "And this.", "--turn", 1)
    reviewer("report", suite, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    section = page[page.index('id="failure-modes"') : page.index("All rules at a glance")]
    assert (
        section.index("&lt;b&gt;odd")
        < section.index("&lt;i&gt;Why?")
        < section.index("Reply 1.")
        < section.index("curt")
    )
    assert "1 note is in no failure mode yet" in section and "And this." in page and "<b>odd" not in page
