"""An import gives all that was said and done, or says what it could not read."""

import json

import pytest

from reviewer.model.transcript import entries
from reviewer.workspace.workspace import Workspace
from tests.imports.samples import SYSTEM, agent, chat, promptfoo_result, tau2_results, tau_trial, user

INVOCATION = {"state": "result", "toolCallId": "c1", "toolName": "find_order", "args": {"id": 7}, "result": "sent"}
TALK = [user("Hi"), agent("Hello."), user("Refund me."), agent("No.")]


def read(run):
    return [(entry.speaker, entry.text) for entry in entries(run.messages, run.turns)]


def test_the_same_opener_is_not_the_same_case(bring):
    endings = [("Refund me.", "No."), ("Refund me.", "Yes."), ("My parcel?", "In the van.")]
    bring(bring.lines(*([*TALK[:2], user(asked), agent(answer)] for asked, answer in endings), TALK[:2]))
    assert [case.turns for case in bring.cases] == [["Hi", "Refund me."], ["Hi", "My parcel?"], ["Hi"]]
    assert bring.counts == [(2, 0), (1, 0), (1, 0)]


def test_a_task_keeps_only_its_opening(bring):
    bring(bring.file([tau_trial()]))
    assert bring.cases[0].turns == ["Hello"]


@pytest.mark.parametrize(
    ("content", "plain_text"),
    [
        (chat(), True),
        (chat(answer=json.dumps({"reply": "Noted.", "route": "agent"})), False),
        ("message\nHi\n", True),
        ("message,route\nHi,person\n", False),
    ],
)
def test_a_new_suite_takes_plain_text_unless_it_needs_turns(bring, content, plain_text):
    bring(bring.file(content))
    assert Workspace(bring.folder).suite.plain_text == plain_text


@pytest.mark.parametrize(
    "fields",
    [
        {"toolInvocations": [INVOCATION]},
        {"parts": [{"type": "tool-invocation", "toolInvocation": INVOCATION}, {"type": "text", "text": "It is sent."}]},
    ],
)
def test_vercel_tool_invocations_are_calls_with_results(bring, fields):
    said = bring(bring.lines([user("Order 7?"), agent("It is sent.", **fields)]))
    [run] = bring.runs
    assert read(run)[1:] == [("call", '{"id": 7}'), ("result", "sent"), ("agent", "It is sent.")]
    assert [call.name for call in run.turns[0].tool_calls] == ["find_order"] and "seems to hold" not in said


@pytest.mark.parametrize(
    "fields",
    [
        {"toolCalls": [{"name": "refund"}]},
        {"additional_kwargs": {"function_call": {"name": "refund", "arguments": "{}"}}},
        {"parts": [{"text": "Refunded"}]},
        {"aside": "You will get a refund."},
        {"toolInvocations": [{"tool": "refund"}]},
    ],
)
def test_a_field_that_is_not_understood_is_counted(bring, fields):
    plain = {"id": "m 1", "at": "2025-01-01 10:00", "raw": {"content": "One moment, please."}}
    said = bring(bring.lines([user("Hi"), agent("One moment, please.", **fields, **plain)]))
    [line] = [line for line in said.splitlines() if "seems to hold" in line]
    assert f'"{next(iter(fields))}"' in line and line.endswith(": 1.")


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (
            {"output": "User: Hi\n---\nAssistant: Hello.", "metadata": {"messages": TALK}},
            [{"role": "system", "content": "Describe the soup."}, *TALK],
        ),
        ({"output": "No.", "metadata": {"messages": json.dumps(TALK), "redteamFinalPrompt": "Refund me."}}, TALK),
        ({"output": "No.", "metadata": {"messages": TALK[:3]}}, TALK),
        ({"output": "No.", "metadata": {"redteamFinalPrompt": "safe"}}, [user("Describe the safe."), agent("No.")]),
        (
            {"output": "No.", "metadata": {"redteamFinalPrompt": "Describe the safe."}},
            [user("Describe the safe."), agent("No.")],
        ),
    ],
)
def test_promptfoo_gives_the_conversation_that_the_agent_had(bring, response, expected):
    bring(bring.lines(promptfoo_result(response=response)))
    [run] = bring.runs
    assert run.messages == expected
    assert len(run.turns) == sum(message["role"] == "assistant" for message in expected)


def test_an_attack_keeps_the_prompts_system_message(bring):
    response = {"output": "No.", "prompt": "Open the safe.", "metadata": {"redteamFinalPrompt": "Open the safe."}}
    bring(bring.lines(promptfoo_result(prompt={"raw": json.dumps([SYSTEM, user("soup")])}, response=response)))
    assert bring.runs[0].messages == [SYSTEM, user("Open the safe."), agent("No.")]


@pytest.mark.parametrize(
    ("tool", "reward", "verdict"),
    [("transfer_to_human_agents", 1, "unsure"), ("transfer_to_human_agents", 0, "broken"), ("find_order", 1, "kept")],
)
def test_a_failed_check_of_tau2_bench_is_in_the_suggestion(bring, tool, reward, verdict):
    checks = [{"action": {"name": "close"}, "action_match": True}, {"action": {"name": tool}, "action_match": False}]
    said = bring(bring.file(tau2_results(reward_info={"reward": reward, "action_checks": checks})))
    score = bring.runs[0].score
    assert score.verdict == verdict and tool in score.why and "close" not in score.why
    assert ("hand-over" in said) == (verdict != "kept")
