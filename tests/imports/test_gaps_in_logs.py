"""Logs that lack something, or leave it open: the summary says so, and no check passes on what is not there."""

import json

import pytest

from reviewer.workspace.workspace import Workspace
from tests.imports import samples
from tests.imports.log_samples import CALLING, DAY, FOUND, STEPS, flattened, model, read, span, tool
from tests.imports.samples import agent, call, user

HI, ONE, TWO = user("Hi"), agent("One."), agent("Two.")
HIDDEN = "__REDACTED__"
CHAT = {"gen_ai.operation.name": "chat"}
CHOICES = {"choices": [{"message": ONE}, {"message": TWO}]}


def checked(bring, fields):
    """What the checks of a general rule with these fields make of the only run."""
    rule = {"id": "any", "kind": "must-do", "text": "Any.", "applies_to": "all", **fields}
    (bring.folder / "rules/any.yaml").write_text(json.dumps(rule))
    workspace = Workspace(bring.folder)
    [run] = workspace.summaries.values()
    return workspace.suggestions.verdict(run, "checks", "any")


def assert_nothing_is_certain(bring):
    assert checked(bring, {"checks": [{"path": "reply", "lacks": "refund"}]}) == "unsure"
    assert checked(bring, {"checks": [{"not_called": "refund"}]}) == "unsure"
    assert checked(bring, {"checks": [{"called": "refund"}]}) == "unsure"
    assert checked(bring, {"when": [{"called": "refund"}], "checks": [{"called": "ask"}]}) == "unsure"


@pytest.mark.parametrize(
    "losing",
    [
        lambda row, n: row | {"droppedAttributesCount": n},
        lambda row, n: row | {"dropped_events_count": str(n)},
        lambda row, n: row | {"events": [{"name": "note", "droppedAttributesCount": n}]},
        lambda row, n: row | {"attributes": row["attributes"] | {"otel.dropped_attributes_count": n}},
    ],
)
def test_parts_that_a_tracer_dropped_are_counted_and_pass_no_check(bring, losing):
    whole, cut = (bring.lines(losing(model(1, [HI], ONE), n), name=f"{n}.jsonl") for n in (0, 3))
    assert "dropped" not in bring.dry(whole)
    assert "number of attributes and events): 1." in bring(cut)
    assert_nothing_is_certain(bring)
    assert "Nothing was added" in bring(whole)


@pytest.mark.parametrize(
    "rows",
    [
        [span(1, {"openinference.span.kind": "LLM", "input.value": HIDDEN, "output.value": HIDDEN})],
        [model(1, [user(HIDDEN)], ONE)],
        [tool(1, "find", DAY, HIDDEN), model(2, [HI], ONE)],
        [{"messages": [HI, agent(None, tool_calls=[call("find", {"day": "[Scrubbed due to 'auth']"})]), ONE]}],
        [model(1, [{"role": "user", "parts": [{"type": "text"}]}], {"role": "assistant", "parts": [{"type": "text"}]})],
        *([{"messages": [HI, agent(mark)]}] for mark in ("redacted-by-litellm", "<elided>", "[REDACTED]")),
    ],
)
def test_what_a_tracer_hid_is_counted_and_passes_no_check(bring, rows):
    assert "(turn on its recording of content): 1." in bring(bring.lines(*rows))
    assert_nothing_is_certain(bring)


def test_an_answer_without_its_question_passes_no_check(bring):
    assert "but not what was asked" in bring(bring.lines(model(1, [], ONE)))
    assert_nothing_is_certain(bring)


def test_only_what_is_in_view_fails_a_check(bring):
    bring(bring.lines(model(1, [HI], CALLING), tool(2, "find", DAY, FOUND), model(3, STEPS[1][0], agent(HIDDEN))))
    assert checked(bring, {"checks": [{"not_called": "find"}]}) == "broken"
    assert checked(bring, {"checks": [{"path": "reply", "has": "table"}]}) == "unsure"


def test_an_agent_may_itself_leave_something_out(bring):
    assert "tracer" not in bring(bring.lines({"messages": [HI, agent("Your card is [REDACTED].")]}))
    assert checked(bring, {"checks": [{"path": "reply", "lacks": "refund"}]}) == "kept"


def test_a_hidden_session_id_joins_nothing(bring):
    rows = [model(n, [user(f"I am {n}.")], ONE, session="[Scrubbed due to 'session']", trace=f"t{n}") for n in (1, 2)]
    assert "each a run of their own: 2." in bring(bring.lines(*rows))
    assert len(bring.runs) == 2


def sheet(column, first, second):
    return f"conversation_id,role,message,{column}\n1,user,Hi,{first}\n1,assistant,One.,{second}\n"


@pytest.mark.parametrize(
    "content",
    [
        sheet("timestamp", "2/1/2025 10:01", "1/2/2025 9:59"),
        sheet("timestamp", "2025-01-01T10:01", ""),
        sheet("timestamp", "2025-01-01T10:01Z", "2025-01-01T10:00"),
        sheet("position", "2", "nan"),
        sheet("time", "2025-01-01T10:01", "2025-01-01T10:00"),
        "conversation_id,input,output,created_at\n1,Hi,One.,3 Jan 2025\n1,Bye,Two.,2 Jan 2025\n",
    ],
)
def test_times_that_do_not_sort_a_sheet_are_named(bring, content):
    assert "left in the order of their rows, which may be wrong (to sort by" in bring(bring.file(content, "in.csv"))
    assert bring.runs[0].messages[:2] == [HI, ONE]


@pytest.mark.parametrize("content", [sheet("timestamp", "", ""), sheet("time", "2025-01-01", "2025-01-02")])
def test_a_sheet_that_casts_no_doubt_on_its_order_gets_no_warning(bring, content):
    assert "order" not in bring(bring.file(content, "in.csv"))


def event(time, author, text, **more):
    return {"invocationId": "i", "author": author, "timestamp": time, "content": {"parts": [{"text": text}]}, **more}


@pytest.mark.parametrize(
    "step",
    [
        lambda n, time: model(n, [HI], ONE, session="s", trace=f"t{n}", start_time=time),
        lambda n, time: {"request": {"messages": [HI]}, "response": ONE, "session_id": "s", "timestamp": time},
        lambda n, time: event(time, ("user", "bot")[n], "Hi", session_id="s"),
    ],
    ids=["spans", "logged calls", "ADK"],
)
def test_steps_without_a_time_that_can_be_read_are_counted(bring, step):
    assert "order may be wrong" not in bring.dry(bring.lines(*(step(n, f"2025-01-15 10:0{n}") for n in (0, 1))))
    assert "order may be wrong" in bring(bring.lines(*(step(n, f"1/15/2025 10:0{n}") for n in (0, 1))))


def completions(*answers):
    return span(1, CHAT | flattened([HI], "gen_ai.prompt") | flattened(list(answers), "gen_ai.completion"))


def output_messages(**more):
    asked = flattened([{"message": HI}], "llm.input_messages")
    answered = flattened(CHOICES["choices"], "llm.output_messages")
    return span(1, {"openinference.span.kind": "LLM"} | asked | answered | more)


def langsmith(generations):
    return {"id": "r", "run_type": "llm", "inputs": {"messages": [[HI]]}, "outputs": {"generations": generations}}


CHOICE_EVENTS = [{"name": "gen_ai.choice", "attributes": {"index": n, "message": m}} for n, m in enumerate([ONE, TWO])]
WITH_CHOICES = {
    "gen_ai.completion": completions(*(answer | {"finish_reason": "stop"} for answer in (ONE, TWO))),
    "llm.output_messages with n": output_messages(**{"llm.invocation_parameters": '{"n": 2}'}),
    "llm.output_messages with the response": output_messages(**{"output.value": json.dumps(CHOICES)}),
    "events": span(1, CHAT, events=[{"name": "gen_ai.user.message", "attributes": HI}, *CHOICE_EVENTS]),
    "chat": {"messages": [HI]} | CHOICES,
    "stream": {
        "request": {"messages": [HI]},
        "response": [{"choices": [{"index": 1, "delta": TWO}]}, {"choices": [{"index": 0, "delta": ONE}]}],
    },
    "generations": langsmith([[{"text": "One."}, {"text": "Two."}]]),
    "generations of two prompts": langsmith([[{"text": "One."}], [{"text": "Two."}]]),
    "Inspect": samples.INSPECT_HEADER | {"samples": [samples.inspect_sample(messages=[HI, ONE], output=CHOICES)]},
}


@pytest.mark.parametrize("name", WITH_CHOICES)
def test_a_second_choice_is_counted_and_not_taken_for_the_reply(bring, name):
    assert "only the first is shown: 1." in bring(bring.file(WITH_CHOICES[name]))
    assert read(bring.runs[0]) == [("human", "Hi"), ("agent", "One.")]
    assert "Nothing was added" in bring("in.json")


def test_answers_that_may_be_steps_are_all_shown(bring):
    calls = (agent(None, tool_calls=[call(name, {}, name)], finish_reason="tool_calls") for name in ("find", "book"))
    assert "shown one after another: 1." in bring(bring.lines(completions(*calls)))
    assert [one.name for one in bring.runs[0].turns[0].tool_calls] == ["find", "book"]


def talks_of_two(key=None):
    said = [(1, "user", "I am"), (2, "bot", "Hi")]
    return [event(n, who, f"{text} {one}", **({key: one} if key else {})) for n, who, text in said for one in "AB"]


def test_events_that_name_no_session_are_not_joined_or_split_in_silence(bring):
    events = talks_of_two()
    assert "whole sessions): 1." in bring.dry(bring.lines(*events))
    assert "whole sessions): 2." in bring.dry(bring.file(events[::2]), bring.lines(*events[1::2]))
    assert "no session" not in bring.dry(bring.file({"id": "s", "events": events}))


@pytest.mark.parametrize("key", ["user_id", "sessionId"])
def test_a_list_of_events_is_split_by_the_users_or_sessions_that_they_name(bring, key):
    said = bring(bring.file({"events": talks_of_two(key)}))
    assert [read(run) for run in bring.runs] == [[("human", f"I am {one}"), ("agent", f"Hi {one}")] for one in "AB"]
    assert ("name no session" in said) == (key == "user_id")


@pytest.mark.parametrize("by", ["a model", "a function"])
@pytest.mark.parametrize(("said", "expected"), [("kept", "unsure"), ("na", "unsure"), ("broken", "broken")])
def test_a_judge_cannot_clear_what_was_hidden(bring, reviewer, server, home, by, said, expected):
    bring(bring.lines({"messages": [HI, agent(HIDDEN)]}, {"messages": [user("Bye"), ONE]}))
    server.reply = lambda _: {"reason": "Seen.", "verdict": said, "turn": None, "quote": ""}
    answer = {"kept": True, "broken": False}.get(said)
    (home / f"says_{said}.py").write_text(f"def judge(run):\n    return {answer}\n")
    flags = server.flags if by == "a model" else ["--judge-python", f"says_{said}:judge"]
    told = reviewer("judge", bring.folder, *flags).stderr
    workspace = Workspace(bring.folder)
    verdicts = [workspace.suggestions.verdict(workspace.summaries[run.id], "judge") for run in bring.runs]
    assert verdicts == [expected, said]
    assert ("1 unsure" in told) == (expected == "unsure")
