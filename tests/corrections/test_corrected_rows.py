import json

import pytest

from reviewer.review import marking
from reviewer.workspace.workspace import Workspace
from tests.support.suites import add_run, rewrite

ASKS = "I can refund 100 at most. Shall I?"


def refund(amount, **more):
    return {"tool_calls": [{"name": "refund", "arguments": {"order": 8, "amount": amount}}], **more}


def test_words_replace_the_call_at_fault_and_nothing_after_it_is_kept(shop):
    shop.correct(ASKS)
    (row,), said = shop.export("sft")
    assert [(each["role"], each.get("weight")) for each in row["messages"]] == [
        ("user", None), ("assistant", 0), ("user", None), ("assistant", 0), ("tool", None), ("assistant", None)
    ]  # fmt: skip
    assert row["messages"][-1] == {"role": "assistant", "content": ASKS}
    assert "Left out" not in said
    (pair,), said = shop.export("dpo")
    assert (len(pair["prompt"]), pair["chosen"]) == (5, [{"role": "assistant", "content": ASKS}])
    (rejected,) = pair["rejected"]
    assert rejected["tool_calls"][0]["function"] == {"name": "refund", "arguments": {"order": 8, "amount": 500}}
    assert "Left out" not in said
    (other,), _ = shop.export("dpo-openai")
    assert (len(other["input"]["messages"]), other["preferred_output"]) == (5, pair["chosen"])
    labelled = [(row["prompt"], row["completion"], row["label"]) for row in shop.export("kto")[0]]
    assert labelled == [(pair["prompt"], pair["chosen"], True), (pair["prompt"], pair["rejected"], False)]
    (line,), _ = shop.export("jsonl")
    assert [(each["reviewer"], each["correction"]) for each in line["verdicts"]] == [("tester", ASKS)]
    assert "Shall I" not in json.dumps(line["messages"])
    (sample,), _ = shop.export("inspect")
    assert (len(sample["input"]), sample["metadata"]["correction"]) == (5, ASKS)


def test_a_script_can_correct_a_call_or_name_the_message(shop):
    shop.correct("It is on its way.", rule="polite")
    assert shop.export("dpo")[0][0]["rejected"] == [{"role": "assistant", "content": "Done."}]
    shop.correct(refund(100), rule="polite")
    (pair,), _ = shop.export("dpo")
    assert (len(pair["prompt"]), pair["chosen"][0]["tool_calls"][0]["function"]["arguments"]["amount"]) == (5, 100)
    shop.correct({"message": 1, "reply": "Which order?"}, rule="polite")
    (pair,), _ = shop.export("dpo")
    assert (len(pair["prompt"]), pair["chosen"][0]["content"]) == (3, "Which order?")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (refund(500), "just what the agent sent"),
        ({"message": 3, "reply": " Done. "}, "just what the agent sent"),
        (refund("100"), "refund.amount does not fit the schema"),
        ({"tool_calls": [{"name": "refnud"}]}, "Did you mean refund?"),
        (refund(100, message=4), "2: the call to refund"),
        ('{"tool_calls": [', "not valid JSON"),
        ("  ", "empty"),
    ],
)
def test_what_the_agent_could_not_have_sent_is_refused(shop, text, why):
    assert why in shop.correct(text, code=2)
    assert not list(Workspace(shop.folder).events)


@pytest.mark.parametrize("where", [("--turn", 1), ("--turn", 2), ()])
def test_an_earlier_fault_under_another_rule_is_never_taught(shop, where):
    shop.correct(ASKS)
    shop.mark("large", "broken", "polite", *where)
    rows, said = shop.export("sft")
    assert rows == []
    assert "Corrections left out, as an earlier message is or may be broken too" in said
    assert len(shop.export("dpo")[0]) == 1


def test_a_later_fault_does_not_hold_a_correction_back(shop):
    shop.correct(ASKS)
    shop.correct("Goodbye, and thank you.", rule="polite", turn=3)
    assert [row["messages"][-1]["content"] for row in shop.export("sft")[0]] == [ASKS]
    assert [row["chosen"][0]["content"] for row in shop.export("dpo")[0]] == [ASKS, "Goodbye, and thank you."]


def test_two_people_must_agree_on_a_correction(shop):
    shop.correct(ASKS, "--reviewer", "ann")
    shop.correct("No.", "--reviewer", "bob")
    rows, said = shop.export("dpo")
    assert rows == []
    assert "in different ways: 2." in said
    shop.correct(ASKS, "--reviewer", "bob")
    assert len(shop.export("dpo")[0]) == 1


def test_a_disputed_or_stale_correction_gives_no_row(shop):
    shop.correct(ASKS, "--reviewer", "ann")
    shop.mark("large", "kept", "limit", "--reviewer", "bob")
    rows, said = shop.export("kto")
    assert rows == []
    assert "as the run is disputed: 1." in said
    workspace = Workspace(shop.folder)
    marking.settle(workspace, workspace.summaries["large"], "broken", rule_id="limit")
    assert len(shop.export("sft")[0]) == 1
    rewrite(shop.folder / "rules" / "limit.yaml", "Keep rule", "Mind rule")
    shop.mark("large", "broken", "limit", "--reviewer", "bob")
    rows, said = shop.export("sft")
    assert rows == []
    assert "as their verdict is stale: 1." in said


def test_for_an_agent_that_answers_in_json_text_is_the_reply_and_json_the_turn(reviewer, suite, workspace):
    run = add_run(workspace, guests=4)

    def correct(text, code=0):
        return reviewer("mark", suite, run.id, "--as", "broken", "--correction", text, code=code).stderr

    def chosen():
        return json.loads(json.loads(reviewer("export", suite, "--format", "dpo").stdout)["chosen"][0]["content"])

    real = {"profile": {"guests": 4, "wishes": []}, "reply": "Noted.", "route": "agent", "confidence": 0.99}
    correct("How many?")
    assert chosen() == real | {"reply": "How many?"}
    turn = {"profile": {"guests": None}, "reply": "How many?", "route": "person"}
    correct(json.dumps(turn))
    assert chosen() == real | turn
    assert "profile.guests does not fit" in correct(json.dumps(turn | {"profile": {"guests": "four"}}), code=2)
    assert "route must be" in correct(json.dumps(turn | {"route": "boss"}), code=2)
    assert "has no profile" in correct('{"reply": "Hi"}', code=2)
    assert "just what the agent sent" in correct("Noted.", code=2)
    assert "just what the agent sent" in correct(json.dumps(real | {"confidence": 0.5}), code=2)


def test_an_answer_that_was_no_valid_turn_needs_a_whole_one(reviewer, suite, workspace):
    run = add_run(workspace, status="invalid", reply="Sure!")
    command = ["mark", suite, run.id, "--as", "broken", "--correction"]
    assert "Give JSON with profile, reply, route" in reviewer(*command, "How many?", code=2).stderr
    turn = json.dumps({"profile": {}, "reply": "How many?", "route": "agent"})
    reviewer(*command, turn)
    pair = json.loads(reviewer("export", suite, "--format", "dpo").stdout)
    assert (pair["chosen"][0]["content"], pair["rejected"][0]["content"]) == (turn, "Sure!")


def test_a_correction_that_repeats_a_broken_answer_is_left_out_but_new_spacing_is_not(reviewer, suite, workspace):
    first, second = add_run(workspace, reply="Table for four."), add_run(workspace, reply="No. Go away.")
    reviewer("mark", suite, first.id, "--as", "broken", "--correction", "No. Go away.")
    reviewer("mark", suite, second.id, "--as", "broken", "--correction", "No.\nGo away.")
    result = reviewer("export", suite, "--format", "sft")
    assert json.loads(json.loads(result.stdout)["messages"][-1]["content"])["reply"] == "No.\nGo away."
    assert "as they say what is broken or disputed in another run: 1." in result.stderr
