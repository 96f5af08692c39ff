import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.basics.errors import BadInput
from reviewer.formats.sheets import guard, read_sheet

CLEAN = 'run,comment\nr1,"Café, €5"\nr2,\n'
SAVED = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": "run\tcomment\r\nr1\tCafé, €5\r\nr2\t\r\n".encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252 with semicolons": "run;comment\r\nr1;Café, €5\r\nr2;\r\n".encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "sep line": "sep=|\nrun|comment\nr1|Café, €5\nr2\n".encode(),
    "title and gaps": 'Verdicts, week 3\n\n, Run , COMMENT:,\n,,,\n, r1 , "Café, €5",\n\n,r2,,\n'.encode(),
    "joined sheets": 'run,comment\nr1,"Café, €5"\nrun,comment\nr2,'.encode(),
}


def read(path, data):
    path.write_bytes(data)
    return read_sheet(path, ["run"], ["comment"])


@pytest.mark.parametrize("name", SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, name):
    sheet = read(tmp_path / "s.csv", SAVED[name])
    assert [(row.cells["run"], row.cells["comment"]) for row in sheet.rows] == [("r1", "Café, €5"), ("r2", "")]
    assert sheet.problems == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("comment", ["§§ ÅÄÖ", "°C ™ €5", "— “ok” Ça va?"])
def test_a_short_sheet_of_odd_signs_is_not_taken_for_another_encoding(tmp_path, encoding, comment):
    sheet = read(tmp_path / "s.csv", f"run,comment\nr1,{comment}\n".encode(encoding))
    assert sheet.rows[0].cells["comment"] == comment


def test_one_column_is_not_split_and_a_cell_may_be_huge(tmp_path):
    rows = read(tmp_path / "s.csv", b"Title\nrun\na, b; c\n" + b"x" * 500_000).rows
    assert [(row.line, row.cells["run"]) for row in rows] == [(3, "a, b; c"), (4, "x" * 500_000)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"PK\x03\x04...", "is a workbook"),
        (b"id,comment\n1,2", "with the column 'run', but found 'id,comment'"),
        (b"run,Run\n1,2", "two columns are named 'run'"),
        ("run\né".encode() + "é".encode("cp1252"), "one text encoding"),
    ],
)
def test_what_is_no_sheet_is_refused_with_the_cause(tmp_path, data, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path / "s.csv", data)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(text=st.text("'=+-@ \t\n\",;a", max_size=6))
def test_the_formula_guard_comes_off_again(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "guarded.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([["run", "comment"], ["r1", guard(text)]])
    assert not guard(text).startswith(tuple("=+-@\t"))
    assert read_sheet(path, ["run"], ["comment"]).rows[0].cells["comment"] == text.strip()
