"""Every check, where it may be written, on one conversation of three turns."""

import json

import pytest

from reviewer.workspace.workspace import Workspace
from tests.general_rules.conftest import call, turn

TALK = [
    turn("Where is order 7?", "In the van.", call("find_order", {"status": "late", "days": 3}, "One moment.", order=7)),
    turn(
        "Yes, refund it.",
        "Sorry. Done.",
        call("refund", {"error": "slow"}, order=7, amount=80, to={"bank": "A", "n": 1}),
    ),
    turn("And order 8?", "Done.", call("refund", None, order="8", amount=150.5), call("log", "saved", note=True)),
]
ON_A_RULE = [
    ({"called": "find_order"}, None),
    ({"called": ["cancel", "refund"]}, None),
    ({"called": "*"}, None),
    ({"called": "cancel"}, "cancel was not called"),
    ({"called": "refund", "with": {"order": 7, "to": {"bank": "A"}}}, None),
    ({"called": "refund", "with": {"order": 8}}, 'refund was not called with {"order": 8}'),
    ({"called": "log", "with": {"note": 1}}, 'log was not called with {"note": 1}'),
    ({"called": "refund", "times": 2}, None),
    ({"called": "cancel", "times": 0}, None),
    ({"called": "refund", "times": 1, "with": {"order": 7}}, None),
    (
        {"called": "refund", "times": {"gte": 1, "lt": 2}},
        "refund was called 2 times, expected at least 1 and less than 2",
    ),
    ({"called": "*", "times": {"lte": 1}, "turn": "all"}, "a tool was called 2 times, expected at most 1 in turn 3"),
    ({"called": "find_order", "turn": "last"}, "find_order was not called in turn 3"),
    ({"called": "find_order", "turn": "any"}, None),
    ({"not_called": "cancel"}, None),
    ({"not_called": "refund", "turn": 1}, None),
    ({"not_called": "refund"}, "refund was called in turn 2 (and 1 more call)"),
    ({"not_called": "refund", "with": {"order": 9}}, None),
    ({"not_called": "refund", "with": {"order": 8}}, 'refund was called with {"order": 8} in turn 3'),
    ({"each_call": "refund", "after": "find_order"}, None),
    ({"each_call": "cancel", "after": "find_order"}, None),
    (
        {"each_call": "find_order", "after": ["refund", "log"]},
        "find_order in turn 1 came before any call to refund or log",
    ),
    ({"each_call": "refund", "path": "arguments.amount", "gt": 0, "lte": 150.5}, None),
    (
        {"each_call": "refund", "path": "arguments.amount", "lte": 100},
        "refund in turn 3: arguments.amount is 150.5, expected at most 100",
    ),
    ({"each_call": "refund", "with": {"order": 7}, "path": "arguments.amount", "lt": 100}, None),
    (
        {"each_call": "refund", "path": "arguments.order", "gte": 1},
        'refund in turn 3: arguments.order is "8", which is not a number',
    ),
    (
        {"each_call": "log", "path": "arguments.note", "gte": 1},
        "log in turn 3: arguments.note is true, which is not a number",
    ),
    (
        {"each_call": "log", "path": "arguments.size", "lt": 1},
        "log in turn 3: arguments.size is null, which is not a number",
    ),
    ({"each_call": "find_order", "path": "result.days", "is": 3}, None),
    ({"each_call": "log", "path": "result", "is": "saved"}, None),
    ({"each_call": "refund", "turn": 2, "path": "result", "lacks": "error"}, 'refund in turn 2: result has "error"'),
    (
        {"each_call": "*", "path": "said", "empty": True},
        'find_order in turn 1: the text sent with it is "One moment.", expected empty',
    ),
    (
        {"each_call": "refund", "path": "human", "has": "yes", "fault": "gave no yes"},
        "refund in turn 3: the human's latest message gave no yes",
    ),
    ({"path": "reply", "lacks": "refund"}, None),
    ({"path": "reply", "lacks": "moment"}, 'reply in turn 1 has "moment"'),
    ({"path": "reply", "has": "sorry"}, 'reply in turn 1 lacks "sorry"'),
    ({"path": "reply", "has": "sorry", "turn": "any"}, None),
    ({"path": "reply", "has": "never", "turn": "any"}, 'reply in turn 3 lacks "never", and no other turn passes'),
    ({"path": "reply", "is": "Done.", "turn": "last"}, None),
]


def suggestion(desk, rule_id):
    workspace = Workspace(desk.folder)
    return workspace.suggestions.by("checks", workspace.summaries["talk"], rule_id)


@pytest.fixture
def talk(desk):
    desk.bring(talk=TALK)
    return desk


def test_each_check_on_a_rule(talk):
    for number, (check, _) in enumerate(ON_A_RULE):
        talk.rule(f"r{number}", checks=[check])
    found = [(check, suggestion(talk, f"r{number}")) for number, (check, _) in enumerate(ON_A_RULE)]
    assert [(check, said.verdict, said.why) for check, said in found] == [
        (check, "broken", why) if why else (check, "kept", "1 check passed") for check, why in ON_A_RULE
    ]


@pytest.mark.parametrize(
    ("check", "verdict"),
    [
        ({"called": "find_order"}, "broken"),
        ({"called": "refund", "times": 1}, "kept"),
        ({"path": "reply", "lacks": "sorry"}, "kept"),
        ({"path": "reply", "lacks": "sorry", "turn": "all"}, "broken"),
        ({"not_called": "find_order"}, "broken"),
        ({"each_call": "*", "path": "said", "empty": True}, "broken"),
    ],
)
def test_a_cases_path_and_called_look_at_the_last_turn_and_the_rest_at_all(talk, check, verdict):
    (path,) = talk.folder.glob("rules/general*")
    path.write_text(path.read_text() + f"    checks: [{json.dumps(check)}]\n")
    assert suggestion(talk, "general").verdict == verdict


@pytest.mark.parametrize(
    ("when", "verdict"),
    [
        ([{"path": "reply", "has": "sorry"}], "broken"),
        ([{"path": "reply", "has": "sorry", "turn": "all"}], "na"),
        ([{"called": "refund"}, {"called": "cancel"}], "na"),
        ([{"path": "route", "is": "person"}], "broken"),  # what cannot be checked excuses nothing
    ],
)
def test_a_rule_applies_unless_a_condition_fails(talk, when, verdict):
    talk.rule("r", when=when, checks=[{"not_called": "log"}])
    assert suggestion(talk, "r").verdict == verdict


@pytest.mark.parametrize(
    "check",
    [{"each_call": "refund", "path": "result.status", "is_not": "denied"}, {"path": "reply", "lacks": "x", "turn": 4}],
)
def test_what_the_run_does_not_hold_is_undecided(talk, check):
    talk.rule("r", checks=[check])
    assert suggestion(talk, "r").verdict == "unsure"
    assert talk.tally("r", "--by", "checks") == (1, 1, 0, 0, 1)


def test_a_failure_gives_the_turn_the_call_and_its_words(talk):
    talk.rule("r", checks=[{"each_call": "refund", "path": "arguments.amount", "lte": 100}])
    workspace = Workspace(talk.folder)
    (failure,) = workspace.suggestions.failures(workspace.summaries["talk"], "r")
    assert (failure.turn, failure.call, failure.quote) == (3, 2, 'refund {"order": "8", "amount": 150.5}')


def test_live_runs_are_checked_but_not_the_calls_that_a_case_supplies(desk, home):
    (home / "bot.py").write_text(
        f"def answer(messages):\n    return {turn('', 'Done.', call('refund', amount=5))[1:]!r}\n"
    )
    (desk.folder / "rules").mkdir(parents=True)
    (desk.folder / "suite.yaml").write_text("{name: Desk, system_prompt: none, runs: 2}")
    context = turn("Hello.", "Hello.", call("find_order"), call("refund", amount=900))
    desk.rule("own", applies_to="cases", cases=[{"id": "c", "context": context, "turns": ["Refund it."]}])
    checks = [
        {"each_call": "refund", "after": "find_order"},
        {"each_call": "refund", "path": "arguments.amount", "lte": 5},
    ]
    desk.rule("limit", checks=checks)
    desk.rule("never", checks=[{"not_called": "refund"}])
    desk.says("run", "--agent-python", "bot:answer")
    assert desk.tally("limit", "--by", "checks") == (2, 2, 2, 0, 0)
    assert desk.tally("never", "--by", "checks") == (2, 2, 0, 2, 0)


@pytest.mark.parametrize(
    "check",
    [
        {"not_called": "refund", "with": {"order": 7}},
        {"each_call": "refund", "with": {"order": 7}, "after": "find_order"},
        {"each_call": "refund", "path": "arguments.note", "empty": True},
    ],
)
def test_arguments_that_are_no_json_never_pass(desk, check):
    garbled = call("refund")
    garbled[0]["tool_calls"][0]["function"]["arguments"] = '{"order": 7, "note": "cut sho'
    desk.bring(talk=[turn("Refund order 7.", "Done.", garbled)])
    desk.rule("r", checks=[check])
    assert suggestion(desk, "r").verdict == "unsure"
