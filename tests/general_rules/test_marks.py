import csv
import io

import pytest


def mark(desk, *arguments, code=0):
    return desk.reviewer("mark", desk.folder, *arguments, code=code).stderr


def filled_sheet(desk, *verdicts):
    """The rows of the rule `polite`, with these verdicts from the top."""
    rows = list(csv.DictReader(io.StringIO(desk.says("export", "--all", "--format", "csv", "--rule", "polite"))))
    with (desk.folder.parent / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"verdict": verdict} for row, verdict in zip(rows, verdicts, strict=True))
    return "sheet.csv"


def test_mark_names_the_rule_and_those_that_are_still_open(refunds):
    told = mark(refunds, "small", "--as", "na", "--rule", "limit")
    assert told == "Marked 1 run na (the rule does not apply) under rule limit, as tester.\n"
    assert refunds.tally("limit") == (4, 2, 0, 0, 2)
    assert "have no verdict yet: limit, polite. Name one with --rule." in mark(refunds, "large", "--as", "kept")
    assert "Your verdict counts even so." in mark(refunds, "chat", "--as", "broken", "--rule", "limit")
    assert refunds.tally("limit") == (4, 3, 0, 1, 2)


@pytest.mark.parametrize("word", ["na", "Na", "n/a", "N/A", "n.a.", "Does not apply", "not applicable"])
def test_a_sheet_may_say_that_a_rule_does_not_apply(refunds, word):
    told = mark(refunds, "--from", filled_sheet(refunds, "kept", word, "", "broken"))
    assert told.startswith("Saved 3 verdicts. Skipped 1 row with nothing new.\n")
    assert 'Read as "the rule does not apply", which is neither kept nor broken: 1 row.' in told
    assert refunds.tally("polite") == (4, 3, 1, 1, 1)
    assert mark(refunds, "--from", filled_sheet(refunds, "kept", word, "", "broken")).startswith("Saved 0 verdicts.")


def test_the_empty_cell_of_r_is_not_taken_for_a_verdict(refunds):
    told = mark(refunds, "--from", filled_sheet(refunds, "kept", "NA", "NA", "broken"), code=2)
    assert "'NA' is also how R and other tools write an empty cell" in told
    assert refunds.tally("polite") == (4, 4, 0, 0, 4)
