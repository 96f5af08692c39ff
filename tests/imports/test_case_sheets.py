import json

import pytest

from reviewer.workspace.workspace import Workspace
from tests.imports.samples import chat, tree

SHEET = """\
rule,id,message,expect,route,difficulty
1,007,"Table for two, please",No guess,,easy
2,,I want the manager,,person,
"""


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        "[Draft] Cases\n\n" + SHEET.replace("rule,id,message", "Rule,ID,Message").replace("person", "Person."),
        SHEET.replace(",", "\t").replace("two\t", "two,").replace("\n1\t", "\n1.0\t").encode("utf-16"),
    ],
)
def test_rows_become_a_persons_cases_once(bring, suite, content):
    bring.folder, before = suite, (suite / "rules" / "1-guests.yaml").read_text()
    assert "Added 2 cases." in bring(bring.file(content, "cases.txt"))
    _, _, first, _, second = bring.cases
    assert (first.id, first.turns, first.expect) == ("007", ["Table for two, please"], "No guess")
    assert (first.difficulty, first.written_by, second.route) == ("easy", "person", "person")
    assert (suite / "rules" / "1-guests.yaml").read_text().startswith(before)
    assert "Already there: 2 cases. Nothing was added." in bring(bring.file(SHEET))


def test_only_a_message_is_needed_and_other_columns_are_named(bring):
    assert '"owner", which is no field of a case: 1.' in bring(bring.file("message,owner\nHello,me\n"))
    assert [case.turns for case in bring.cases] == [["Hello"]]


def test_each_bad_row_is_named(bring, suite):
    bring.folder, before = suite, tree(suite)
    said = bring(bring.file(SHEET + "9,,Hi,,,\n1,,,Something,,\n1,,Hi,,robot,\n1,easy,Hi,,,\n", "c.csv"), code=2)
    assert said.splitlines()[:4] == [
        'c.csv:4: The suite has no rule "9". Add it first, or use: 1, 2.',
        'c.csv:5: "message" is empty. Write what the human says.',
        'c.csv:6: "route" is "robot". Use one of: agent, person.',
        'c.csv:7: Rule 1 has another case with the id "easy". Give this row its own id.',
    ]
    assert tree(suite) == before


def test_numbers_that_a_spreadsheet_rewrote_name_the_same_rule_in_a_new_suite(bring, reviewer):
    bring(bring.file('rule,id,message\n7.0,1.0,Hi\n\uff17,2,Hello\n"7,00",3,Hey\n'))
    assert list(Workspace(bring.folder).cases) == ["7/1", "7/2", "7/3"]
    bring(bring.lines(chat(id=5)), "--rule", "7")
    reviewer("mark", bring.folder, "--from", bring.file("run,rule,verdict\n5.0,7.00,kept\n"))
    assert json.loads(reviewer("export", bring.folder).stdout)["rule"]["id"] == "7"
