import json

import pytest

from reviewer.model.transcript import entries
from reviewer.workspace.workspace import Workspace
from tests.imports.samples import ANTHROPIC, FIND, PICTURE, SHAREGPT, SYSTEM, agent, as_lines, call, chat, tree, user


def read(run):
    return [(entry.speaker, entry.text, entry.tool) for entry in entries(run.messages, run.turns)]


def test_a_missing_suite_is_made_with_a_general_rule_and_passes_check(bring, reviewer):
    said = bring(bring.lines({"messages": [SYSTEM, user("Two?"), agent("When?"), user("Six."), agent("Booked.")]}))
    assert "Imported 1 run of 1 case" in said and "Reword it" in said
    reviewer("check", bring.folder)
    [(rule, case)], [run] = Workspace(bring.folder).cases.values(), bring.runs
    assert (rule.id, rule.written_by, case.written_by) == ("general", "model", "imported")
    assert case.turns == ["Two?", "Six."]
    assert [(turn.reply, turn.message, turn.route, turn.confidence) for turn in run.turns] == [
        ("When?", 2, None, None),
        ("Booked.", 4, None, None),
    ]
    assert run.input == case.input


def test_anthropic_blocks_become_openai_messages(bring):
    said = bring(bring.file(ANTHROPIC))
    [run] = bring.runs
    assert read(run) == [
        ("system", "You take bookings.", ""),
        ("human", "[image]\nThis table, on Friday?", ""),
        ("reasoning", "I should look.", ""),
        ("agent", "One moment.", ""),
        ("call", '{"day": "Friday"}', "find_table"),
        ("call", '{"day": "Saturday"}', "find_table"),
        ("result", "closed", "find_table"),
        ("result", "free", "find_table"),
        ("agent", "Only on Saturday.", ""),
    ]
    assert [[c.arguments["day"] for c in turn.tool_calls] for turn in run.turns] == [["Friday", "Saturday"]]
    assert run.details == {
        "model": "sparrow",
        "tools": [{"type": "function", "function": FIND}],
        "fields": {"max_tokens": 100},
        "message_fields": {"2": [{"signature": "abc"}], "3": [{"is_error": True}]},
    }
    assert PICTURE not in run.model_dump_json() and "replaced by a placeholder: 1." in said
    assert bring.cases[0].turns == ["This table, on Friday?"]


def test_a_providers_own_tool_is_shown_in_the_order_it_ran(bring):
    blocks = [
        {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "hours"}},
        {"type": "web_search_tool_result", "tool_use_id": "s1", "content": [{"type": "hit", "text": "9", "n": 1}]},
        {"type": "text", "text": "We open at nine."},
    ]
    bring(bring.file([user("When?"), agent(blocks)]))
    assert read(bring.runs[0])[1:] == [
        ("call", '{"query": "hours"}', "web_search"),
        ("result", '[{"type": "hit", "text": "9", "n": 1}]', "web_search"),
        ("agent", "We open at nine.", ""),
    ]


def test_sharegpt_and_the_old_function_calls_read_alike(bring):
    old = [
        SYSTEM,
        user("Friday?"),
        agent(None, function_call=call("find_table", {"day": "Friday"})["function"]),
        {"role": "function", "content": "free"},
        agent("Friday is free."),
    ]
    bring(bring.file([SHAREGPT]), bring.lines({"messages": old, "functions": [FIND]}))
    first, second = bring.runs
    assert first.messages == second.messages and first.details == second.details
    assert read(first)[2:4] == [("call", '{"day": "Friday"}', "find_table"), ("result", "free", "find_table")]


def test_our_own_turns_give_profiles_and_routes_and_other_json_stays_text(bring):
    ours = {"profile": {"guests": 2}, "reply": "Noted.", "route": "person", "confidence": 0.9}
    other = json.dumps({"reply": "Noted.", "mood": "glad"})
    bring(bring.lines(chat(answer=json.dumps(ours)), chat(answer=other)))
    first, second = (run.turns[0] for run in bring.runs)
    assert first.model_dump(include={*ours, "confidence_from"}) == ours | {"confidence_from": "stated"}
    assert (second.reply, second.route) == (other, None)


def test_conversations_that_open_or_end_oddly(bring):
    bring(
        bring.lines([SYSTEM, agent("Hello!")], [agent("Hello!"), user("Hi"), user("Two?"), agent("Yes.")], [user("?")])
    )
    assert [(case.context, case.turns) for case in bring.cases] == [
        ([], []),
        ([agent("Hello!")], ["Hi\n\nTwo?"]),
        ([], ["?"]),
    ]
    assert [(run.status, [turn.reply for turn in run.turns]) for run in bring.runs] == [
        ("complete", ["Hello!"]),
        ("complete", ["Yes."]),
        ("failed", []),
    ]


def test_own_ids_cases_and_scores(bring, reviewer):
    scores = [True, False, 0.9, 0.5, 0, "TRUE", None]
    bring(bring.lines(*(chat(f"Say {n}", id=n, case="a/b", score=s) for n, s in enumerate(scores))), "--rule", "tone")
    assert [(run.id, run.score and run.score.verdict) for run in bring.runs] == list(
        zip("0123456", ["kept", "broken", "kept", "unsure", "broken", "kept", None], strict=True)
    )
    assert bring.counts == [(7, 0)] and "/" not in bring.cases[0].id
    assert reviewer("export", bring.folder).stdout == ""  # a score is no verdict
    reviewer("mark", bring.folder, "3", "--as", "kept")
    assert json.loads(reviewer("export", bring.folder).stdout)["rule"]["id"] == "tone"


def test_the_same_opening_is_the_same_case_and_identical_repeats_each_count(bring):
    bring(bring.lines(chat(), chat(), chat(answer="Sorry."), chat("Other?")))
    assert bring.counts == [(3, 0), (1, 0)]


def test_runs_join_a_case_that_the_suite_has(bring, suite):
    bring.folder, before = suite, tree(suite / "rules")
    bring(bring.lines(chat(case="easy")), "--rule", "1")
    assert bring.counts[0] == (1, 0) and tree(suite / "rules") == before


ROWS = [chat("Café?", score=1.0), chat("Café?", score=1.0), ANTHROPIC]
RESAVED = {
    "an array": json.dumps(ROWS),
    "an array of lines": "[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]",
    "indented, with sorted keys": json.dumps(ROWS, indent=2, sort_keys=True),
    "as jq prints": "\n".join(json.dumps(row, indent=2) for row in ROWS).replace("1.0", "1"),
    "with nulls for missing keys": as_lines({"id": None, "model": None, "max_tokens": None} | row for row in ROWS),
    "BOM, CRLF and empty lines": "\ufeff\r\n" + as_lines(ROWS).replace("\n", "\r\n\r\n"),
    "pasted, with a comment": "```json\n// mine\n" + json.dumps(ROWS, indent=1) + "\n```\n",
    "lines with comments and a stray comma": "# mine\n" + as_lines(ROWS).rstrip() + ",\n",
    "a comma after every line": as_lines(ROWS).replace("\n", ",\n"),
    "keys with capitals": as_lines(ROWS)
    .replace('"score"', '"Score"')
    .replace('"messages"', '"Messages"')
    .replace('"role"', '"Role"'),
    "UTF-16": "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS).encode("utf-16"),
}


@pytest.mark.parametrize("form", RESAVED)
def test_importing_again_adds_nothing_however_the_file_was_saved(bring, form):
    bring(bring.lines(*ROWS))
    before = tree(bring.folder)
    assert "Already there: 3 runs. Nothing was added." in bring(bring.file(RESAVED[form], "renamed.txt"))
    assert tree(bring.folder) == before


def test_derived_ids_never_change(bring):
    bring(bring.lines(chat()))
    assert [(run.id, run.case, run.agent) for run in bring.runs] == [
        ("r04f233e1dbe584", "a-table-for-two-afb76e643c", "50a52d8f4bff6ce3")
    ]


def test_files_of_one_model_add_up_and_a_failure_stays_visible(bring):
    bring(bring.lines({"messages": [user("A table for two?")], "model": "wren"}))
    bring(bring.lines(chat(model="wren")), bring.lines(chat(answer="No.", model="wren"), name="more.jsonl"))
    assert bring.counts == [(2, 1)] and [run.repeat for run in bring.runs] == [1, 2, 3]


def test_a_named_agent_is_a_version_of_its_own_even_with_the_same_output(bring):
    bring(bring.lines(chat()), "--agent", "old")
    bring(bring.lines(chat()), "--agent", "new")
    assert len({run.agent for run in bring.runs}) == 2 and [a["name"] for a in bring.status["agents"]] == ["new"]


def test_a_key_in_a_logged_request_is_not_stored(bring):
    said = bring(bring.lines(chat(api_key="sk-made-up", headers={"Authorization": "Bearer sk-made-up"})))
    assert "API keys left out: 2." in said
    assert not any(b"sk-made-up" in data for data in tree(bring.folder).values() if data)


def test_odd_text_survives(bring):
    odd = "no: [/oops] \x1b[2J \x00 \u2028 # {{x}}\n\n  "
    bring(bring.lines(chat(odd), chat("half \ud83d", "pair \ud83d", extra={"\ud83d": float("nan")})))
    assert [case.turns for case in bring.cases] == [[odd], ["half \ufffd"]]
    assert bring.runs[1].turns[0].reply == "pair \ud83d"
