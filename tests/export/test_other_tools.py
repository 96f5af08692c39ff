"""What goes into each format. tests/readers shows that the tools themselves load it."""

import json

import pytest

from reviewer.model.address import CaseAddress
from reviewer.review.marking import set_flag
from tests.export.sample import ASKED, TOOLS, add_tool_run, fill, judge
from tests.support.suites import add_run, rewrite


def guests(messages):
    return json.loads(messages[-1]["content"])["profile"]["guests"]


@pytest.mark.parametrize("name", ["sft", "dpo", "dpo-openai", "kto"])
def test_doubtful_runs_never_enter_a_training_format(workspace, export, name):
    judge(workspace, add_run(workspace, reply="a"), "unsure")
    judge(workspace, judge(workspace, add_run(workspace, reply="b"), "kept"), "broken", reviewer="other")
    judge(workspace, add_run(workspace, status="invalid"), "kept")
    judge(workspace, judge(workspace, add_run(workspace, reply="c"), "kept"), "broken", rule="3")
    add_run(workspace, status="failed")
    judge(workspace, add_run(workspace, "1/hard"), "kept")
    set_flag(workspace, CaseAddress("1/hard"), "Unfair.")
    judge(workspace, add_run(workspace, "2/angry"), "kept")
    rewrite(workspace.folder / "rules/2-complaints.yaml", "Hand complaints", "Hand every complaint")
    rows, told = export("--format", name, "--all", "--rule", 1, "--rule", 2)
    assert rows == []
    assert set(told.splitlines()[2:]) == {
        "  1 unsure",
        "  1 disputed",
        "  1 failed",
        "  1 kept, but with no valid turn",
        "  1 kept, but broken or disputed under another rule",
        "  1 of a case flagged as a wrong test",
        "  1 with a stale verdict",
    }


def test_a_row_has_the_prompt_that_the_agent_saw_or_there_is_no_row(workspace, export):
    run = judge(workspace, add_run(workspace), "kept")
    rewrite(workspace.folder / "suite.yaml", "restaurant", "hotel")
    assert export("--format", "sft")[0] == [{"messages": workspace.run(run.id).messages}]
    rewrite(next((workspace.data / "runs").iterdir()), "restaurant", "damaged")
    rows, told = export("--format", "sft")
    assert rows == [] and "1 whose stored prompt is damaged" in told


def test_the_same_answer_is_written_once(workspace, export):
    for confidence in (0.9, 0.9, 0.8):
        judge(workspace, add_run(workspace, confidence=confidence), "kept")
    rows, told = export("--format", "sft")
    assert len(rows) == 1 and "2 the same as another" in told


def test_an_answer_judged_both_ways_is_left_out_whatever_the_filters(workspace, export):
    judge(workspace, add_run(workspace), "kept")
    judge(workspace, add_run(workspace, confidence=0.5), "broken")
    for flags in (["dpo"], ["kto"], ["sft", "--verdict", "kept"]):
        rows, told = export("--format", *flags)
        assert rows == [] and "kept in one run and broken in another" in told


def test_only_the_turn_at_fault_is_a_bad_answer(workspace, export):
    judge(workspace, add_run(workspace, "1/hard", guests=[None, 12]), "kept")
    judge(workspace, add_run(workspace, "1/hard", guests=[3, 12]), "broken", turn=1)
    judge(workspace, add_run(workspace, "1/hard", guests=[None, 2]), "broken")  # its first turn is known to be good
    judge(workspace, add_run(workspace, "1/hard", guests=[4, 5]), "broken")
    rows, told = export("--format", "kto")
    found = [(len(row["prompt"]), guests(row["completion"]), row["label"]) for row in rows]
    assert found == [(2, None, True), (4, 12, True), (2, 3, False), (4, 2, False)]
    assert "1 broken in one of several turns, and no verdict names which" in told
    pairs, _ = export("--format", "dpo")
    assert [(guests(row["chosen"]), guests(row["rejected"])) for row in pairs] == [(None, 3), (12, 2)]


def test_a_pair_needs_the_very_same_prompt(workspace, export):
    judge(workspace, add_run(workspace), "kept")
    judge(workspace, add_run(workspace, status="invalid", reply="No."), "broken")
    rewrite(workspace.folder / "suite.yaml", "restaurant", "hotel")
    workspace.refresh()
    judge(workspace, add_run(workspace, agent="second", guests=3), "broken")
    (pair,), told = export("--format", "dpo")
    assert pair["rejected"] == [{"role": "assistant", "content": "No."}] and "tools" not in pair
    assert "1 broken, with no kept answer to the same prompt" in told


def test_tool_calls_take_each_readers_shape(workspace, export):
    judge(workspace, add_tool_run(workspace, "Yes."), "kept")
    judge(workspace, add_tool_run(workspace, "No.", call_id="call_2"), "broken")
    judge(workspace, add_tool_run(workspace, "Yes.", arguments='{"day": '), "broken")
    (sft,), _ = export("--format", "sft")
    call = {"id": "call_1", "type": "function", "function": {"name": "find", "arguments": '{"day": "Friday"}'}}
    assert sft["tools"] == TOOLS and sft["messages"][4] == {"role": "assistant", "content": None, "tool_calls": [call]}
    assert [message.get("weight") for message in sft["messages"]] == [None, None, 0, None, None, None, None]
    (pair, _), _ = export("--format", "dpo")
    assert [message["role"] for message in pair["prompt"]] == ["system", "user", "assistant", "user"]
    assert pair["chosen"][0]["tool_calls"][0]["function"]["arguments"] == {"day": "Friday"}
    (pair,), told = export("--format", "dpo-openai")
    assert pair["input"]["messages"][-1]["role"] == "tool" and pair["input"]["tools"] == TOOLS
    assert pair["non_preferred_output"] == [{"role": "assistant", "content": "No."}]
    assert "1 whose pair differs in its tool calls" in told
    (sample, _, torn), _ = export("--format", "inspect")
    call = {"id": "call_1", "function": "find", "arguments": {"day": "Friday"}}
    assert sample["input"][4] == {"role": "assistant", "content": "", "tool_calls": [call]}
    assert (sample["input"][0]["role"], sample["metadata"]["answer"]) == ("system", "Yes.")
    assert torn["input"][4]["tool_calls"][0]["parse_error"] == 'Not a JSON object: {"day": '


def test_promptfoo_is_given_nothing_to_load_or_render(workspace, export):
    fill(workspace)
    (test,), _ = export("--format", "promptfoo", "--rule", 3, "--verdict", "kept")
    assert test["providerOutput"] == " file://nowhere.txt"
    assert [test["vars"]["messages"][place]["content"] for place in (3, 5)] == [f" {ASKED}", " package:none"]
    assert '{{ "{" }}{ 8 * 8 }}, {{ "{" }}% raw %} or {{ "#" }}}' in test["assert"][0]["value"]
