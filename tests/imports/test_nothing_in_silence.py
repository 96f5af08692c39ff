"""Logs that would be misread without a word, if the import did not look out for them."""

import csv
import io
import json

import pytest

from tests.imports.log_samples import ANSWER, ASKED, CALLING, DAY, FOUND, READ, RESULT, STEPS, model, read, span
from tests.imports.samples import agent, user

TALK = [user("Hi"), agent("Hello."), user("Bye"), agent("Goodbye.")]
TRACES = [model(n, TALK[:n], TALK[n], session="s", trace=f"t{n}") for n in (1, 3)]


def as_pandas_saves(*rows):
    text = io.StringIO()
    csv.writer(text).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue()


@pytest.mark.parametrize(
    ("before", "after"), [(TRACES[:1], TRACES), ([{"messages": TALK[:2]}], [{"messages": TALK}])], ids=["spans", "chat"]
)
def test_a_session_that_has_grown_is_named(bring, before, after):
    assert "has grown" not in bring(bring.lines(*before))
    assert "as when a session has grown: 1." in bring.dry(bring.lines(*after))
    assert "as when a session has grown: 1." in bring(bring.lines(*after))
    assert [len(run.turns) for run in bring.runs] == [1, 2]
    assert "has grown" not in bring(bring.lines(*after))


def test_the_same_opening_with_another_answer_has_not_grown(bring):
    bring(bring.lines({"messages": [user("Hi"), agent("What?")]}))
    assert "has grown" not in bring(bring.lines({"messages": TALK}))


def test_the_summary_names_the_general_rule_and_a_copy_under_another(bring):
    log = bring.lines({"messages": TALK})
    assert "With no --rule" not in bring(log, "--rule", "polite")
    said = bring(log)
    assert "the new cases go under the rule general. The suite's other rules are: polite." in said
    assert "under another rule too: 1." in said


def test_mixed_events_of_adk_are_a_run_for_each_session(bring):
    def event(person, time, author, text):
        names = {"id": f"e{time}", "invocation_id": "i", "session_id": "s", "user_id": person, "author": author}
        return names | {"timestamp": time, "content": json.dumps({"parts": [{"text": f"{text} {person}"}]})}

    answers, questions = ([event(one, *said) for one in ("Ann", "Bo")] for said in [(2, "bot", "Hi"), (1, "user", "I")])
    bring(bring.lines(*answers, questions[0], name="a.jsonl"), bring.file(questions))
    assert [read(run) for run in bring.runs] == [[("human", f"I {n}"), ("agent", f"Hi {n}")] for n in ("Ann", "Bo")]
    assert "Nothing was added" in bring(bring.lines(*questions, *answers))


@pytest.mark.parametrize("cut", ["gen_ai.input.messages", "gen_ai.output.messages"])
def test_messages_that_a_tracer_cut_short_are_counted(bring, cut):
    call = model(1, *STEPS[1])
    assert "cut short" not in bring.dry(bring.lines(call))
    call["attributes"][cut] = call["attributes"][cut][:40]
    assert "without their tool calls: 1." in bring(bring.lines(call))


def test_a_stream_that_is_not_understood_is_counted(bring):
    stream = 'event: message_start\ndata: {"type": "message_start"}\n\n'
    assert "without their tool calls: 1." in bring(bring.lines({"request": {"messages": TALK[:1]}, "response": stream}))


def test_a_providers_own_tool_has_its_arguments_and_its_result(bring):
    parts = [
        {"type": "server_tool_call", "id": "w", "name": "find", "server_tool_call": DAY},
        {"type": "server_tool_call_response", "id": "w", "server_tool_call_response": FOUND},
        {"type": "text", "content": ANSWER},
    ]
    bring(bring.lines(model(1, [user(ASKED)], {"role": "assistant", "parts": parts})))
    assert read(bring.runs[0]) == READ


def test_the_choices_of_a_span_are_not_said_one_after_another(bring):
    call = model(1, TALK[:1])
    call["attributes"] |= {"gen_ai.request.choice.count": 2, "gen_ai.output.messages": json.dumps(TALK[1::2])}
    assert "only the first is shown: 1." in bring(bring.lines(call))
    assert bring.runs[0].messages == TALK[:2]


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ({"meta": {"page": 1, "totalPages": 2}}, {"meta": {"page": 2, "totalPages": 2}}),
        ({"has_more": True}, {"has_more": False}),
        ({"next_cursor": "c"}, {"next_cursor": None}),
        ({"cursors": {"next": "c"}}, {"cursors": {"next": None}}),
    ],
)
def test_a_missing_last_page_is_named(bring, first, last):
    one, two = bring.file({"data": TRACES[:1]} | first, "1.json"), bring.file({"data": TRACES[1:]} | last, "2.json")
    assert "1.json says that more pages follow" in bring.dry(one)
    assert "more pages" not in bring(one, two)


def test_cells_in_pythons_notation_are_read_as_json_is(bring):
    whole = [user(ASKED), CALLING, RESULT, agent(ANSWER)]
    attributes = {"gen_ai.operation.name": "chat", "gen_ai.input.messages": whole[:3]}
    rows = [
        {"messages": whole},
        {"input": whole[:3], "output": ANSWER},
        span(1, attributes | {"gen_ai.output.messages": whole[3:]}),
    ]
    bring(*(bring.file(as_pandas_saves(row), f"{number}.csv") for number, row in enumerate(rows)))
    assert [read(run) for run in bring.runs] == [READ] * 3


@pytest.mark.parametrize("cell", ["{'a': len('b')}", "{'a', 'b'}", "[{'a': 1", "{'a': " + "[" * 999])
def test_any_other_python_stays_text(bring, cell):
    bring(bring.file(as_pandas_saves({"input": cell, "output": ANSWER}), "in.csv"))
    assert read(bring.runs[0]) == [("human", cell), ("agent", ANSWER)]


def test_a_third_party_in_a_sheet_is_shown_as_it_came(bring):
    sheet = bring.file("conversation_id,role,message\n1,user,Hi\n1,boss,No.\n1,bot,Hello.\n", "in.csv")
    assert '\n  unknown   {"role": "boss", "content": "No."}\n' in bring.dry(sheet)
    assert "not understood, and are shown as they came: 1." in bring(sheet)
    assert [message.get("name") for message in bring.runs[0].messages] == [None, "not_understood", None]


def test_parts_as_json_text_in_a_sheet_are_counted(bring):
    said = [("user", "[1]"), ("assistant", json.dumps([{"type": "tool_use", "name": "find"}]))]
    sheet = as_pandas_saves(*({"conversation_id": 1, "role": role, "content": text} for role, text in said))
    assert "without tool calls: 1." in bring(bring.file(sheet, "in.csv"))


def test_messages_without_roles_are_refused_with_what_they_have(bring):
    messages = [{"kind": "request", "parts": [{"content": "Hi"}]}]
    assert 'has no "role". It has: kind, content. A chat message looks like' in bring(bring.file(messages), code=2)
