"""A workbook is read as its author saw it."""

import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from reviewer.basics.errors import BadInput
from reviewer.formats import sheets
from reviewer.formats.sheets import read_sheet


def workbook(path, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    assert any(old in data for data in members.values())
    with zipfile.ZipFile(path, "w") as packed:
        for name, data in members.items():
            packed.writestr(name, data.replace(old, new))
    return path


def comments(path):
    return [row.cells["comment"] for row in read_sheet(path, ["run"], ["comment"]).rows]


def test_the_sheet_with_the_columns_is_found_whatever_the_file_is_called(tmp_path):
    rows = [["Round 2"], [], [None, "Run", "Comment"], [None, "r1", "fine"], [], [None, "r2"]]
    path = workbook(tmp_path / "a.csv", Help=[["Fill in each row"]], hidden=[["run"], ["r9"]], Runs=rows)
    found = [(row.line, row.cells["run"], row.cells["comment"]) for row in read_sheet(path, ["run"], ["comment"]).rows]
    assert found == [(4, "r1", "fine"), (6, "r2", "")]


def test_cells_are_read_as_they_were_shown(tmp_path):
    cells = [
        (7.0, "General", "7"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (0.125, "0%", "13%"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (2.5, "#,##0.00\\ [$€-407]", "2.50 €"),
        (True, "General", "TRUE"),
        (date(2025, 3, 4), "DD/MM/YYYY", "2025-03-04"),
        (datetime(2025, 3, 4, 5, 6), "m/d/yy h:mm", "2025-03-04 05:06:00"),
        (time(5, 6), "h:mm", "05:06:00"),
        (timedelta(hours=26), "[h]:mm:ss", "26:00:00"),
        ("'=1+1", "@", "'=1+1"),
        ("a_x000D_\nb_x001B_ _x005F_x000D_ x005F_", "@", "a\nb\x1b _x000D_ x005F_"),
    ]
    book = openpyxl.Workbook()
    book.active.append(["run", "comment"])
    for line, (value, number_format, _) in enumerate(cells, 2):
        book.active.append(["r1", value])
        book.active.cell(line, 2).number_format = number_format
    book.save(tmp_path / "a.xlsx")
    assert comments(tmp_path / "a.xlsx") == [seen for _, _, seen in cells]


def test_a_formula_gives_its_saved_value_and_one_without_is_named(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Runs=[["run", "comment"], ["r0", "a"], ["r1", "=1+1"], ["r2", "=2+2"]])
    sheet = read_sheet(rewritten(path, b"<f>1+1</f>", b"<f>1+1</f><v>2</v>"), ["run"], ["comment"])
    assert [row.cells["comment"] for row in sheet.rows] == ["a", "2"]
    assert [problem.message[:21] for problem in sheet.problems] == ["cell B4 has a formula"]


def test_rows_past_the_stated_size_are_read(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Runs=[["run", "comment"], ["r1", "a"], ["r2", "b"]])
    assert comments(rewritten(path, b'ref="A1:B3"', b'ref="A1:A1"')) == ["a", "b"]


def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, monkeypatch):
    path, rows = tmp_path / "a.xlsx", [["run", "comment"], ["r1", "x" * 30_000]]
    with pytest.raises(BadInput, match="the sheets 'Ann' and 'Bob' have the same columns"):
        comments(workbook(path, Ann=rows, Bob=rows))
    with pytest.raises(BadInput, match="found 'id, note' in the sheet 'Ann'"):
        comments(workbook(path, Ann=[["id", "note"]]))
    with pytest.raises(BadInput, match="damaged or cut short"):
        comments(rewritten(workbook(path, Ann=rows), b"</sheetData>", b""))
    monkeypatch.setattr(sheets, "MAX_BYTES", 20_000)
    with pytest.raises(BadInput, match="unpacks to more than the limit"):
        comments(workbook(path, Ann=rows))
