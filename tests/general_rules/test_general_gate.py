"""The gate on rules that apply to every run, and on runs that a rule does not apply to."""

import json
from xml.etree import ElementTree

import pytest

from tests.general_rules.conftest import call, turn
from tests.versions.conftest import Shop

REFUND = [{"called": "refund"}]
LIMIT = [{"each_call": "refund", "path": "arguments.amount", "lte": 100}]
KIND = [{"path": "reply", "lacks": "idiot"}]


def gate(desk, rule, *flags, code):
    return desk.says("gate", "--rule", rule, *flags, code=code)


def test_a_general_rule_needs_no_cases(refunds):
    refunds.rule("kind", checks=KIND)
    said = gate(refunds, "kind", "--by", "checks", code=0)
    assert "✓ Rule kind: Keep rule kind. · Broken in 0 of the 4 runs it applies to\n" in said


def test_a_break_in_another_rules_case_fails_it(refunds):
    assert "    Broken in 1 of 3 runs. See general/large" in gate(refunds, "limit", "--by", "checks", code=1)


@pytest.mark.parametrize(("threshold", "code"), [("2 of 3", 0), ("3 of 4", 1)])
def test_the_threshold_is_over_the_runs_that_it_applies_to(refunds, threshold, code):
    gate(refunds, "limit", "--by", "checks", "--threshold", threshold, code=code)
    refunds.rule("limit", when=REFUND, checks=LIMIT, threshold=threshold)
    gate(refunds, "limit", "--by", "checks", "--threshold", "1%", code=code)


@pytest.mark.parametrize("by", ["people", "checks", "judge", "imported"])
def test_a_rule_that_applied_to_no_run_fails(refunds, by):
    refunds.rule("never", when=[{"called": "refund", "with": {"order": 1}}], checks=LIMIT)
    assert "It applied to no run" in gate(refunds, "never", "--by", by, "--threshold", "0%", code=1)


@pytest.mark.parametrize("by", ["people", "checks", "judge", "imported"])
def test_no_threshold_excuses_a_run_with_no_verdict(refunds, by):
    state = "not reviewed" if by == "people" else "with no word from"
    assert f"    4 runs {state}" in gate(refunds, "polite", "--by", by, "--threshold", "0%", code=1)


def test_by_people_every_run_that_it_applies_to_must_be_decided(refunds):
    refunds.mark("small", "kept", "limit")
    refunds.mark("large", "na", "limit")
    assert "1 run not reviewed. See general/other" in gate(refunds, "limit", code=1)
    refunds.mark("other", "unsure", "limit")
    assert "1 run unsure" in gate(refunds, "limit", code=1)
    refunds.mark("other", "kept", "limit")
    assert "Broken in 0 of the 2 runs" in gate(refunds, "limit", code=0)
    refunds.mark("large", "broken", "limit", "--reviewer", "sam")
    assert "1 run disputed" in gate(refunds, "limit", "--threshold", "0%", code=1)
    refunds.rule("limit", when=REFUND, text="Refund little.")
    assert "3 runs judged before the rule or the expectation was reworded" in gate(refunds, "limit", code=1)


def test_a_persons_break_counts_even_where_the_checks_say_that_it_does_not_apply(refunds):
    refunds.rule("kind", when=REFUND, checks=KIND)
    refunds.mark("chat", "broken", "kind")
    assert "Broken in 1 of 4 runs (1 by a person's verdict)" in gate(refunds, "kind", "--by", "checks", code=1)
    refunds.rule("kind", when=REFUND, checks=KIND, text="Be kind.")
    for by in ("checks", "people"):
        assert "1 run was found broken before a rewording" in gate(refunds, "kind", "--by", by, code=1)


def test_the_rule_that_holds_the_logs_does_not_pass_unseen_and_the_gate_says_how_to_go_on(desk):
    desk.bring(**{name: [turn(name, "Done.", call("refund", amount=5))] for name in "abcd"})
    desk.rule("limit", checks=LIMIT)
    said = desk.says("gate", "--by", "checks", code=1)
    assert "    4 cases have runs with no word from the checks: general/a" in said
    assert "Nothing is known of rule general from the checks. To gate only the others, name each with --rule." in said
    assert "Gate failed: 1 of 2 rules passed" in said


def test_the_reports_hold_a_test_for_each_general_rule(refunds, home):
    refunds.rule("kind", checks=KIND)
    gate(refunds, "limit", "--rule", "kind", "--by", "checks", "--junit", "g.xml", "--markdown", "g.md", code=1)
    tests = {test.get("name"): test.find("failure") for test in ElementTree.parse("g.xml").iter("testcase")}
    assert list(tests) == ["rule limit as a whole", "rule kind as a whole"]
    assert tests["rule kind as a whole"] is None
    assert tests["rule limit as a whole"].get("message").startswith("Broken in 1 of 3 runs.")
    assert "Broken in 1 of the 3 runs it applies to\n  - Broken in 1 of 3 runs." in (home / "g.md").read_text()


def test_a_case_that_its_rule_does_not_apply_to_neither_passes_nor_fails(refunds):
    for run in ("small", "large", "other", "chat"):
        refunds.mark(run, "na", "general")
    assert "It applied to no run" in gate(refunds, "general", code=1)
    refunds.mark("chat", "kept", "general")
    said = gate(refunds, "general", "--junit", "g.xml", code=0)
    assert "1 of 1 case passed" in said
    assert "Left out: 3 cases whose rule applies to none of the runs." in said
    assert "flagged" not in said
    assert ElementTree.parse("g.xml").getroot().get("skipped") == "3"


@pytest.fixture
def shop(reviewer, home):
    shop = Shop(reviewer, home)
    rule = {"id": "kind", "kind": "must-do", "text": "Be kind.", "applies_to": "all", "checks": KIND}
    shop.write("suite/rules/kind.yaml", json.dumps(rule))
    shop.edit("suite/suite.yaml", "runs: 1", "runs: 1\nsystem_prompt: none")
    return shop


def test_it_needs_the_current_agents_runs_of_every_case(shop):
    assert "It applied to no run" in shop.fails(rule="kind")
    shop.run("answer", "--rule", 1)
    assert "lacks complete runs by today's agent: 2/lawyer (not run as it is now written)" in shop.fails(rule="kind")
    shop.run()
    shop.passes(rule="kind")
    assert "2 cases lack complete runs by today's agent: 1/asks (only 1 of 2 runs)" in shop.fails(
        "--runs", 2, rule="kind"
    )
    shop.write("wording.py", 'CLOSING = "Bye."')
    assert "2 cases lack complete runs by today's agent" in shop.fails(rule="kind")
    shop.write("wording.py", "")
    shop.run(code=3)
    assert "1/asks (1 run failed" in shop.fails(rule="kind")


def test_good_logs_do_not_water_down_the_agents_breaks(shop):
    shop.write("wording.py", 'CLOSING = "You idiot."')
    shop.run()
    for number in range(3):
        shop.bring(f"Hello {number}.", "Hello.")
    assert "Broken in 2 of 2 runs, and 50% must be kept" in shop.fails("--threshold", "50%", rule="kind")


def test_renaming_a_case_does_not_hide_a_persons_break(shop):
    shop.run()
    shop.mark(shop.lines("1")[0], "broken", "--rule", "kind")
    shop.edit("suite/rules/1.yaml", "id: asks", "id: begs")
    shop.run()
    assert "A person found it broken in a run of case 1/asks" in shop.fails(rule="kind")


def test_a_case_whose_runs_are_na_still_needs_todays_runs(shop):
    shop.edit("suite/rules/1.yaml", "cases:", "cases:\n  - {id: hello, turns: [Hello.]}")
    shop.run()
    for line in shop.lines("1"):
        shop.mark(line, "na" if line["case"]["id"] == "hello" else "kept")
    shop.reviewer("gate", "suite", "--rule", 1)
    said = shop.reviewer("gate", "suite", "--rule", 1, "--runs", 2, code=1).stdout
    assert "0 of 2 cases passed" in said
    assert "1/hello: only 1 of 2 runs" in said
