"""The logs of tracing tools, providers and frameworks, each in its usual wrappers."""

import json
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from reviewer.basics.errors import UserError
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.files.json_rows import JsonRow
from reviewer.formats.readers.files.rows import Place
from reviewer.formats.readers.recognising import read_rows
from tests.imports.log_samples import (
    ANSWER,
    ASKED,
    LOGS,
    OBSERVATIONS,
    READ,
    UI_CALL,
    batch_request,
    batch_response,
    completion,
    read,
    span,
)
from tests.imports.samples import agent, user
from tests.imports.test_fuzz import ROUNDS, spoiled


def saved(bring, log):
    return bring.lines(*log) if isinstance(log, tuple) else bring.file(log)


@pytest.mark.parametrize("name", LOGS)
def test_each_format_gives_the_same_conversation_once(bring, name):
    file = saved(bring, LOGS[name])
    said = bring(file)
    assert [read(run) for run in bring.runs] == [READ]
    assert f" as {name.partition(':')[0]}" in said and "not understood" not in said
    assert "Nothing was added" in bring(file)


@pytest.mark.parametrize("name", LOGS)
def test_a_spoiled_log_is_read_or_refused(name):
    pick, whole = random.Random(name), 0
    for _ in range(30 * ROUNDS):
        log = spoiled({"rows": LOGS[name], "other": [user("Hi")]}, pick).get("rows")
        rows = log if isinstance(log, list) and isinstance(LOGS[name], tuple) else [log]
        with suppress(UserError):
            items = list(read_rows(JsonRow(Place("in", 1), row) for row in rows))
            assert items or not rows
            whole += [item.error for item in items if isinstance(item, Transcript)].count(None)
    assert whole


@pytest.mark.parametrize("rule_was_deleted", [False, True])
def test_rows_that_were_stored_with_less_get_no_second_copy(bring, rule_was_deleted):
    """`second_reading/suite` was made of the log when blocks were raw text, and Vercel's words followed its calls."""
    folder = Path(__file__).parent / "second_reading"
    shutil.copytree(folder / "suite", bring.folder)
    cases = bring.cases
    if rule_was_deleted:
        next((bring.folder / "rules").glob("*.yaml")).unlink()
    assert "Left as an earlier release stored them: 3 runs." in bring(folder / "log.jsonl")
    assert len(bring.runs) == 3 and bring.cases == cases


def test_bedrock_and_vercel_4_are_named_and_read_in_order(bring):
    said = bring(Path(__file__).parent / "second_reading" / "log.jsonl")
    bedrock, vercel, _ = bring.runs
    assert " as bedrock-converse" in said and read(bedrock)[:4] == READ
    assert read(vercel)[:5] == [READ[0], ("agent", "One moment."), *READ[1:]]


def test_a_batch_is_joined_in_either_order_and_its_failures_are_failed_runs(bring):
    requests = bring.lines(*map(batch_request, "abcd"), name="in.jsonl")
    answers = bring.lines(batch_response("b", {"error": {"message": "Too long."}}, 400), name="errors.jsonl")
    expired = {"custom_id": "c", "response": None, "error": {"message": "Expired."}}
    more = bring.lines(expired, batch_response("a", completion(agent(ANSWER))), name="out.jsonl")
    bring(answers, requests, more)
    errors = {run.details["traces"][0]: run.error for run in bring.runs}
    assert errors == {
        "a": None,
        "b": "Too long.",
        "c": "Expired.",
        "d": "The batch's output has no line for this request.",
    }
    assert "Nothing was added" in bring(requests, more, answers)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([batch_request("a"), batch_request("b")], "Import it together with the output file"),
        ([batch_response("a", {}), batch_response("b", {})], "Import it together with the input file"),
        ([batch_request("a"), batch_request("a", [user("Hi")]), batch_response("a", {})], "one batch at a time"),
        ([batch_request("a"), batch_response("z", {})], 'No request has the id "z"'),
        ([span(1, {"gen_ai.operation.name": "chat"})], "turn on the recording of message content"),
        ([completion(agent(ANSWER))], "The nearest format is a logged model call"),
        ([{"traceId": "t", "spans": []}], 'It has: "traceId", "spans". The nearest format is a span of OpenTelemetry'),
    ],
)
def test_what_cannot_be_joined_or_told_is_refused_once_with_the_fix(bring, rows, cause):
    assert bring(bring.lines(*rows), code=2).count(cause) == 1


def test_an_empty_last_page_is_counted(bring):
    said = bring(bring.lines(LOGS["langfuse: page"], {"data": [], "meta": {"page": 2}}, {"resourceSpans": []}))
    assert len(bring.runs) == 1 and "hold no conversation, and were left out: 2." in said


def test_what_is_not_understood_is_shown_as_it_came_and_counted(bring):
    odd_message, odd_part, untyped = {"role": "critic", "content": "Rude."}, {"type": "chart", "x": 1}, {"code": "1"}
    said = bring(bring.lines([user("Hi"), odd_message, agent([odd_part, untyped])]))
    shown = [("system", json.dumps(odd_message)), ("agent", f"{json.dumps(odd_part)}\n{json.dumps(untyped)}")]
    assert read(bring.runs[0])[1:] == shown
    counted = [line.split()[:3] for line in said.splitlines() if line.endswith("shown as they came: 1.")]
    assert sorted(counted) == [["Messages", "that", "were"], ["Parts", "of", "messages"], ["Parts", "of", "the"]]


@pytest.mark.parametrize(
    "answer",
    [
        agent([{"type": "text", "text": "Sorry."}, {"type": "refusal", "refusal": "No."}]),
        agent("Sorry.", refusal="No."),
    ],
)
def test_a_refusal_is_part_of_the_answer(bring, answer):
    bring(bring.lines([user("Hi"), answer]))
    assert bring.runs[0].messages[1] == agent("Sorry.\nNo.")


def test_a_result_without_an_id_goes_to_the_call_of_its_name(bring):
    calls = [{"functionCall": {"name": name}} for name in ("book", "pay")]
    results = [{"functionResponse": {"name": name, "response": {"of": name}}} for name in ("pay", "book")]
    bring(bring.file([{"role": "model", "parts": calls}, {"role": "user", "parts": results}]))
    calling, *answers = bring.runs[0].messages
    names = {call["id"]: call["function"]["name"] for call in calling["tool_calls"]}
    assert [names[answer["tool_call_id"]] for answer in answers] == ["pay", "book"]


def test_vercels_calls_that_wait_fail_or_are_denied(bring):
    states = [
        {"state": "approval-requested"},
        {"state": "output-error", "errorText": "Down."},
        {"state": "output-denied"},
    ]
    parts = [UI_CALL | state | {"toolCallId": f"c{number}"} for number, state in enumerate(states)]
    said = bring(bring.file([user(ASKED), {"role": "assistant", "parts": parts}]))
    [run] = bring.runs
    assert len(run.turns[0].tool_calls) == 3 and read(run)[4:] == [
        ("result", "Error: Down."),
        ("result", "Not approved."),
    ]
    assert "await approval, and are shown as calls without a result: 1." in said


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ({"helpful": 0.9, "toxicity": 0}, "kept"),
        ({"helpful": 0.9, "toxicity": 0.8}, "broken"),
        ({"helpful": 0.9, "toxicity": "n/a"}, "unsure"),
        ({"non_toxic": 1}, "kept"),
        ({"stars": 4}, None),
    ],
)
def test_the_worst_score_suggests(bring, scores, verdict):
    rows = [{"traceId": "t1", "name": name, "value": value} for name, value in scores.items()]
    said = bring(bring.lines(*rows, name="scores.jsonl"), bring.lines(*OBSERVATIONS))
    score = bring.runs[0].score
    assert (score and score.verdict) == verdict and ("not on a scale" in said) == (verdict in (None, "unsure"))


def test_one_star_of_five_is_not_full_marks(bring):
    calls = [
        {"request": {"messages": [user(f"{n}?")]}, "response": completion(agent("No.")), "score": n} for n in (1, 5)
    ]
    bring(bring.lines(*calls))
    assert [run.score for run in bring.runs] == [None, None]


def test_a_logged_call_keeps_its_reward_and_usage_but_not_its_key(bring):
    request = {"headers": {"Authorization": "Bearer hunter2hunter2"}, "messages": [user(ASKED)]}
    failed = {"request": request, "response": {"status_code": 502, "body": "Bad gateway"}}
    bring(bring.lines({"request": request, "response": completion(agent(ANSWER)), "reward": 0}, failed))
    first, second = bring.runs
    assert (first.score.verdict, first.usage.input_tokens, first.details["model"]) == ("broken", 5, "sparrow")
    assert second.error == "HTTP 502 Bad gateway" and "hunter2" not in json.dumps([first.details, second.details])
