"""Damaged files are named and left alone, and the rest opens."""

import codecs
import errno
import json
import os
import random
import re
import zlib
from pathlib import Path

import pytest
from tinydb import TinyDB

from reviewer.model.address import CaseAddress
from reviewer.model.verdict import Judgement, Suggestion
from reviewer.review import marking
from reviewer.review.history import describe, history
from reviewer.review.queue import Queue
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import assert_up_to_date, files, only_file, say, verdicts
from tests.support.fuzz import slots
from tests.support.suites import add_run, rewrite

DAMAGES = {
    "garbage": lambda data: bytes(range(256)) * 20,
    "zeros": lambda data: bytes(len(data)),
    "empty": lambda data: b"",
    "truncated": lambda data: data[:-40],
    "a list": lambda data: b"[1, 2]\n",
    "wrong types": lambda data: re.sub(rb'"clock":\d+', b'"clock":[]', data),
    "endless number": lambda data: re.sub(rb'"clock":\d+', b'"clock":1e999', data),
    "deep": lambda data: b"[" * 100_000 + b"\n",
    "conflict": lambda data: b"<<<<<<< HEAD\n%s=======\n%s>>>>>>> theirs\n" % (data, data),
    "no format": lambda data: data.replace(b'"format":1', b'"format":"one"'),
    "newer": lambda data: data.replace(b'"format":1', b'"format":3'),
}


def judge(workspace, run):
    suggestion = Suggestion(by="judge", verdict="kept", turn=1)
    wording = workspace.wording_id(run.address, run.rule)
    workspace.add_judgements(
        [Judgement(wording=wording, output=run.output, judge="j", model="m", suggestion=suggestion)]
    )


@pytest.mark.parametrize("part", ["runs", "verdicts", "suggestions"])
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_file_is_named_and_left_and_the_rest_opens(suite, reviewer, part, damage):
    writer = Workspace(suite)
    lost = add_run(writer, "2/angry")
    say(writer, lost, "broken")
    judge(writer, lost)
    path = only_file(suite, part)
    other = Workspace(suite)
    say(other, run := add_run(other), "kept")
    path.write_bytes(damaged := DAMAGES[damage](path.read_bytes()))

    result = reviewer("status", suite, "--json")
    assert f"Warning: {path}" in result.stderr
    assert ("format 3" in result.stderr and "Upgrade" in result.stderr) == (damage == "newer")
    assert json.loads(result.stdout)["rules"][0]["cases"][0]["outcome"] == "kept"
    # Not even the process that wrote the file touches it again.
    say(writer, run, "broken")
    judge(writer, add_run(writer))
    assert path.read_bytes() == damaged
    assert_up_to_date(writer)
    assert verdicts(writer, [run]) == ["broken"]


def test_a_restored_file_counts_again(suite, runs):
    workspace = Workspace(suite)
    say(workspace, runs[0], "kept")
    path = only_file(suite, "verdicts")
    whole = path.read_bytes()
    for data, verdict in ((whole + b"oops", None), (whole, "kept"), (whole.replace(b'"verdict":"kept",', b""), None)):
        path.write_bytes(data)
        assert workspace.refresh()
        assert (workspace.standing(runs[0]).verdict, len(workspace.problems)) == (verdict, verdict is None)


def test_a_torn_line_is_named_and_read_once_it_is_whole(suite, runs):
    path = only_file(suite, "runs")
    whole = path.read_bytes()
    path.write_bytes(whole[:-30])
    workspace = Workspace(suite)
    assert [(problem.file, problem.line) for problem in workspace.problems] == [(str(path), 5)]
    assert list(workspace.summaries) == [run.id for run in runs[:2]]
    with path.open("ab") as file:
        file.write(whole[-30:])
    assert workspace.refresh()
    assert (len(workspace.summaries), workspace.problems) == (3, [])


def test_an_edited_run_is_named_and_does_not_keep_its_verdict(suite, runs):
    workspace = Workspace(suite)
    marking.mark(workspace, [marking.Mark(run, "kept") for run in runs])
    path = only_file(suite, "runs")
    spaced = [json.dumps(json.loads(line)) for line in path.read_text().replace("Two.", "Six.").splitlines()]
    path.write_text("\n".join(spaced))
    assert_up_to_date(workspace)
    assert verdicts(workspace, runs) == ["kept", None, "kept"]
    assert [(problem.line, "was changed" in problem.message) for problem in workspace.problems] == [(4, True)]


def test_a_run_without_its_id_is_damaged(suite, runs, reviewer):
    rewrite(only_file(suite, "runs"), f'"id":"{runs[0].id}",', "")
    result = reviewer("export", suite, "--all")
    assert ".jsonl:2: damaged" in result.stderr
    assert len(result.stdout.splitlines()) == 2


def test_a_file_that_could_not_be_read_is_tried_again(suite, runs, monkeypatch):
    say(Workspace(suite), runs[0], "kept")
    real = Path.open

    def failing(path, *arguments, **options):
        if path.parent.parent.name == "review":
            raise OSError(errno.EIO, "Input/output error")
        return real(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", failing)
        workspace = Workspace(suite)
    assert ["cannot be read" in problem.message for problem in workspace.problems] == [True, True]
    assert workspace.refresh()
    assert (verdicts(workspace, runs), workspace.problems) == (["kept", None, None], [])


def test_files_saved_by_an_editor_and_odd_text_open_the_same(suite):
    odd = 'Zoë \ud83d \x00 \u2028 \r\n"],"run":{ 😀'
    workspace = Workspace(suite, reviewer="Zoë")
    run = add_run(workspace, reply=odd)
    say(workspace, run, "kept", comment=odd)
    with TinyDB(only_file(suite, "verdicts"), encoding="ascii") as db:
        assert db.table("verdicts").all()[0]["comment"] == odd
    for path, data in files(suite / "review").items():
        path.write_bytes(codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n\r\n"))
    again = Workspace(suite)
    assert (again.standing(run).opinions["Zoë"].comment, again.run(run.id).turns[0].reply) == (odd, odd)
    assert again.problems == []


ODD = [
    None,
    True,
    -1,
    0,
    99,
    10**30,
    1.5,
    float("inf"),
    float("nan"),
    "",
    "x",
    "a/b/c",
    "\ud800",
    [],
    [[]],
    {},
    {"a": 1},
]


def mutate(data, chance):
    """Changes some bytes, or one value in a line that stays valid JSON."""
    if chance.random() < 0.2:
        at = chance.randrange(len(data))
        return data[:at] + chance.randbytes(chance.randrange(3)) + data[at + chance.choice([0, 1, 50]) :]
    lines = data.splitlines()
    record = json.loads(lines[at := chance.randrange(len(lines))])
    holder, key = chance.choice(list(slots(record)))
    if chance.random() < 0.2:
        del holder[key]
    else:
        holder[key] = chance.choice(ODD)
    lines[at] = json.dumps(record, separators=(",", ":")).encode()
    if holder is record.get("summary"):  # else the checksum would keep it from the quick way of reading
        rest = lines[at][lines[at].index(b'"summary"') :]
        lines[at] = b'{"format":1,"crc":"%08x",%s' % (zlib.crc32(rest), rest)
    return b"\n".join(lines) + b"\n"


@pytest.mark.parametrize("part", ["runs", "verdicts", "suggestions"])
def test_fuzzed_files_never_crash_a_reader(suite, tmp_path, reviewer, part):
    workspace = Workspace(suite)
    run = add_run(workspace)
    add_run(workspace, agent="second")
    say(workspace, run, "kept", reviewer="Ann")
    say(workspace, run, "broken", turn=1, field="profile.guests")
    marking.settle(workspace, run, "kept")
    marking.set_flag(workspace, CaseAddress("1/easy"), "Unfair.")
    marking.undo(workspace)
    judge(workspace, run)
    path, chance = only_file(suite, part), random.Random(part)
    whole = path.read_bytes()
    for _ in range(int(os.environ.get("TEST_MUTATIONS", "40"))):
        path.write_bytes(damaged := mutate(whole, chance))
        opened = Workspace(suite)
        Queue(opened).next()
        for each in opened.summaries.values():
            assert all(describe(happening.event) for happening in history(opened, each))
        reviewer("status", suite, "--by", chance.choice(["people", "checks", "judge"]))
        reviewer("export", suite, "--all")
        assert path.read_bytes() == damaged
