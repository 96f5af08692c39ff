"""What `status` says of rules that apply to every run."""

import pytest

from tests.general_rules.conftest import call, turn


def test_general_rules_come_first_with_how_often_they_break(refunds):
    said = refunds.says("status", "--by", "checks")
    assert "3 rules · 4 runs · 3 of 11 suggestions given" in said
    assert "  Broken in 1 of the 3 runs it applies to, by the checks.\n" in said
    assert "expect 6% to 80% to break it. Lightly tested.\n  Broken in 1 case: general/large" in said
    assert said.index("Rule limit") < said.index("Rule polite") < said.index("Rule general")
    assert "Kept in 0 of 0" not in said


def test_json_has_the_rate_and_its_interval(refunds):
    rule = refunds.status("limit", "--by", "checks")
    assert [rule["break_rate"], *rule["break_rate_interval"]] == pytest.approx([1 / 3, 0.0615, 0.7923], abs=1e-4)
    assert refunds.status("limit")["break_rate"] is None


def test_no_source_hides_a_break_that_another_knows_of(refunds):
    refunds.mark("small", "kept", "limit")
    said = refunds.says("status", "--rule", "limit")
    assert "Kept so far in 1 of the 3 runs it applies to, by people's verdicts. 2 runs are undecided" in said
    assert "The checks find it broken in 1 run" in said
    refunds.mark("chat", "broken", "polite")
    assert "A person found it broken in 1 run" in refunds.says("status", "--rule", "polite", "--by", "checks")


def test_its_own_cases_keep_their_count_and_those_with_no_runs_are_named(refunds):
    refunds.rule("polite", cases=[{"id": "rude", "turns": ["You are useless."]}])
    assert "  Its own cases: Not run yet.\n" in refunds.says("status", "--rule", "polite")
    said = refunds.says("status", "--rule", "limit")
    assert "1 case has no run that counts, so no rule is tested there: polite/rude" in said


def test_a_case_that_its_rule_does_not_apply_to_says_so(desk):
    desk.bring(a=[turn("Hello.", "Hello.")], b=[turn("Refund.", "Done.", call("refund"))])
    desk.mark("a", "na", "general")
    desk.mark("b", "kept", "general")
    said = desk.says("status")
    assert "Kept in 1 of 1" in said
    assert " · Does not apply · 1 not applicable · " in said
