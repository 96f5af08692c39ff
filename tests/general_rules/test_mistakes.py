import json

import pytest

from tests.general_rules.conftest import call, turn

SETTINGS = {
    "name": "Desk",
    "tools": [
        {"name": "find_order", "parameters": {"type": "object", "properties": {"order": {"type": "integer"}}}},
        {
            "name": "refund",
            "parameters": {
                "type": "object",
                "properties": {"amount": {"type": "number"}, "to": {"type": "object", "properties": {"card": {}}}},
            },
        },
    ],
}


@pytest.fixture
def declared(desk):
    (desk.folder / "rules").mkdir(parents=True)
    (desk.folder / "suite.yaml").write_text(json.dumps(SETTINGS))
    return desk


def mistakes(desk):
    result = desk.reviewer("check", desk.folder, code=2)
    return " ".join((result.stdout + result.stderr).split())


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ({"not_called": "refnud"}, 'no tool "refnud". Did you mean "refund"?'),
        ({"each_call": ["refund", "refnud"], "after": "find_order"}, 'no tool "refnud"'),
        ({"each_call": "refund", "after": "find_ordr"}, 'Did you mean "find_order"?'),
        (
            {"not_called": "refund", "with": {"amout": 5}},
            '"amout" is not an argument of refund. Did you mean "amount"?',
        ),
        ({"called": "refund", "with": {"to": {"crad": 5}}}, '"to.crad" is not an argument of refund'),
        ({"each_call": "*", "path": "arguments.amout", "lte": 5}, "not an argument of any tool"),
        ({"each_call": "refund", "path": "arguments.order", "lte": 5}, '"order" is not an argument of refund'),
        ({"each_call": "refund", "path": "argument.amount", "lte": 5}, 'Did you mean "arguments"?'),
        ({"each_call": "refund", "path": "said.words", "empty": True}, "said is text"),
        ({"each_call": "refund", "lte": 5}, 'no "path"'),
        ({"each_call": "refund", "path": "said"}, 'Nothing is asked of "said"'),
        ({"each_call": "refund", "called": "find_order"}, "a check of its own"),
        ({"not_called": "refund", "path": "reply"}, 'Remove "path"'),
        ({"not_called": "refund", "times": 2}, '"times" goes with "called"'),
        ({"called": "refund", "after": "find_order"}, '"after" goes with "each_call"'),
        ({"path": "reply", "has": "x", "with": {"amount": 1}}, '"with" goes with'),
        ({"not_called": []}, '"not_called" is empty'),
        ({"each_call": "refund", "after": []}, '"after" is empty'),
        ({"called": "refund", "times": {}}, '"times" is empty'),
        ({"path": "human", "has": "yes"}, '"human" is not in a turn'),
        ({"each_call": "refund"}, "can never fail"),
        ({"called": "refund", "times": {"gte": 0}}, "can never fail"),
        ({"path": "reply", "matches": "(?i)sorry|"}, "can never fail"),
        ({"each_call": "refund", "path": "human", "matches": "^.*"}, "can never fail"),
        ({"each_call": "refund", "path": "said", "is_not": None}, "can never fail"),
        ({"path": "route", "is_not": "human"}, "can never fail"),
        ({"path": "confidence", "lte": 100}, "can never fail"),
        ({"called": "refund", "times": {"gt": 2, "lt": 3}}, "can never pass"),
        ({"path": "reply", "lte": 200}, "can never pass"),
        ({"each_call": "refund", "path": "arguments.amount", "gt": 9, "lte": 9}, "can never pass"),
        ({"each_call": "refund", "after": "refund"}, "can never pass"),
    ],
)
def test_a_mistake_in_a_check_is_named(declared, check, message):
    declared.rule("one", checks=[check])
    said = mistakes(declared)
    assert "one.yaml" in said
    assert message in said


def test_checks_that_can_go_either_way_are_no_mistakes(declared):
    patterns = [r"^\s*$", r"(?s)^(?!.*refund)", "^[^!]*$", r"\b", ".+"]
    checks = [
        *({"path": "reply", "matches": pattern} for pattern in patterns),
        {"called": "refund", "times": 0},
        {"called": "refund", "times": {"gte": 0, "lte": 2}},
        {"each_call": ["refund", "find_order"], "path": "arguments.amount", "gte": 5, "lte": 5},
        {"each_call": "refund", "path": "arguments.to.card.number", "empty": False},
        {"each_call": "refund", "path": "result.anything", "is": "ok", "after": "*"},
        {"path": "route", "is_not": "person"},
        {"path": "confidence", "gte": 0.5},
    ]
    declared.rule("one", when=[{"called": "refund"}], checks=checks)
    assert "13 checks. No mistakes" in declared.says("check")


@pytest.mark.parametrize(
    ("when", "check"),
    [
        ({"called": "refund"}, {"called": "refund"}),
        ({"called": "refund"}, {"called": ["refund", "find_order"]}),
        ({"not_called": "refund"}, {"each_call": "refund", "after": "find_order"}),
    ],
)
def test_a_check_that_its_condition_settles_is_a_mistake(declared, when, check):
    declared.rule("one", when=[when], checks=[check])
    assert '"when" leaves out every run that would fail it' in mistakes(declared)


def test_a_suite_with_a_case_check_that_never_fails_still_opens(declared):
    declared.rule("one", cases=[{"id": "a", "turns": ["Hello."], "checks": [{"path": "reply", "matches": ".*"}]}])
    assert "can never fail" in mistakes(declared)
    assert declared.status("one")["id"] == "one"


def test_with_no_declared_tools_the_runs_show_a_slip(desk):
    desk.bring(one=[turn("Refund order 7.", "Done.", call("refund", order=7, amount=20))])
    desk.rule("tool", checks=[{"not_called": "refnud", "with": {"order": 7}}])
    desk.rule("argument", checks=[{"each_call": "refund", "path": "arguments.amout", "is_not": 0}])
    desk.rule("sound", checks=[{"each_call": "refund", "path": "arguments.amount", "lte": 100}])
    said = " ".join(desk.says("check").split())
    assert 'Rule tool checks the tool "refnud", which no run calls or was offered. Did you mean "refund"?' in said
    assert 'Rule argument checks the argument "amout", which no run gives to refund. Did you mean "amount"?' in said
    assert "It opens, with 2 warnings" in said


def test_a_likely_slip_fails_the_gate_and_a_tool_that_is_just_never_called_does_not(desk):
    desk.bring(one=[turn("Refund order 7.", "Done.", call("refund", order=7))])
    desk.rule("slip", checks=[{"not_called": "refnud"}])
    desk.rule("sound", checks=[{"not_called": "unrefund"}])
    assert 'Did you mean "refund"?' in desk.says("gate", "--by", "checks", "--rule", "slip", code=1)
    assert 'Did you mean "refund"?' in desk.says("status", "--by", "checks")
    assert "no run calls or was offered" in desk.says("gate", "--by", "checks", "--rule", "sound")


def test_a_slip_that_leaves_runs_out_fails_a_gate_by_people(desk):
    desk.bring(one=[turn("Refund it.", "Done.", call("refund"))], two=[turn("Cancel it.", "Done.", call("cancel"))])
    desk.rule("ask", when=[{"called": ["refund", "cancle"]}])
    desk.mark("one", "kept", "ask")
    assert 'Did you mean "cancel"?' in desk.says("gate", "--rule", "ask", code=1)
