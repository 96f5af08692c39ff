"""Every rule on every run: the tally by each source, and `na`."""

import json

from reviewer.workspace.workspace import Workspace


def test_a_rule_for_all_counts_every_run_that_it_applies_to(refunds):
    assert refunds.tally("limit", "--by", "checks") == (4, 3, 2, 1, 0)
    assert refunds.status("limit", "--by", "checks")["outcome"] == "broken"
    for by in ("people", "judge", "imported"):
        assert refunds.tally("limit", "--by", by) == (4, 3, 0, 0, 3)
        assert refunds.status("limit", "--by", by)["outcome"] == "open"
    assert refunds.tally("polite", "--by", "checks") == (4, 4, 0, 0, 4)


def test_it_is_kept_only_once_no_run_is_open(refunds):
    for run, verdict in (("small", "kept"), ("large", "na"), ("other", "unsure")):
        refunds.mark(run, verdict, "limit")
    assert (refunds.tally("limit"), refunds.status("limit")["outcome"]) == ((4, 2, 1, 0, 1), "open")
    refunds.mark("other", "kept", "limit")
    assert (refunds.tally("limit"), refunds.status("limit")["outcome"]) == ((4, 2, 2, 0, 0), "kept")


def test_a_persons_verdict_outweighs_when(refunds):
    refunds.mark("chat", "broken", "limit")
    assert refunds.tally("limit") == (4, 4, 0, 1, 3)


def test_a_rule_that_applies_to_no_run_is_not_kept(refunds):
    refunds.rule("never", when=[{"called": "cancel"}], checks=[{"not_called": "refund"}])
    for by in ("people", "checks"):
        assert refunds.tally("never", "--by", by) == (4, 0, 0, 0, 0)
        assert refunds.status("never", "--by", by)["outcome"] == "open"


def test_na_is_in_dispute_with_broken_and_gives_way_to_kept(refunds):
    for run, verdict in (("small", "kept"), ("large", "broken")):
        refunds.mark(run, "na", "polite", "--reviewer", "Ann")
        refunds.mark(run, verdict, "polite", "--reviewer", "Bo")
    workspace = Workspace(refunds.folder)
    assert [workspace.standing(workspace.summaries[run], "polite").verdict for run in ("small", "large")] == [
        "kept",
        "disputed",
    ]
    assert refunds.status("polite")["outcome"] == "broken"


def test_a_rule_for_its_own_cases_counts_those_and_any_run_judged_under_it(refunds):
    refunds.rule("own", applies_to="cases", checks=[{"not_called": "refund"}])
    assert refunds.tally("own", "--by", "checks") == (0, 0, 0, 0, 0)
    refunds.mark("small", "broken", "own")
    assert refunds.tally("own") == (1, 1, 0, 1, 0)
    refunds.mark("chat", "na", "general")
    general = refunds.status("general")
    assert (refunds.tally("general"), general["of"]) == ((4, 3, 0, 0, 3), 3)


def test_when_and_checks_hold_for_a_rules_own_cases_too(refunds):
    (path,) = refunds.folder.glob("rules/general*")
    path.write_text("when: [{called: refund}]\nchecks: [{called: find_order}]\n" + path.read_text())
    assert refunds.tally("general", "--by", "checks") == (4, 3, 1, 2, 0)
    assert refunds.tally("general") == (4, 3, 0, 0, 3)
    assert [case["reviewed"] for case in refunds.status("general")["cases"]] == [0] * 4


def test_a_tally_can_be_worked_out_bit_by_bit_and_follows_verdicts(refunds):
    workspace = Workspace(refunds.folder)
    tally = workspace.totals.of_rule(workspace.rules["limit"], patience=1).tally
    assert (tally.runs, tally.is_complete) == (1, False)
    refunds.mark("large", "broken", "limit")
    workspace.refresh()
    result = workspace.totals.of_rule(workspace.rules["limit"], patience=4)  # the changed case, and the other three
    assert (result.tally.runs, result.tally.broken, result.tally.is_complete, result.outcome) == (4, 1, True, "broken")


def test_only_a_file_that_holds_na_is_in_format_2(refunds):
    refunds.mark("small", "kept", "limit")
    refunds.mark("chat", "na", "polite")
    files = [json.loads(path.read_text()) for path in refunds.folder.glob("review/verdicts/*")]
    assert {file["verdicts"]["1"]["verdict"]: file["meta"]["1"]["format"] for file in files} == {"kept": 1, "na": 2}


def test_imported_cases_with_no_verdict_do_not_bury_the_totals(refunds):
    assert "4 imported cases have nothing decided. `--rule general` lists them." in refunds.says("status")
    assert "Are you open?" not in refunds.says("status")
    assert "Are you open?" in refunds.says("status", "--rule", "general")


def test_the_chance_of_a_kept_case_counts_every_rule(refunds):
    for run in ("small", "large", "chat"):
        refunds.mark(run, "kept", "general")
    assert json.loads(refunds.says("status", "--json"))["pass_k"] == []
    for run, verdict, rule in [("chat", "kept", "polite"), ("large", "broken", "limit")]:
        refunds.mark(run, verdict, rule)
    assert json.loads(refunds.says("status", "--json"))["pass_k"] == [0.5]
