"""The search index finds what reading every run finds, whatever state it is in."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

import pytest

from reviewer.model.searched_text import run_text
from reviewer.review import first_matches, word_search
from reviewer.review.filters import parse_filter
from reviewer.review.marking import Mark, mark
from reviewer.review.queue import Queue
from reviewer.review.word_search import WordSearch, text_index
from reviewer.storage.index import text_index as tables
from reviewer.storage.index import text_search
from reviewer.tui.state import filtering
from reviewer.workspace.workspace import Workspace
from tests.support.app import opened
from tests.support.suites import add_run

REPLIES = [
    ("1/easy", "Lovely WEATHER on the Straße."),
    ("1/easy", "予約は七時です。ΣΊΣΥΦΟΣ in İstanbul 🙂"),
    ("1/hard", "He said \"NEAR\" AND left 100%_off * 'now'"),
    ("1/hard", "before\0after \ud83d half \uffff end"),
    ("2/angry", json.dumps({"café": "ПРИВЕТ"})),
    ("2/angry", "abcXbcd"),  # it has every trigram of "abcd"
]
EXPECTED = {  # the replies that each search finds
    "weather": {0},
    "EATH": {0},
    "strasse": {0},
    '"weather on"': {0},
    '"on weather"': set(),
    "七": {1},
    "予約": {1},
    "予約は七": {1},
    "σίσυφος": {1},
    "İSTANBUL": {1},
    "🙂": {1},
    'said "near"': {2},
    "%_": {2},
    "* 'now'": {2},
    "\0after": {3},
    "e?after": set(),
    '"\ud83d half \uffff"': {3},
    "привет": {4},
    "abcd": set(),
    "xb": {5},
    "soggy": {5},  # in a comment
    "soggy abcx": {5},
    "weather 予約": set(),
    "/har": {2, 3},  # in the case's address
    "/har half": {3},
    "half difficulty:easy": set(),
}


@pytest.fixture
def runs(workspace, monkeypatch):
    monkeypatch.setattr(text_search, "_BYTES_IN_A_STEP", 1500)
    monkeypatch.setattr(word_search, "MOST_BYTES_WITHOUT_INDEX", 0)
    runs = [add_run(workspace, address, reply=reply).id for address, reply in REPLIES]
    mark(workspace, [Mark(workspace.summaries[runs[5]], "broken", comment="A SOGGY answer")])
    return runs


def searched(workspace, typed, index=None):
    search = WordSearch(Queue(workspace), index or text_index(workspace), parse_filter(workspace, typed))
    search.go_on(60)
    assert search.is_done
    return search.filter


def matches(workspace, only):
    results = map(workspace.totals.of_case, only.cases(workspace))
    return {run.id for result in results for run in only.runs(workspace, result) or ()}


def assert_same_as_reading(workspace, searches=EXPECTED):
    index = text_index(workspace)
    for typed in searches:
        expected = matches(workspace, parse_filter(workspace, typed))
        assert matches(workspace, searched(workspace, typed, index)) == expected, typed
    index.database.close()


def run_file(workspace):
    return next((workspace.data / "runs").iterdir())


@pytest.mark.parametrize("has_trigrams", [True, False], ids=["full-text search", "an old SQLite"])
def test_a_fresh_index_answers_without_reading_a_run(workspace, runs, monkeypatch, has_trigrams):
    monkeypatch.setattr(tables, "has_trigrams", lambda: has_trigrams)
    assert_same_as_reading(workspace)
    monkeypatch.setattr(text_search, "_read_some", None)
    monkeypatch.setattr("reviewer.review.filters.run_text", None)
    for typed, expected in EXPECTED.items():
        assert matches(workspace, searched(workspace, typed)) == {runs[number] for number in expected}, typed


def test_any_piece_of_any_text_is_found(workspace, runs):
    random, texts = Random(0), [run_text(workspace.run(run)) for run in runs]
    lines = [line for text in texts for line in text.replace('"', "\n").splitlines() if line]
    starts = [(line, random.randrange(len(line))) for line in random.choices(lines, k=200)]
    assert_same_as_reading(workspace, [f'"{line[at : at + random.randint(1, 9)]}"' for line, at in starts])


def another_run(workspace):
    add_run(workspace, "2/angry", reply="More weather.")


def another_file(workspace):
    another_run(Workspace(workspace.folder))


def an_edited_run(workspace):
    path = run_file(workspace)
    path.write_bytes(path.read_bytes().replace(b"WEATHER", b"MORNING").replace(b"abcXbcd", b"weather"))


def a_removed_run(workspace):
    path = run_file(workspace)
    path.write_bytes(b"".join(line for line in path.read_bytes().splitlines(True) if b"WEATHER" not in line))


def a_copied_file(workspace):
    shutil.copy(run_file(workspace), workspace.data / "runs/0.jsonl")


def a_reworded_rule(workspace):
    path = sorted((workspace.folder / "rules").iterdir())[-1]
    path.write_text(path.read_text().replace("text: ", "text: Weather ", 1))


def a_broken_rule(workspace):
    for path in (workspace.folder / "rules").iterdir():
        path.write_text("id: [")


def a_new_comment(workspace):
    mark(workspace, [Mark(workspace.runs_of("1/hard")[0], "broken", comment="Bad weather")])


CHANGES = [another_run, another_file, an_edited_run, a_removed_run, a_reworded_rule, a_new_comment]


@pytest.mark.parametrize("change", [*CHANGES, a_copied_file, a_broken_rule])
def test_a_stale_index_and_a_filter_that_is_on_follow_changes(workspace, runs, change):
    earlier = searched(workspace, "weather")
    change(workspace)
    workspace.refresh()
    now = matches(workspace, parse_filter(workspace, "weather"))
    assert (now != {runs[0]}) == (change in CHANGES)
    assert matches(workspace, earlier) == now
    assert_same_as_reading(workspace)


@pytest.mark.parametrize("change", [a_removed_run, a_reworded_rule, a_new_comment])
def test_a_change_at_any_step_of_a_search_is_in_its_queue(workspace, runs, change):
    mark(workspace, [Mark(workspace.summaries[runs[3]], None, comment="Odd")])  # a case with a note takes a step
    files = {path: path.read_bytes() for path in workspace.folder.rglob("*.*")}
    for steps in count(1):
        workspace = Workspace(workspace.folder)
        searched(workspace, "weather")
        search = WordSearch(Queue(workspace), text_index(workspace), parse_filter(workspace, "weather"))
        for _ in range(steps):
            search.go_on(0)
        was_done = search.is_done
        change(workspace)
        workspace.refresh()
        search.go_on(60)
        assert search.result("risk")[0].left == Queue(workspace, only=parse_filter(workspace, "weather")).left
        if was_done:
            break
        for path in list(workspace.folder.rglob("*.*")):
            path.write_bytes(files[path]) if path in files else path.unlink()
    assert steps > 3


def test_a_line_that_was_half_written_is_found_once_it_is_whole(workspace, runs):
    path = run_file(workspace)
    whole = path.read_bytes()
    path.write_bytes(whole[:-100])
    workspace.refresh()
    earlier = searched(workspace, "abcx")
    assert matches(workspace, earlier) == set()
    with path.open("ab") as file:
        file.write(whole[-100:])
    workspace.refresh()
    assert matches(workspace, earlier) == matches(workspace, searched(workspace, "abcx")) == {runs[5]}


def test_a_deleted_run_leaves_the_index(workspace, runs):
    index = text_index(workspace)
    searched(workspace, "weather", index)
    assert index.find("weather", 0)[0]
    a_removed_run(workspace)
    searched(workspace, "other", index)
    assert index.find("weather", 0) == index.find("ß", 0) == ([], None)


DAMAGES = {
    "deleted": lambda data: None,
    "garbage": lambda data: b"no database" * 500,
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: data[:4096] + bytes(len(data) - 4096),
    "a changed letter": lambda data: data.replace(b"lovely weather", b"lovely feather"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_or_absent_index_is_made_again(workspace, runs, damage):
    index = text_index(workspace)
    searched(workspace, "weather", index)
    index.database.close()
    path = index.database.path
    data = path.read_bytes()
    path.unlink()
    if damaged := DAMAGES[damage](data):
        assert damaged != data
        path.write_bytes(damaged)
    assert_same_as_reading(workspace)


def test_a_search_needs_no_cache_folder(workspace, runs, home):
    (home / ".cache").write_text("")
    assert_same_as_reading(workspace)


def test_a_lock_that_is_never_let_go_does_not_stop_a_search(workspace, runs, monkeypatch):
    monkeypatch.setattr(tables, "_MOST_REFUSED_WRITES", 3)
    index = text_index(workspace)
    index.bookmarks()
    with closing(sqlite3.connect(index.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert_same_as_reading(workspace)


def test_searches_that_take_turns_at_building_agree(workspace, runs):
    both = [workspace, Workspace(workspace.folder)]
    searches = [WordSearch(Queue(each), text_index(each), parse_filter(each, "half")) for each in both]
    while not all(search.is_done for search in searches):
        for search in searches:
            search.go_on(0)
    assert [matches(each, search.filter) for each, search in zip(both, searches, strict=True)] == [{runs[3]}] * 2
    assert len(text_index(workspace).find("half", 0)[0]) == 1


OTHER_PROCESS = """
import sys
from pathlib import Path
from tests.store.test_search_index import *

text_search._BYTES_IN_A_STEP = 1500
workspace = Workspace(Path(sys.argv[1]))
print("ready", flush=True)
assert_same_as_reading(workspace)
"""


def test_two_processes_share_an_index(workspace, runs):
    command, root = [sys.executable, "-c", OTHER_PROCESS, workspace.folder], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline()
        assert_same_as_reading(workspace)
    assert other.returncode == 0


@pytest.fixture
def hold_up(monkeypatch):
    """A search gets no further than its first steps until this is called."""
    go_on = WordSearch.go_on
    monkeypatch.setattr(filtering, "_SECONDS_BEFORE_GOING_ON", 0)
    monkeypatch.setattr(WordSearch, "go_on", lambda search, _: search.percent_read or go_on(search, 0))
    return lambda: monkeypatch.setattr(WordSearch, "go_on", go_on)


async def search_for(user, typed):
    await user.press("/", "ctrl+u")
    await user.type(typed)
    await user.press("enter")


async def test_a_person_reviews_while_the_index_is_built_and_is_not_moved(suite, runs, hold_up):
    async with opened(suite, order="suite") as user:
        await search_for(user, "привет")
        await user.sees("% read", "header")
        await user.press("y")
        assert "still searching" in user.pane("header") and "match" not in user.screen
        reading = user.session.run
        hold_up()
        await user.sees("1 case matches")
        assert user.session.run is reading
        await user.press("tab")
        assert user.session.run.id == runs[4]
    assert Workspace(suite).standing(user.session.workspace.summaries[runs[0]]).verdict == "kept"


async def test_a_long_search_can_be_stopped_and_ends_with_its_answer(suite, runs, hold_up):
    async with opened(suite, order="suite") as user:
        await search_for(user, "привет")
        await user.press("escape")
        await user.sees("stopped before it had an answer")
        assert not user.session.queue.filter
        await search_for(user, "abcd")
        hold_up()
        await user.sees("Nothing matches abcd")
        assert user.session.run.id == runs[0]
        await search_for(user, "привет")
        await user.sees("1 case matches")
        assert user.session.run.id == runs[4]


@pytest.fixture
def large(monkeypatch):
    """The suite counts as large, and there is time to read only one case for the first matches."""
    monkeypatch.setattr(first_matches, "MOST_RUNS_WITHOUT_FIRST_MATCHES", 0)
    monkeypatch.setattr(first_matches, "_SECONDS", -1)


async def test_the_first_matches_are_reviewed_while_a_search_goes_on(suite, runs, hold_up, large):
    async with opened(suite, order="suite") as user:
        await search_for(user, "l")
        await user.sees("These are the first matches")
        assert user.session.outline.cases == {"1": ["easy"]}
        assert "so far: l" in user.screen and "still searching" in user.pane("header")
        await user.press("y", "n")
        await user.sees("That was the last among the matches found so far")
        hold_up()
        await user.sees("3 cases match, with 3 runs to look at")
        assert "so far" not in user.pane("tree")
        await user.press("tab")
        assert user.session.run.id in runs[2:4]


@pytest.mark.parametrize("typed", ["l", "l difficulty:easy,hard"])
async def test_the_end_of_a_search_leaves_a_person_on_the_match_they_are_reading(suite, runs, hold_up, large, typed):
    async with opened(suite, order="suite") as user:
        await search_for(user, typed)
        await user.sees("These are the first matches")
        await user.press("tab")
        reading = user.session.run
        hold_up()
        await user.sees("cases match")
        assert user.session.run is reading
        assert user.session.outline.cases["1"] == ["easy", "hard"]


async def test_a_word_in_the_run_being_read_is_sought_there_first(suite, runs, hold_up, large):
    async with opened(suite, order="suite") as user:
        await user.press("j")
        reading = user.session.run
        await search_for(user, "l")
        await user.sees("These are the first matches")
        assert user.session.run is reading and reading.address == "1/hard"


@pytest.mark.parametrize("keys", [["escape"], ["B"], ["/", "ctrl+u", *"abcd", "enter"]], ids=["Esc", "blind", "anew"])
async def test_first_matches_never_outlast_their_search(suite, runs, hold_up, large, keys):
    async with opened(suite, order="suite") as user:
        whole = user.session.outline.cases
        await search_for(user, "l")
        await user.sees("These are the first matches")
        await user.press(*keys)
        assert not user.session.queue.filter and user.session.outline.cases == whole


async def test_a_filter_on_verdicts_waits_for_all_its_matches(suite, runs, hold_up, large):
    async with opened(suite, order="suite") as user:
        await search_for(user, "l verdict:none")
        await user.sees("Still searching")
        assert not user.session.queue.filter
