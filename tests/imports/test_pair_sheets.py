"""Sheets with input and output columns, and the flags that name columns."""

import json

import pytest

from tests.export.test_xlsx_sheets import workbook
from tests.imports.samples import agent, as_lines, user

TALK = [user("Refund me."), agent("Which order?")]


def quoted(value):
    return '"' + json.dumps(value).replace('"', '""') + '"'


@pytest.mark.parametrize(
    "content",
    [
        "input,output\nRefund me.,Which order?\n",
        "Results, May\n\nUser Query;Expected Output;Actual Output\nRefund me.;;Which order?\n",
        "user,assistant\nRefund me.,Which order?\n",
        "user,role,prompt,response\nann,buyer,Refund me.,Which order?\n",
        f"input,output\n{quoted(TALK[:1])},{quoted({'choices': [{'message': TALK[1]}]})}\n",
        as_lines([{"question": "Refund me.", "answer": "Which order?"}]),
        json.dumps({"data": [{"question": "Refund me.", "answer": "Which order?"}]}),
        as_lines([{"input": {"messages": [{"type": "human", "content": "Refund me."}]}, "output": "Which order?"}]),
        as_lines([{"prompt": TALK[:1], "completion": TALK[1:]}]),
    ],
)
def test_a_row_is_a_run_and_is_imported_once(bring, content):
    bring(bring.file(content))
    assert [run.messages for run in bring.runs] == [TALK]
    assert "Nothing was added" in bring(bring.file("query,reply,remark\nRefund me.,Which order?,added later\n"))


def test_the_other_columns_are_used_or_kept(bring):
    head = "system,query,actual_output,expected_output,model,score,tag\n"
    said = bring(bring.file(head + "Be brief.,Refund me.,Which order?,Asks for the order.,m1,0.1,urgent\n,Hi,,,,,\n"))
    first, second = bring.runs
    assert first.messages == [{"role": "system", "content": "Be brief."}, *TALK]
    assert (first.score.verdict, first.details["fields"]["tag"], second.status) == ("broken", "urgent", "failed")
    assert bring.cases[0].expect == "Asks for the order."
    assert "by m1" in said and 'details: "tag"' in said


def test_a_score_on_another_scale_suggests_nothing(bring):
    bring(bring.file("input,output,score\na,b,1\nc,d,5\n"))
    assert [(run.score, run.details["fields"]["score"]) for run in bring.runs] == [(None, "1"), (None, "5")]


def test_scores_as_a_spreadsheet_shows_them(bring):
    bring(bring.file("input;output;score\na;b;0,9\nc;d;10%\ne;f;n/a\n"))
    assert [run.score and run.score.verdict for run in bring.runs] == ["kept", "broken", None]


def test_rows_of_one_conversation_are_its_turns_and_a_repeated_history_is_taken_once(bring):
    whole = [*TALK, user("Seven."), agent("Done.")]
    bring(bring.file("session_id,turn,input,output\ns,2,Seven.,Done.\n,1,Hi,Hello\ns,1,Refund me.,Which order?\n"))
    assert [run.messages for run in bring.runs] == [whole, [user("Hi"), agent("Hello")]]
    calls = [{"session_id": "t", "input": whole[:end], "output": whole[end]} for end in (1, 3)]
    bring(bring.lines(*calls))
    assert bring.runs[2].messages == whole and len(bring.runs[2].turns) == 2


def test_json_that_is_no_message_stays_as_it_came_and_is_counted(bring):
    said = bring(bring.lines({"input": "We need a cook.", "output": {"role": "cook", "content": "Soup"}}))
    assert bring.runs[0].turns[0].reply == '{"role": "cook", "content": "Soup"}'
    assert "JSON other than messages, which is shown as it came: 1." in said


@pytest.mark.parametrize(
    ("header", "cause", "flags"),
    [
        ("question,answer,response", '"answer", "response". Say which, as in --output-column', ["output", "answer"]),
        ("prompt,answer,question", '"prompt", "question". Say which, as in --input-column', ["input", "prompt"]),
        ("query,gpt,claude", '"query", "gpt", "claude". It is nearest', ["output", "GPT"]),
        ("human,agent,judge", "--input-column and --output-column", ["input", "human", "output", "agent"]),
    ],
)
def test_a_flag_settles_what_the_names_leave_open(bring, header, cause, flags):
    file = bring.file(f"{header}\nRefund me.,Which order?,Other\n")
    assert cause in bring(file, code=2)
    bring(file, *(f"--{flag}-column={name}" for flag, name in zip(flags[::2], flags[1::2], strict=True)))
    assert [run.messages for run in bring.runs] == [TALK]


def test_inputs_are_joined_and_a_flag_that_fits_nothing_is_an_error(bring):
    file = bring.lines({"instruction": "Translate.", "input": "Chat", "output": "Cat"})
    flags = ["--input-column", "instruction", "--input-column", "input"]
    assert 'no column "reply". The columns are "instruction"' in bring(file, *flags, "--output-column=reply", code=2)
    bring(file, *flags)
    assert bring.runs[0].messages == [user("Translate.\n\nChat"), agent("Cat")]


def test_a_sheet_with_a_message_column_stays_one_of_cases_until_a_flag_says_otherwise(bring):
    file = bring.file("message,response\nRefund me.,Which order?\n")
    assert "for runs, give --input-column message --output-column response" in bring(file) and not bring.runs
    bring(file, "--input-column", "message", "--output-column", "response")
    assert [run.messages for run in bring.runs] == [TALK]


def test_a_message_a_row_by_flags_and_as_json(bring):
    file = bring.file("call,party,said\n1,customer,Refund me.\n1,agent,Which order?\n")
    bring(file, "--conversation-column", "call", "--role-column", "party", "--text-column", "said")
    assert [run.messages for run in bring.runs] == [TALK]
    rows = [{"chat_id": 1, "speaker": m["role"], "text": [{"type": "text", "text": m["content"]}]} for m in TALK]
    assert "Already there: 1 run." in bring(bring.lines(*rows))


def test_one_list_with_the_messages_of_two_conversations_gives_two_runs(bring):
    bring(bring.file([{"conversation_id": name, **message} for message in TALK for name in "ab"]))
    assert [run.messages for run in bring.runs] == [TALK, TALK]


def test_a_column_of_whole_conversations(bring):
    bring(bring.file(f"id,messages\nt-1,{quoted(TALK)}\n"), bring.file(f"log\n{quoted(TALK * 2)}\n", "b.csv"))
    assert [run.messages for run in bring.runs] == [TALK, TALK * 2] and bring.runs[0].id == "t-1"


def test_every_sheet_of_a_workbook_is_read_or_named(bring, home):
    head = ["Input", "Output"]
    tabs = {"Notes": [["From the shop"]], "May": [head, [7, 0.5]], "June": [head, [None, "?"], ["=1", "x"], ["a", "b"]]}
    said = bring(workbook(home / "a.xlsx", **tabs, hidden=[head, ["old", "old"]]).name, "--skip-bad")
    assert [run.messages for run in bring.runs] == [[user("7"), agent("0.5")], [user("a"), agent("b")]]
    assert 'a.xlsx:2: sheet "June": "input" is empty' in said and 'a.xlsx:3: sheet "June": cell A3 has a' in said
    assert 'sheet "Notes" of a.xlsx.' in said and 'Passed over (hidden): sheet "hidden" of a.xlsx.' in said
