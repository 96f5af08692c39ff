"""Folders, patterns, pipes, gzip and Parquet, and the dry run."""

import gzip
import json
import os
import subprocess
import sys
import threading
from datetime import datetime

import pyarrow
import pyarrow.parquet
import pytest

from reviewer.formats import sheets
from reviewer.formats.readers import limits
from tests.imports.samples import agent, as_lines, chat, tree, user

PAIRS = "question,answer\nRefund me.,Which order?\n"


@pytest.fixture
def logs(bring, home):
    (home / "logs" / "may").mkdir(parents=True)
    bring.lines(chat("One?"), name="logs/a.jsonl")
    bring.file(gzip.compress(as_lines([chat("Two?")]).encode()), "logs/may/b.jsonl.gz")
    bring.file(PAIRS, "logs/may/c.csv")
    bring.file("# Logs\n\nmessage\nis a column here\n", "logs/README.md")
    bring.folder = home / "logs" / "suite"


def openings(bring):
    return [run.messages[0]["content"] for run in bring.runs]


def parquet(path, rows):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    return path


@pytest.mark.parametrize("given", [["logs"], ["logs/**"], ["logs/*"], ["logs/README.md", "logs/a.jsonl", "logs/may"]])
def test_a_folder_is_read_whole_and_what_is_passed_over_is_named(bring, logs, given):
    said = bring(*given)
    assert openings(bring) == ["One?", "Two?", "Refund me."]
    assert "Read logs/a.jsonl, logs/may/b.jsonl.gz as chat transcripts." in said
    assert "Passed over (no log or sheet): logs/README.md." in said
    assert "Already there: 3 runs. Nothing was added." in bring(*given)


@pytest.mark.parametrize("given", ["logs", "logs/**/*.jsonl"])
def test_the_suite_inside_a_folder_is_not_read(bring, logs, given):
    bring("logs")
    bring.lines(chat("Three?"), name="logs/suite/export.jsonl")
    assert "Passed over (a suite's own): logs/suite/." in bring(given)
    assert len(bring.runs) == 3


def test_a_suite_may_be_made_in_the_folder_of_its_logs(bring, logs, home):
    bring.folder = home / "logs"
    bring("logs")
    said = bring("logs")
    assert "Already there: 3 runs." in said and "logs/review/, logs/rules/, logs/suite.yaml." in said


def test_a_name_with_brackets_is_no_pattern_and_an_idle_pattern_is_an_error(bring, logs, home):
    assert "Imported 1 run" in bring(bring.lines(chat(), name="log[1].jsonl"))
    assert "logs/*.xml: No file has this name, or fits it" in bring("logs/a.jsonl", "logs/*.xml", code=2)
    (home / "empty").mkdir()
    assert "No log or sheet was found there." in bring("empty", code=2)


def test_a_data_file_that_is_not_understood_stops_a_folder_unless_it_may_be_skipped(bring, logs):
    bring.file({"colour": "red"}, "logs/settings.json")
    bring.file("input,output\nin,prose\n", "logs/notes.txt")
    said = bring("logs", code=2)
    assert "logs/settings.json:1: " in said and "Mend the 1 file, or give --skip-bad." in said
    said = bring("logs", "--skip-bad")
    assert "Passed over logs/settings.json: " in said and "logs/notes.txt." in said and len(bring.runs) == 3


def test_a_file_that_breaks_off_is_never_half_imported(bring, logs):
    bring.file(json.dumps([chat("Five?"), chat("Six?")], indent=1)[:-30], "logs/cut.json")
    assert "ends too soon" in bring("logs", "--skip-bad", code=2)
    assert not bring.folder.exists()


def test_each_file_keeps_its_own_agent_and_a_copy_is_counted(bring):
    files = [bring.lines(chat(model=model), name=name) for name, model in [("a", "m1"), ("b", "m2"), ("c", "m1")]]
    said = bring(*files)
    assert "Imported 2 runs of 1 case, by m1, m2." in said and "more than once, and are taken once: 1." in said


def test_standard_input_and_a_pipe(bring, home):
    command = [sys.executable, "-m", "reviewer", "import", bring.folder, "-"]
    done = subprocess.run(command, input=gzip.compress(PAIRS.encode()), capture_output=True, check=True)
    assert b"Read standard input as inputs and outputs" in done.stderr
    os.mkfifo(home / "pipe")
    threading.Thread(target=(home / "pipe").write_text, args=[as_lines([chat("Two?")])], daemon=True).start()
    bring("pipe")
    assert openings(bring) == ["Refund me.", "Two?"]


def test_parquet_with_nested_messages_gives_the_runs_of_its_json(bring, home):
    call = {"id": "c1", "type": "function", "function": {"name": "find", "arguments": '{"order": 7}'}}
    steps = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "c1", "content": "Sent."}]
    rows = [{"messages": [user("My parcel?"), *steps, agent("On its way.")]}, chat()]
    assert "Imported 2 runs" in bring(parquet(home / "a", rows))
    assert bring.runs[0].turns[0].tool_calls[0].arguments == {"order": 7}
    assert "Already there: 2 runs. Nothing was added." in bring(bring.lines(*rows))


def test_parquet_with_plain_columns_is_a_sheet(bring, home):
    at = pyarrow.array([1_700_000_000_000_000_001], pyarrow.timestamp("ns"))
    pyarrow.parquet.write_table(pyarrow.table({"prompt": ["Hi"], "response": ["Hello"], "at": at}), home / "a")
    bring(bring.file(gzip.compress((home / "a").read_bytes())))
    (run,) = bring.runs
    assert run.messages == [user("Hi"), agent("Hello")]
    assert datetime.fromisoformat(run.details["fields"]["at"]).year == 2023
    assert "damaged or cut short" in bring(bring.file((home / "a").read_bytes()[:-9]), code=2)


def test_parquet_without_its_reader_says_how_to_install_it(bring, home, monkeypatch):
    parquet(home / "a", [chat()])
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert "pip install '.[parquet]'" in bring("a", code=2)


def test_the_limits_hold_for_what_is_unpacked(bring, home, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIECE_BYTES", 5000)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 50_000)
    monkeypatch.setattr(sheets, "MAX_BYTES", 3000)
    for text, what in [
        (as_lines([chat()] * 900), "What this holds is over the limit"),
        (as_lines([chat(), chat("x" * 6000)]), "in.json:2: This line is over the limit"),
        (json.dumps([chat()] * 60, indent=1), "This JSON document is over the limit"),
        (PAIRS * 100, "is larger than the limit"),
    ]:
        assert what in bring(bring.file(gzip.compress(text.encode())), code=2)
    assert "What this unpacks to is over" in bring(parquet(home / "a", [chat("x" * 1000)] * 100), code=2)
    assert "What one row of this unpacks to is over" in bring(parquet(home / "a", [chat("x" * 6000)]), code=2)


@pytest.mark.parametrize(
    ("content", "seen"),
    [
        (b"\0" * 257 + b"ustar\0", "a tar archive"),
        (b"<!DOCTYPE html>\n<p>Sign in</p>", "HTML or XML"),
        (b"run,verdict\nr1,kept\n", "`reviewer mark SUITE --from FILE`"),
        (b"id,expect\na,Greets.\n", '"id", "expect". It is nearest to a sheet of cases'),
        (b"Monday was a quiet day\nso we went home\n", "It has 'Monday was a quiet day'. The nearest format"),
    ],
)
def test_another_kind_of_file_is_refused_with_what_was_seen(bring, content, seen):
    assert seen in bring(bring.file(content), code=2)


def test_a_dry_run_shows_and_writes_nothing(bring, reviewer, logs, home):
    before = tree(home)
    said = reviewer("import", bring.folder, "logs/may/c.csv", "logs/a.jsonl", "--dry-run").stdout
    assert tree(home) == before
    assert 'as inputs and outputs (input: "question"; output: "answer")' in said
    assert "Would import 2 runs of 2 cases" in said and "4 messages and 0 tool calls" in said
    assert "from logs/may/c.csv:2:\n  human     Refund me.\n  agent     Which order?\n" in said
    bring("logs/a.jsonl")
    before = tree(home)
    assert "Already there: 1 run." in reviewer("import", bring.folder, "logs", "--dry-run").stdout
    assert tree(home) == before
