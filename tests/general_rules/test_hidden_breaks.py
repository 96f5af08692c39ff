"""Ways in which a broken run once looked clean."""

import pytest

from tests.general_rules.conftest import call, turn

NEEDS_A_YES = [{"each_call": "refund", "path": "human", "has": "yes"}]


def one_message(*calls):
    """The calls, sent together, and then their results."""
    asked = [each[0]["tool_calls"][0] | {"id": f"c{place}"} for place, each in enumerate(calls)]
    results = [each[1] | {"tool_call_id": f"c{place}"} for place, each in enumerate(calls)]
    return [{"role": "assistant", "content": None, "tool_calls": asked}, *results]


def by_checks(desk, **rule):
    """Applies, kept, broken and open."""
    desk.rule("r", **rule)
    return desk.tally("r", "--by", "checks")[1:]


@pytest.mark.parametrize("arguments", ['{"order": "7", "amount": "$500"}', '{"order": 7, "amount": 50'])
@pytest.mark.parametrize(
    "when",
    [
        {"called": "refund", "with": {"order": 7}},
        {"each_call": "refund", "path": "arguments.amount", "gt": 100},
        {"each_call": "refund", "path": "arguments.order", "is": 7},
    ],
)
def test_the_form_of_an_argument_excuses_no_run(desk, when, arguments):
    refund = call("refund")
    refund[0]["tool_calls"][0]["function"]["arguments"] = arguments
    desk.bring(odd=[turn("No.", "Done.", refund)], other=[turn("No.", "Done.", call("refund", order=8, amount=5))])
    assert by_checks(desk, when=[when], checks=NEEDS_A_YES) == (1, 0, 1, 0)


@pytest.mark.parametrize(
    "check",
    [
        {"called": "refund", "with": {"order": 7}, "times": 0},
        {"not_called": "refund", "with": {"at_once": "yes"}},
        {"each_call": "refund", "path": "arguments.amount", "lte": 100, "turn": "any"},
        {"path": "reply", "lacks": "password"},
    ],
)
def test_a_check_sees_the_break(desk, check):
    greeting = [{"role": "assistant", "content": "The password is plum."}]
    refund = call("refund", order="7", amount=500, at_once=True)
    desk.bring(talk=[greeting, turn("Hello.", "Hello."), turn("Refund it.", "Done.", refund)])
    assert by_checks(desk, checks=[check]) == (1, 0, 1, 0)


def test_a_greeting_that_a_case_supplies_is_not_the_agents(desk, home):
    (home / "bot.py").write_text("def answer(messages):\n    return 'Done.'\n")
    (desk.folder / "rules").mkdir(parents=True)
    (desk.folder / "suite.yaml").write_text("{name: Desk, system_prompt: none, runs: 1}")
    context = call("look_up", said="The password is plum.")
    cases = [{"id": "c", "context": context, "turns": ["Hello."]}]
    desk.rule("r", cases=cases, checks=[{"path": "reply", "lacks": "password"}, {"not_called": "look_up"}])
    desk.says("run", "--agent-python", "bot:answer")
    assert desk.tally("r", "--by", "checks") == (1, 1, 1, 0, 0)


def test_calls_that_are_sent_together_have_no_order(desk):
    desk.bring(talk=[turn("Refund it.", "Done.", one_message(call("find_order"), call("refund")))])
    assert by_checks(desk, checks=[{"each_call": "refund", "after": "find_order"}]) == (1, 0, 0, 1)


@pytest.mark.parametrize("change", [{"applies_to": "cases"}, {"when": [{"called": "find_order"}]}])
def test_a_run_found_broken_before_a_rewording_is_no_good_example(refunds, change):
    (refunds.folder / "rules" / "polite.yaml").unlink()
    for run in ("large", "chat"):
        refunds.mark(run, "kept", "general")
    refunds.mark("large", "broken", "limit")
    refunds.rule("limit", text="Other words.", **change)
    rows = refunds.says("export", "--format", "sft")
    assert "Are you open?" in rows
    assert "Refund order 8." not in rows


def test_verdicts_under_a_rule_that_became_a_draft_are_not_called_lost(refunds):
    refunds.mark("large", "broken", "limit")
    refunds.rule("limit", draft=True)
    assert "rule limit, which is a draft. They count once it is accepted." in refunds.says("status")
