import json

import pytest

from reviewer.model.transcript import entries
from tests.imports.samples import (
    FIND,
    INSPECT_HEADER,
    PICTURE,
    SYSTEM,
    agent,
    call,
    inspect_members,
    inspect_sample,
    promptfoo_result,
    tau2_results,
    tau_trial,
    user,
    write_zip,
    write_zstd_zip,
)

SAMPLES = [
    inspect_sample(1, 1),
    inspect_sample(1, 2, "I"),
    inspect_sample(2, 1, error={"message": "Out of memory"}),
    inspect_sample(2, 2),
]


def log(*samples, **spec):
    return INSPECT_HEADER | {"eval": INSPECT_HEADER["eval"] | spec, "samples": samples}


@pytest.mark.parametrize("write", [write_zip, write_zstd_zip])
def test_an_inspect_log_is_the_same_as_eval_and_as_json(bring, home, write):
    bring(write(home / "log.eval", inspect_members(SAMPLES)))
    assert bring.counts == [(2, 0), (1, 1)] and bring.status["pass_k"] == [0.75]
    first, _, failed, _ = bring.runs
    assert first.messages == [user("Are you open?"), agent("Yes")]
    assert (first.usage.input_tokens, first.details["tools"][0]["function"]) == (7, FIND)
    assert (failed.error, failed.score, bring.cases[0].expect) == ("Out of memory", None, "Target: Yes")
    assert "Nothing was added" in bring(bring.file(log(*SAMPLES)))


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_unfinished_log_in_which_a_sample_was_written_twice(bring, home):
    members = [("samples/1_epoch_1.json", inspect_sample(value=value)) for value in "IC"]
    bring(write_zip(home / "log.eval", [("_journal/start.json", INSPECT_HEADER), *members]))
    assert [run.score.verdict for run in bring.runs] == ["kept"]


def test_sample_ids_do_not_collide_across_logs(bring):
    logs = [log(inspect_sample()), log(inspect_sample(), run_id="second"), log(inspect_sample(asked="Dogs allowed?"))]
    bring(*(bring.file(one, f"{n}.json") for n, one in enumerate(logs)))
    assert bring.counts == [(2, 0), (1, 0)]


def test_a_log_scored_again_is_refused_and_not_doubled(bring):
    bring(bring.file(log(inspect_sample())))
    assert "with another score" in bring(bring.file(log(inspect_sample(value="I"))), code=2)


def test_an_early_inspect_log(bring):
    sample = {"id": "a", "epoch": 1, "input": "Open?", "messages": [user("tc://k"), agent("Yes")]}
    bring(bring.file(log(sample | {"score": {"value": "P"}, "transcript": {"events": [], "content": {"k": "Open?"}}})))
    assert [(run.messages[0], run.score.verdict) for run in bring.runs] == [(user("Open?"), "unsure")]


def test_inspects_own_message_shapes(bring):
    example = [user("One?"), agent("1", source="input")]
    messages = [
        *example,
        user([{"type": "text", "text": "Two?"}, {"type": "image", "image": "attachment://p"}]),
        agent(
            [{"type": "reasoning", "reasoning": "sealed", "summary": "Look first.", "redacted": True}],
            tool_calls=[{"id": "c1", "function": "count", "arguments": {"n": 2}, "type": "function"}],
        ),
        {"role": "tool", "content": "", "tool_call_id": "c1", "function": "count", "error": {"message": "Timed out"}},
        agent([{"type": "tool_use", "id": "w", "name": "search", "arguments": "two", "result": "2"}]),
        agent("2"),
    ]
    bring(bring.file(log(inspect_sample(messages=messages, attachments={"p": f"data:image/png;base64,{PICTURE}"}))))
    [run], [case] = bring.runs, bring.cases
    assert [(entry.speaker, entry.text) for entry in entries(run.messages, run.turns)][2:] == [
        ("human", "Two?\n[image]"),
        ("reasoning", "Look first."),
        ("call", '{"n": 2}'),
        ("result", "Error: Timed out"),
        ("call", "two"),
        ("result", "2"),
        ("agent", "2"),
    ]
    assert (len(run.turns), case.context, case.turns) == (1, [user("One?"), agent("1")], ["Two?"])


def test_one_out_of_ten_is_not_taken_for_full_marks(bring, home):
    said = bring(
        write_zip(home / "log.eval", inspect_members([inspect_sample(1, value=1), inspect_sample(2, value=9)]))
    )
    assert [run.score for run in bring.runs] == [None, None] and "suggest nothing: 2." in said


RESULTS = [
    promptfoo_result(),
    promptfoo_result(provider="lab:lark", success=False, error="Expected the word warm"),
    promptfoo_result("cake", success=False, error="Rate limit", response=None),
    promptfoo_result("cake", "lab:lark"),
]


@pytest.mark.parametrize("wrap", [lambda r: {"version": 2, "results": r}, lambda r: {"results": {"results": r}}, list])
def test_promptfoo_tells_a_failed_assertion_from_a_failed_call(bring, wrap):
    bring(bring.file(wrap(RESULTS)))
    assert bring.counts == [(2, 0), (1, 1)]
    assert [(run.details["model"], run.error, run.score and run.score.why) for run in bring.runs] == [
        ("lab:wren", None, "passed"),
        ("lab:lark", None, "failed: Expected the word warm"),
        ("lab:wren", "Rate limit", None),
        ("lab:lark", None, "passed"),
    ]


def test_promptfoo_chat_prompts_tool_calls_and_repeats(bring):
    prompt = {"raw": json.dumps([SYSTEM, user("Hi"), agent("Hello"), user("Friday?")]), "display": "chat"}
    response = {"output": [call("find_table", {"day": "Friday"})]}
    rows = [promptfoo_result(prompt=prompt, response=response, vars={"a": 1, "__repeatIndex": n}) for n in (0, 1)]
    bring(bring.lines(*rows))
    [turn] = bring.runs[0].turns
    assert (turn.message, turn.tool_calls[0].name, bring.runs[0].details["prompt"]) == (4, "find_table", "chat")
    assert bring.counts == [(2, 0)] and bring.cases[0].turns == ["Friday?"]


def test_tau_bench_trials_are_repeats_and_a_crash_is_a_failed_run(bring):
    crash = {"task_id": 1, "trial": 0, "reward": 0.0, "traj": [], "info": {"error": "No credit"}}
    bring(bring.file([crash, tau_trial(0, 0), tau_trial(0, 1, 0.0, opening="Hi there"), tau_trial(1, 1)]))
    assert bring.counts == [(2, 0), (1, 1)] and bring.status["pass_k"] == [0.75]
    run = bring.runs[0]
    assert [e.tool for e in entries(run.messages, run.turns) if e.speaker == "result"] == ["find_table", "book"]
    bring(bring.file([tau_trial(0, 0, instruction="You want a refund.")]))  # task 0 of another domain
    assert bring.counts == [(2, 0), (1, 1), (1, 0)]


def test_tau2_bench_does_not_show_the_users_tool_calls_as_the_agents(bring):
    said = bring(bring.file(tau2_results()))
    [run], [case] = bring.runs, bring.cases
    assert [[c.name for c in turn.tool_calls] for turn in run.turns] == [[], ["close"]]
    assert (run.messages[0]["content"], run.messages[-1]["tool_call_id"]) == ("Be kind.", "a1")
    assert len(run.details["fields"]["user_tool_use"]) == 2 and "never saw" in said
    assert (run.score.verdict, case.situation, case.turns) == ("broken", "It is stuck.", ["My app is stuck."])


def test_a_tau2_simulation_that_crashed_is_a_failed_run(bring):
    bring(bring.file(tau2_results(termination_reason="infrastructure_error", messages=None, reward_info=None)))
    assert bring.counts == [(0, 1)]
