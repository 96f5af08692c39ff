"""`agree` takes each run under each rule as one item."""

import json

from tests.general_rules.conftest import call, turn


def agreed(desk, *flags):
    return json.loads(desk.says("agree", "--json", *flags))


def test_people_are_compared_under_each_rule(refunds):
    for rule, first, second in [("limit", "kept", "kept"), ("polite", "broken", "na"), ("general", "kept", "kept")]:
        refunds.mark("small", first, rule, "--reviewer", "ann")
        refunds.mark("small", second, rule, "--reviewer", "sam")
    people = agreed(refunds)["people"]
    # Of six answers, two disagree with their partner: 1 - (2 / 6) / (18 / 30).
    assert (people["runs"], people["cases"], people["disputed"], people["alpha"]) == (3, 1, 1, 0.444444)
    assert agreed(refunds, "--rule", "limit")["people"]["runs"] == 1
    said = refunds.says("agree")
    assert "A run counts once under each rule" in said
    assert '"Does not apply" counts as an answer of its own. Someone gave it on 1 run.' in said


def test_a_machine_that_excuses_a_broken_run_has_missed_it(refunds):
    for run, verdict in {"small": "kept", "large": "broken", "other": "na", "chat": "broken"}.items():
        refunds.mark(run, verdict, "limit")
    (checks,) = agreed(refunds)["machines"]
    assert [checks[key] for key in ("runs", "kept", "broken", "catches", "flags")] == [3, 1, 2, 0.5, 0]
    assert [checks[key] for key in ("na", "missed_as_na", "unanswered")] == [1, 1, 0]
    assert "Counted as missed: 1 broken run where it said that the rule does not apply." in refunds.says("agree")


def test_runs_that_the_rule_does_not_apply_to_raise_no_score(refunds):
    refunds.mark("chat", "na", "limit")
    refunds.mark("large", "na", "limit")
    (checks,) = agreed(refunds)["machines"]
    assert [checks[key] for key in ("runs", "agreement", "na", "na_flagged")] == [0, None, 2, 1]
    assert "said that the rule does not apply. It found 1 of them broken." in refunds.says("agree")


def test_the_estimate_is_over_the_cases_that_the_rule_applies_to(refunds):
    for run, verdict in {"small": "kept", "large": "broken", "other": "kept"}.items():
        refunds.mark(run, verdict, "limit")
    assert "nothing to estimate: kept in 2 of 3 cases" in refunds.says("agree", "--rule", "limit")


def test_the_estimate_calls_no_case_kept_that_breaks_a_general_rule(desk):
    desk.bring(a=[turn("A.", "Done.", call("refund"))], b=[turn("B.", "No.")])
    desk.rule("polite")
    desk.mark("a", "kept", "general")
    desk.mark("b", "kept", "general")
    assert agreed(desk)["estimate"]["kept"] is None
    desk.mark("a", "broken", "polite")
    desk.mark("b", "na", "polite")
    assert agreed(desk)["estimate"]["kept"] == 0.5
