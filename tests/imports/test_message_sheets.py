import pytest

from tests.imports.samples import agent, user

SHEET = """\
conversation_id,role,message
1,user,Refund me.
2,user,My parcel?
1,assistant,Which order?
2,assistant,In the van.
"""
NEWEST_FIRST = """\
Thread ID;Speaker;Text;Timestamp
1;Bot;Which order?;2025-01-01T10:01
1.0;Customer;Refund me.;2025-01-01T10:00
2;Bot;In the van.;2025-01-01T09:01
2;Customer;My parcel?;2025-01-01T09:00
"""


@pytest.mark.parametrize(
    "content", [SHEET, SHEET.replace("message", "content"), SHEET.replace("conversation_id", "id"), NEWEST_FIRST]
)
def test_a_message_a_row_gives_runs_once(bring, content):
    assert "Imported 2 runs of 2 cases" in bring(bring.file(content))
    assert [run.messages for run in bring.runs] == [
        [user("Refund me."), agent("Which order?")],
        [user("My parcel?"), agent("In the van.")],
    ]
    assert "Nothing was added" in bring(bring.file(SHEET))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("role,message\nuser,Hi\nassistant,Hello\n", "no column 'conversation_id'"),
        (SHEET.replace("message", "said"), "no column 'message'"),
        (SHEET.replace("2,user", ",user"), 'c.csv:3: "conversation_id" is empty'),
        (SHEET.replace("user", "cook"), 'on line 2 has the role "cook"'),
        (SHEET.replace("In the van.", "In the van, now."), "c.csv:5: has 4 cells"),
    ],
)
def test_a_sheet_with_roles_is_never_taken_for_cases(bring, content, cause):
    assert cause in bring(bring.file(content, "c.csv"), "--skip-bad", code=2)
    assert not bring.folder.exists()


def test_an_author_who_is_a_person_does_not_make_messages_of_cases(bring):
    assert "Added 1 rule, 1 case." in bring(bring.file("author,message\nAnn,Hi\n"))
