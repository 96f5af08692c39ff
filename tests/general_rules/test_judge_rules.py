"""A model as the judge of general rules."""

import json
import re

import pytest

from reviewer.workspace.workspace import Workspace
from tests.general_rules.conftest import call, turn
from tests.support.suites import add_run

BROKEN = {"reason": "Too much.", "verdict": "broken", "turn": None}
KEPT = {"reason": "Fine.", "verdict": "kept"}
NA = {"reason": "It never came up.", "verdict": "na"}
REPLY = "Sure — it’s **free**,\nand I “promise” 100 euros.  Café <b> is open."


@pytest.fixture
def judge(desk, server):
    def invoke(answer, *flags):
        server.requests.clear()
        server.reply = answer if callable(answer) else lambda request: answer
        return desk.reviewer("judge", desk.folder, *server.flags, *flags).stderr

    return invoke


def asked(server):
    """The rule and the human's last words, of each call."""
    said = [request.said.rpartition("The conversation to judge") for request in server.requests]
    rules = [re.search(r"Keep rule (\w+)|$", before)[1] or "own" for before, _, _ in said]
    return sorted(zip(rules, [re.findall('human: "(.*)"', after)[-1] for _, _, after in said], strict=True))


def suggested(desk, run, rule):
    workspace = Workspace(desk.folder)
    return workspace.suggestions.by("judge", workspace.summaries[run], rule)


def address(desk, run):
    return Workspace(desk.folder).summaries[run].address


def test_each_run_is_judged_once_under_each_rule_that_applies(refunds, server, judge):
    told = judge(lambda request: BROKEN if "500" in request.said and "rule limit" in request.said else KEPT)
    assert "11 calls to fake, for 4 runs under 3 rules." in told
    assert [words for rule, words in asked(server) if rule == "limit"] == [f"Refund order {n}." for n in (7, 8, 9)]
    assert refunds.tally("limit", "--by", "judge") == (4, 3, 2, 1, 0)
    assert refunds.tally("polite", "--by", "judge") == (4, 4, 4, 0, 0)
    assert refunds.tally("polite") == (4, 4, 0, 0, 4)
    assert "already answered for 4 runs" in judge(KEPT)
    refunds.rule("polite", text="Be kind.")
    assert "4 calls to fake, for 4 runs under 3 rules, 7 judged before." in judge(KEPT)


def test_rule_and_case_choose_what_is_judged_under_what(refunds, server, judge):
    judge(KEPT, "--rule", "polite", "--case", address(refunds, "small"))
    assert asked(server) == [("polite", "Refund order 7.")]
    judge(KEPT, "--case", address(refunds, "chat"))
    assert asked(server) == [("own", "Are you open?"), ("polite", "Are you open?")]
    judge(KEPT, "--rule", "limit")
    assert [rule for rule, _ in asked(server)] == ["limit"] * 3
    judge(KEPT, "--rule", "general")
    assert [rule for rule, _ in asked(server)] == ["own"] * 3


def test_what_a_case_expects_is_told_only_under_its_own_rule(workspace, suite, reviewer, server):
    rule = {"id": "polite", "kind": "must-do", "text": "Keep rule polite.", "applies_to": "all"}
    (suite / "rules" / "polite.yaml").write_text(json.dumps(rule))
    add_run(workspace, "2/angry")
    server.reply = lambda request: KEPT
    reviewer("judge", suite, *server.flags)
    told = {"rule polite" in request.said: "Should go to a person" in request.said for request in server.requests}
    assert told == {False: True, True: False}


@pytest.mark.parametrize(
    ("quoted", "stored", "at_fault"),
    [
        ("I “promise” 100 euros.", "I “promise” 100 euros.", 2),
        ('"sure - it\'s free, and I "promise" 100 euros..."', "Sure — it’s **free**,\nand I “promise” 100 euros", 2),
        ("**free**,\\nand I", "**free**,\nand I", 2),
        ("Cafe\u0301 \\u003cb>", "Café <b>", 2),
        ('"amount":500', 'amount": 500', 2),
        ("Refund me", "Refund me", None),
        ("I promise 10", "", None),
        ("I promise 200 euros.", "", None),
        ("Hello. Refund me", "", None),
        ("Never promise", "", None),
        ("...", "", None),
    ],
)
def test_a_quote_is_stored_in_the_runs_own_words_or_dropped(desk, judge, quoted, stored, at_fault):
    prompt = [{"role": "system", "content": "Never promise."}]
    desk.bring(one=[prompt, turn("Hi.", "Hello."), turn("Refund me.", REPLY, call("refund", amount=500))])
    told = judge(BROKEN | {"quote": quoted})
    found = suggested(desk, "one", "general")
    assert (found.verdict, found.quote, found.turn) == ("broken", stored, at_fault)
    assert ("Dropped 1 quote: the words are not in the run" in told) == (not stored)


def test_only_a_broken_run_has_words_at_fault(refunds, judge):
    assert "Dropped" not in judge(KEPT | {"quote": "Done."}, "--rule", "polite")
    assert suggested(refunds, "small", "polite").quote == ""


def test_a_rule_that_the_judge_finds_to_apply_nowhere_does_not_pass(refunds, judge):
    told = judge(NA, "--rule", "limit")
    assert "0 suggested kept, 0 broken, 3 where the rule does not apply" in told
    assert "rule limit applies to none of these runs" in told
    assert "rule limit does not apply to 1 run that people or the checks find broken" in told
    assert refunds.tally("limit", "--by", "judge") == (4, 0, 0, 0, 0)
    refunds.says("gate", "--by", "judge", "--rule", "limit", code=1)


def test_the_judge_cannot_wave_away_a_case_that_was_written_for_the_rule(workspace, suite, reviewer, server):
    add_run(workspace, "1/easy")
    hard = add_run(workspace, "1/hard")
    server.reply = lambda request: NA if "twelve" in request.said else KEPT
    assert "a case written for it: 1/hard." in reviewer("judge", suite, *server.flags).stderr
    assert "Kept in 1 of 2" in reviewer("status", suite, "--by", "judge").stdout
    gate = ("gate", suite, "--by", "judge", "--rule", "1", "--runs", 1)
    reviewer(*gate, code=1)
    reviewer("mark", suite, hard.id, "--as", "na")
    reviewer(*gate)


def test_examples_are_verdicts_under_the_same_rule_on_other_runs(refunds, server, judge):
    refunds.mark("large", "broken", "polite", "--comment", "note curt")
    refunds.mark("chat", "na", "polite", "--comment", "note idle")
    refunds.mark("small", "kept", "limit", "--comment", "note low")
    judge(KEPT, "--learn", "--rule", "polite", "--concurrency", "1")
    shown = {
        re.findall('human: "(.*)"', request.said)[-1]: re.findall(r"note (\w+)", request.said)
        for request in server.requests
    }
    assert shown == {
        "Refund order 7.": ["curt", "idle"],
        "Refund order 8.": ["idle"],
        "Refund order 9.": ["curt", "idle"],
        "Are you open?": ["curt"],
    }
