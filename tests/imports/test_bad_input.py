import errno
import gzip
import json

import pytest

from reviewer.formats.readers import limits
from tests.imports.samples import (
    INSPECT_HEADER,
    agent,
    as_lines,
    chat,
    inspect_members,
    inspect_sample,
    tree,
    user,
    write_zip,
    write_zstd_zip,
)

MIXED = '{"messages": [\n' + as_lines(
    [
        chat(id="a"),
        chat(score=7),
        {"messages": [user("Hi"), {"role": "robot", "content": "?"}]},
        {"messages": [{"role": "user", "words": ["Hi"]}]},
        {"text": "Hi"},
        chat(answer="Other.", id="a"),
        {"messages": []},
        {"messages": "Hi"},
    ]
)


def test_bad_rows_are_each_named_and_nothing_is_made(bring):
    assert bring(bring.lines(chat()), bring.file(MIXED, "x"), code=2).splitlines() == [
        "x:1: The JSON ends too soon. Was the file cut short?",
        'x:3: "score" is 7, but should be true, false or a number from 0 to 1.',
        'x:4: Message 2 has the role "robot". Use system, developer, user, assistant or tool.',
        'x:5: Message 1 has no "content". It has: words.',
        'x:6: This has no "messages". It has: "text".',
        'x:7: Run "a" is already at x:2, with other messages. Give this row another "id", or none.',
        "x:8: This has no messages.",
        'x:9: "messages" is "Hi", but should be a valid list.',
        "Nothing was imported. Mend the 8 bad rows, or give --skip-bad.",
    ]
    assert not bring.folder.exists()


def test_skip_bad_takes_the_rest_and_still_names_them(bring):
    said = bring(bring.file(MIXED.encode() + b'{"messages": "caf\xe9"}', "x"), "--skip-bad")
    assert "x:10: This is not UTF-8" in said and "Skipped 9 bad rows." in said
    assert [run.id for run in bring.runs] == ["a"]


def test_a_row_of_an_array_is_named_by_its_line(bring):
    text = "[\n" + json.dumps(chat()) + ",\n\n" + json.dumps(chat(score=-1)) + "\n]"
    assert bring(bring.file(text), code=2).startswith('in.json:4: item 2: "score" is -1')


@pytest.mark.parametrize("change", [{"answer": "No."}, {"score": True}, {"case": "other"}, {"note": "new"}])
def test_a_stored_id_with_other_content_is_a_bad_row(bring, change):
    bring(bring.lines(chat(id="a")))
    before = tree(bring.folder)
    assert 'Run "a" is already in the suite' in bring(bring.lines(chat("New?"), chat(id="a", **change)), code=2)
    assert tree(bring.folder) == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds nothing to import"),
        ("[]", "holds nothing to import"),
        (json.dumps([chat(), chat()], indent=1)[:-30], "ends too soon"),
        ('{\n "messages": [1 2]\n}', "in.json:2: This is not valid JSON"),
        (as_lines([{"question": "Hi"}] * 500), "reviewer reads chat transcripts"),
        (as_lines([user("Hi"), agent("Hello")]), "a single message"),
        (gzip.compress(b"{}", mtime=0)[:-3], "gzip file is damaged"),
        (b"PK\x03\x04 and no more", "damaged or cut short"),
        (json.dumps(INSPECT_HEADER), "holds no samples"),
        ('{"format": 3, "run": "a"}', "Upgrade reviewer"),
        ("[" * 100_000, "nested more than 100 levels"),
        (json.dumps(chat())[:-1] + ', "a": ' + "[" * 101 + "]" * 101 + "}", "nested more than 100 levels"),
        (json.dumps(chat())[:-1] + ', "a": ' + "1" * 5000 + "}", "too many digits"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_used_gets_one_message(bring, content, cause):
    said = bring(bring.file(content), "--skip-bad", code=2)
    assert cause in said and len(said.splitlines()) == 2 and not bring.folder.exists()


def test_wrong_arguments(bring, reviewer, suite, home):
    good = bring.lines(chat())
    assert "No such file" in bring("missing.json", code=2)
    assert "cannot be the id of a rule" in bring(good, "--rule", "a/b", code=2)
    assert "folder comes first" in reviewer("import", good, good, code=2).stderr
    assert "inside a suite" in reviewer("import", suite / "rules", good, code=2).stderr
    assert 'no rule "9"' in reviewer("import", suite, good, "--rule", "9", code=2).stderr


def test_sizes_past_the_limits(bring, home, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIECE_BYTES", 2000)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 20_000)
    padded = inspect_sample(pad="x" * 3000)
    linked = inspect_sample(attachments={"a1": "x" * 500}, metadata=["attachment://a1"] * 9)
    for file, what in [
        (bring.lines(*[chat()] * 300, name="a"), "This file"),
        (bring.lines(chat(), chat("x" * 3000), name="b"), "b:2: This line"),
        (bring.file([chat()] * 30, "c"), "This JSON document"),
        (write_zip(home / "d", inspect_members([padded])), "What one member of this unpacks to"),
        (write_zip(home / "e", [(str(n), "x" * 1900) for n in range(20)]), "What this unpacks to"),
        (write_zip(home / "f", inspect_members([linked])), "This sample with its attachments"),
    ]:
        assert f"{what} is over the limit" in bring(file, code=2)
    assert "Imported 100 runs" in bring(bring.lines(*[chat()] * 100))  # lines are read one at a time


def test_an_archive_that_understates_its_size_is_damaged(bring, home):
    assert "damaged" in bring(write_zstd_zip(home / "a", inspect_members([inspect_sample()]), stated_size=9), code=2)


@pytest.mark.parametrize("step", ["reviewer.storage.journal.write_whole", "reviewer.storage.verdict_file.write_whole"])
@pytest.mark.parametrize("target", ["missing/made", "empty", "old"])
def test_a_full_disk_leaves_everything_as_it_was(bring, reviewer, home, monkeypatch, step, target):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    bring(bring.lines(chat(id="a")))
    reviewer("mark", bring.folder, "a", "--as", "kept")
    reviewer("export", bring.folder, "-o", "set.jsonl")
    reviewer("import", "old", bring.lines(chat("Other?")))
    (home / "empty").mkdir()
    before = tree(home)
    monkeypatch.setattr(step, full)
    assert "Not saved" in reviewer("import", target, "set.jsonl", code=2).stderr
    assert tree(home) == before


def test_data_goes_where_it_is_told(bring, reviewer, home):
    bring(bring.lines(chat()), "--data", "elsewhere")
    assert not (bring.folder / "review").exists()
    assert len(reviewer("export", bring.folder, "--all", "--data", home / "elsewhere").stdout.splitlines()) == 1
