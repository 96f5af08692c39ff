"""The app shows the same with its index fresh, stale, damaged, shared by two processes and absent."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from typing import get_args

import pytest

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.model.verdict import Event, Judgement, Suggestion
from reviewer.presentation.cautions import uncounted_notes, unrun_cases
from reviewer.presentation.status_text import as_json
from reviewer.review import index_building, opening_index
from reviewer.review.index_building import build_index
from reviewer.review.marking import set_flag, undo
from reviewer.review.opening_index import OpeningIndex
from reviewer.review.queue import Order, Queue
from reviewer.storage.index import file_marks, shelf
from reviewer.storage.index.opening_file import BeingBuilt, OpeningFile
from reviewer.tui.app import ReviewerApp
from reviewer.tui.state import filtering
from reviewer.tui.state.session import Session
from reviewer.workspace import saved_results
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import commit, git, say, shown
from tests.support.app import WIDE, User
from tests.support.suites import add_run, rewrite

MORE_CASES = """\
  - {id: unrun, turns: [Is anyone there?]}
  - {id: drafted, draft: true, written_by: model, turns: [Hello.]}
  - {id: wrong, turns: [Good day.]}
  - {id: leaving, turns: [Goodbye.]}
"""
GENERAL = "{id: 3, kind: must-do, text: Say no secret., applies_to: all, checks: [{path: reply, lacks: secret}]}"


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    """So that a few runs fill several of each, and no file is too new to be trusted."""
    monkeypatch.setattr(shelf, "MOST_UNWRITTEN", 3)
    monkeypatch.setattr(saved_results, "_PAGE", 1)
    monkeypatch.setattr(index_building, "_MOST_HELD", 4)
    monkeypatch.setattr(file_marks, "COARSEST_CLOCK_SECONDS", 0)


@pytest.fixture
def writer(suite):
    """It has stored something of every kind, and its files are still its own to add to."""
    complaints = suite / "rules/2-complaints.yaml"
    complaints.write_text(complaints.read_text() + MORE_CASES)
    writer = Workspace(suite)
    cases = ("1/easy", "1/hard", "2/angry", "2/wrong", "2/leaving")
    runs = {at: [add_run(writer, at, reply=f"{at} says {word}") for word in ("yes", "no", "secret")] for at in cases}
    say(writer, runs["1/easy"][0], "kept")
    say(writer, runs["1/easy"][1], "broken", comment="Too curt.", tags=("rude",), reviewer="Ann")
    say(writer, runs["1/easy"][1], "kept", reviewer="ANN")
    say(writer, runs["1/hard"][0], "broken", rule="2")
    say(writer, runs["2/angry"][0], "broken")
    say(writer, runs["2/leaving"][0], "kept")
    set_flag(writer, runs["2/wrong"][0].address, "It tests nothing.")
    played = runs["1/hard"][2]
    writer.add_events([Event(type="badly_played", reviewer="Ann", rule="1", case=played.address, run=played.id)])
    judge(writer, runs["1/hard"][1])
    rewrite(complaints, "id: leaving", "id: left")
    rewrite(complaints, "It goes to a person.", "A person takes over.")
    writer.refresh()
    return writer


def judge(workspace, run):
    said, wording = Suggestion(by="judge", verdict="broken"), workspace.wording_id(run.address, run.rule)
    workspace.add_judgements([Judgement(wording=wording, output=run.output, judge="j", model="fake", suggestion=said)])


def index_file(suite):
    return OpeningFile(suite, suite / "review")


def build(suite):
    time.sleep(0.02)  # a file's times go in steps
    build_index(suite, suite / "review")


def opened(suite):
    return OpeningIndex(suite, None).use(lambda index: Workspace(suite, index=index))


def results(workspace):
    """The totals and the queues come first, while the cases are still unread."""
    totals = workspace.totals.of_suite(patience=0)
    sums = [(rule.outcome, rule.kept, rule.broken, rule.of, rule.reviewed, rule.stale) for rule in totals.rules]
    notes = uncounted_notes(workspace, totals), unrun_cases(workspace, totals), workspace.suspects.find()
    queues = [whole_queue(Queue(workspace, order, blind=blind)) for order in get_args(Order) for blind in (False, True)]
    modes = [(mode.name, len(mode.sightings)) for mode in workspace.failure_modes().ranked]
    status = as_json(workspace, workspace.totals.of_suite())
    return sums, notes, queues, modes, status, shown(workspace), workspace.suite.drafts


def whole_queue(queue):
    while queue.check_more():
        pass
    left, order = queue.left, []
    while (run := queue.next()) and run.id not in order:
        order.append(run.id)
        queue.pass_over(run)
    assert len(order) == left
    return order


def assert_same_as_with_none(workspace):
    assert results(workspace) == results(Workspace(workspace.folder))


@pytest.mark.parametrize("has_general_rule", [False, True])
def test_fresh(suite, writer, has_general_rule):
    if has_general_rule:
        (suite / "rules/3.yaml").write_text(GENERAL)
    build(suite)
    workspace = opened(suite)
    assert workspace.saved and not workspace.saved.changed and not workspace.store.bytes_in_doubt
    assert_same_as_with_none(workspace)


def test_only_the_case_that_comes_first_is_read(suite, writer):
    build(suite)
    session = Session(Queue(opened(suite), "suite"), AgentSettings())
    assert (session.run.address, session.workspace.totals.of_suite(patience=0).reviewed) == ("1/easy", 2)
    assert session.workspace.store.runs.summaries.held_in("2/wrong") == 0


def test_a_blind_queue_is_not_taken_for_another_reviewer(suite, writer):
    build(suite)
    indexed = Workspace(suite, reviewer="Ann", index=index_file(suite).open())
    own = whole_queue(Queue(Workspace(suite, reviewer="Ann"), blind=True))
    assert whole_queue(Queue(indexed, blind=True)) == own != whole_queue(Queue(opened(suite), blind=True))


def test_absent(suite, writer):
    build(suite)
    shutil.rmtree(index_file(suite).path.parent)
    assert opened(suite).saved is None
    assert_same_as_with_none(opened(suite))


def in_place(folder, old, new):
    """Keeps the file's size, its inode and its time of last change."""
    (path,) = (path for path in folder.iterdir() if old in path.read_text())
    before = path.stat()
    rewrite(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def other(writer):
    return Workspace(writer.folder, reviewer="Bo")


ADDITIONS = {
    "a run": lambda writer: add_run(writer, "2/unrun"),
    "a run in a new file": lambda writer: add_run(other(writer), "1/easy"),
    "a verdict": lambda writer: say(writer, writer.runs_of("1/hard")[1], "broken", comment="No.", tags=("lost",)),
    "a verdict in a new file": lambda writer: say(other(writer), writer.runs_of("2/angry")[1], "kept"),
    "an undo": lambda writer: [undo(writer) for _ in range(4)],
    "a run of another version": lambda writer: add_run(writer, agent="second"),
    "a suggestion": lambda writer: judge(writer, writer.runs_of("1/easy")[2]),
}
CHANGES = {
    "a verdict edited": lambda writer: in_place(writer.data / "verdicts", '"broken"', '"unsure"'),
    "a run edited": lambda writer: in_place(writer.data / "runs", "1/easy says yes", "1/easy says nay"),
    "a rule edited": lambda writer: in_place(writer.folder / "rules", "guests stay null", "guests stay none"),
    "a rule added": lambda writer: (writer.folder / "rules/3.yaml").write_text(GENERAL),
    "a rule removed": lambda writer: (writer.folder / "rules/2-complaints.yaml").unlink(),
    "verdicts removed": lambda writer: shutil.rmtree(writer.data / "verdicts"),
    "runs removed": lambda writer: shutil.rmtree(writer.data / "runs"),
}


@pytest.mark.parametrize("name", [*ADDITIONS, *CHANGES])
def test_stale(suite, writer, name):
    build(suite)
    before = results(opened(suite))
    (ADDITIONS | CHANGES)[name](writer)
    workspace = opened(suite)
    assert (workspace.store.index is not None) == (name in ADDITIONS)
    assert before != results(workspace) == results(Workspace(suite))


@pytest.mark.parametrize("name", [*ADDITIONS, "a rule edited", "a rule added", "verdicts removed"])
def test_going_stale_while_it_is_open(suite, writer, name):
    build(suite)
    workspace = opened(suite)
    queue = Queue(workspace)
    assert queue.next() and workspace.totals.of_suite(patience=0).runs
    (ADDITIONS | CHANGES)[name](writer)
    assert workspace.refresh()
    assert whole_queue(queue) == whole_queue(Queue(Workspace(suite)))
    assert_same_as_with_none(workspace)


def test_a_checkout_there_and_back(suite, writer):
    git(suite, "init")
    commit(suite)
    git(suite, "tag", "before")
    ADDITIONS["a verdict"](writer)
    add_run(writer)
    commit(suite)
    git(suite, "tag", "after")
    build(suite)
    git(suite, "checkout", "before")
    git(suite, "checkout", "after")
    assert opened(suite).saved and opened(suite).store.bytes_in_doubt
    assert_same_as_with_none(opened(suite))
    git(suite, "checkout", "before")
    assert_same_as_with_none(opened(suite))


@pytest.mark.parametrize("keeps_its_time", [False, True])
@pytest.mark.parametrize("kept", [0, 100, 5000])
def test_overwritten(suite, writer, kept, keeps_its_time):
    build(suite)
    path = index_file(suite).path
    before, data = path.stat(), path.read_bytes()
    path.write_bytes(data[:kept] + b"\xa5" * (len(data) - kept))
    if keeps_its_time:
        os.utime(path, (before.st_atime, before.st_mtime))
    assert_same_as_with_none(opened(suite))


@pytest.mark.parametrize("shelf_name", ["runs", "events", "cases", "results by case", "queue"])
def test_damage_that_is_met_later_is_an_error_and_no_answer(suite, writer, shelf_name):
    build(suite)
    workspace = opened(suite)
    with closing(sqlite3.connect(index_file(suite).path, isolation_level=None)) as connection:
        connection.execute("UPDATE entries SET checksum = checksum + 1 WHERE shelf = ?", [shelf_name])
    workspace.store.index._connection.execute("PRAGMA shrink_memory")  # or it would go by the pages that it has
    with pytest.raises(UserError, match="The index is damaged"):
        results(workspace)
    assert workspace.refresh() and not workspace.is_index_lost
    assert_same_as_with_none(workspace)


def test_shared_by_two_processes(suite, writer, start):
    build(suite)
    workspace = opened(suite)
    builder = start("reviewer.review.index_building", suite, suite / "review")
    marker = start("reviewer", "mark", suite, writer.runs_of("1/hard")[1].id, "--as", "broken", "--reviewer", "Bo")
    say(workspace, workspace.runs_of("2/angry")[1], "kept")
    built = index_file(suite).path.stat().st_ino
    assert (marker.wait(), builder.wait()) == (0, 0) and index_file(suite).path.stat().st_ino != built
    assert workspace.refresh() and workspace.saved and opened(suite).saved
    assert_same_as_with_none(workspace)
    assert_same_as_with_none(opened(suite))


def test_one_builds_at_a_time(suite, writer):
    with index_file(suite).replacing(), pytest.raises(BeingBuilt):
        build(suite)


def test_undo_goes_back_into_what_is_indexed(suite, writer):
    build(suite)
    workspace = opened(suite)
    (said,) = say(workspace, workspace.runs_of("2/angry")[1], "kept")
    assert undo(workspace) == [said]
    assert [event.type for event in undo(workspace)] == ["flag"]


@pytest.mark.parametrize("typed", ["verdict:disputed,kept", "secret", "tag:rude", "rule:2 verdict:none"])
def test_a_filter_finds_the_same_a_step_at_a_time(suite, writer, monkeypatch, typed):
    monkeypatch.setattr(filtering, "_SECONDS_BEFORE_GOING_ON", 0)
    build(suite)
    indexed, plain = (Session(Queue(each), AgentSettings()) for each in (opened(suite), Workspace(suite)))
    filtering.set_filter(plain, typed)
    filtering.set_filter(indexed, typed)
    assert indexed.searching
    filtering.go_on_searching(indexed, seconds=60, may_end=True)
    assert (indexed.outline.cases, indexed.queue.left) == (plain.outline.cases, plain.queue.left)


async def test_a_person_reviews_while_it_is_built(suite, writer, monkeypatch):
    monkeypatch.setattr(opening_index, "LARGE_BYTES", 0)
    session = Session(Queue(opened(suite)), AgentSettings())
    session.opening_index, run = OpeningIndex(suite, None), session.run
    session.renew_index()
    async with ReviewerApp(session).run_test(size=WIDE) as pilot:
        user = User(pilot)
        await user.sees("indexing")
        await user.press("y")
        await user.until(lambda: "indexing" not in user.screen)
    workspace = opened(suite)
    assert workspace.saved and workspace.standing(workspace.summaries[run.id]).verdict == "kept"
