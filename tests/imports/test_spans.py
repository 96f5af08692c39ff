"""How the spans of a trace or a session become one conversation."""

import json
import tracemalloc

import pytest

from reviewer.formats.readers.files.json_rows import JsonRow
from reviewer.formats.readers.files.rows import Place
from reviewer.formats.readers.recognising import read_rows
from reviewer.model.checking.checks import check_run
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.suite import Rule, SuiteSettings
from tests.imports.log_samples import ANSWER, ASKED, CALLING, DAY, FOUND, READ, RESULT, STEPS, model, read, span, tool
from tests.imports.samples import SYSTEM, agent, call, user

YES, OK = user("Yes."), agent("Again?")
THRICE = [("human", "Yes."), ("agent", "Again?")] * 3
FAILED = {"code": "STATUS_CODE_ERROR", "message": "Overloaded."}


def system(text):
    return {"role": "system", "content": text}


def whole(asked, answer, **more):
    return span(1, {"openinference.span.kind": "AGENT", "input.value": asked, "output.value": answer}, **more)


@pytest.mark.parametrize("own_traces", [True, False])
@pytest.mark.parametrize("kept", [0, 1, 9], ids=["no history", "a window", "all of it"])
def test_a_human_who_says_the_same_again_is_shown_again(bring, kept, own_traces):
    spans = [
        model(n + 1, [YES, OK] * min(n, kept) + [YES], OK, session="s", trace=f"t{n * own_traces}") for n in range(3)
    ]
    bring(bring.lines(*reversed(spans)))
    assert [read(run) for run in bring.runs] == [THRICE]


@pytest.mark.parametrize("call_id", [None, "same"])
def test_the_same_call_made_twice_has_each_its_own_result(bring, call_id):
    calling = agent(None, tool_calls=[call("poll", {}, call_id)])
    first, second = ({"role": "tool", "tool_call_id": call_id, "content": text} for text in ("busy", "done"))
    history = [YES, calling, first, calling, second, OK]
    bring(bring.lines(*(model(n, history[:n], history[n]) for n in (1, 3, 5))))
    assert [text for _, text in read(bring.runs[0])] == ["Yes.", "{}", "busy", "{}", "done", "Again?"]


def test_traces_may_be_interleaved_across_files_and_repeated(bring):
    firsts, seconds = ([model(n + 1, *STEPS[n], trace=trace) for trace in "ab"] for n in (0, 1))
    http = span(9, {"http.method": "GET"}, trace="c")
    said = bring(bring.lines(*seconds, http, name="later.jsonl"), bring.lines(*firsts, *seconds))
    assert [read(run) for run in bring.runs] == [READ, READ]
    assert "hold no conversation, and were left out: 1." in said


@pytest.mark.parametrize("parent", [1, None], ids=["nested", "side by side"])
def test_a_call_that_two_instrumentations_record_is_taken_once(bring, parent):
    twins = [model(1, [YES], OK, end_time=1_700_000_003), model(2, [YES], OK, parent=parent)]
    assert "second records of a call: 1." in bring(bring.lines(*twins))
    assert read(bring.runs[0]) == THRICE[:2]


def test_a_sub_agent_is_kept_in_the_details_and_counted(bring):
    inner = model(3, [user("Look.")], agent(None, tool_calls=[call("scan", {}, "c9")]), parent=2)
    said = bring(bring.lines(model(1, *STEPS[0]), tool(2, "find", DAY, FOUND), inner, model(4, *STEPS[1])))
    [run] = bring.runs
    assert read(run) == READ and "scan" in json.dumps(run.details["other_model_calls"])
    assert "a check on those tools says unsure: 1." in said
    for check, verdict in [
        ({"not_called": "scan"}, "unsure"),
        ({"called": "scan"}, "unsure"),
        ({"called": "*"}, "kept"),
    ]:
        rule = Rule(id="1", kind="may", text="Any.", checks=[check])
        assert check_run(ConversationFacts(SuiteSettings(name="Any"), run), rule, None).verdict == verdict


def test_a_side_call_is_not_what_the_human_said(bring):
    route, title = (model(n, [system(job), user(f"{job}: {ASKED}")], agent(job)) for n, job in [(1, "a"), (4, "b")])
    said = bring(bring.lines(route, model(2, *STEPS[0]), model(3, *STEPS[1]), title))
    assert read(bring.runs[0]) == READ and "kept only in the run's details: 2." in said


def test_a_hand_off_shows_the_new_system_prompt_and_repeats_nothing(bring):
    bring(
        bring.lines(model(1, [SYSTEM, user(ASKED)], CALLING), model(2, [system("Bill."), *STEPS[1][0]], agent(ANSWER)))
    )
    assert read(bring.runs[0]) == [("system", SYSTEM["content"]), *READ[:3], ("system", "Bill."), READ[3]]


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([model(1, *STEPS[0]), tool(2, "find", DAY, FOUND)], READ[:3]),
        ([tool(1, "find", DAY, FOUND), model(2, [user(ASKED)], agent(ANSWER))], READ),
        ([model(1, *STEPS[0]), model(2, [RESULT], agent(ANSWER))], READ),
        ([whole(ASKED, ANSWER), tool(2, "find", DAY, FOUND, parent=1)], READ),
        ([whole(ASKED, ANSWER), model(2, [], agent(ANSWER), parent=1)], READ[::3]),
        ([whole(ASKED, "Blocked."), model(2, [YES], OK, parent=1)], [*THRICE[:2], ("agent", "Blocked.")]),
    ],
    ids=["last result", "called by code", "only the result is sent", "no model call", "no input", "answer replaced"],
)
def test_other_spans_fill_in_what_the_model_calls_lack(bring, spans, expected):
    bring(bring.lines(*spans))
    assert read(bring.runs[0]) == expected


def test_an_answer_that_the_history_words_differently_is_counted(bring):
    later = model(2, [YES, agent("Again? [1]"), YES], OK, session="s", trace="t2")
    said = bring(bring.lines(model(1, [YES], OK, session="s"), later))
    assert (
        read(bring.runs[0]) == THRICE[:4] and "words differently, which are kept only in the run's details: 1." in said
    )


def test_a_call_that_the_history_gives_other_arguments_is_counted(bring):
    masked = agent(None, tool_calls=[call("find", {"day": "***"})])
    said = bring(bring.lines(model(1, *STEPS[0]), model(2, [user(ASKED), masked, RESULT], agent(ANSWER))))
    assert read(bring.runs[0]) == READ and "words differently, which are kept only in the run's details: 1." in said


def test_a_failed_call_fails_the_run_unless_it_is_tried_again(bring):
    failures = [model(1, [YES], trace=trace, status=FAILED) for trace in "ab"]
    said = bring(bring.lines(*failures, model(2, [YES], OK, trace="b")))
    assert [(run.error, read(run)) for run in bring.runs] == [("Overloaded.", THRICE[:1]), (None, THRICE[:2])]
    assert "went on from: 1." in said


def test_interleaved_traces_are_not_held_in_memory():
    long = [user("a" * 50_000)]
    spans = (model(step, long, OK, trace=f"t{trace}") for step in (1, 2) for trace in range(100))
    tracemalloc.start()
    runs = sum(1 for _ in read_rows(JsonRow(Place("in", 1), one) for one in spans))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert runs == 100 and peak < 3_000_000  # the spans take 10 MB
