import json

import pytest

from reviewer.model.address import CaseAddress
from reviewer.review import marking
from reviewer.review.queue import Queue, shuffled
from reviewer.workspace.workspace import Workspace
from tests.evidence.verdicts import give, judged
from tests.support.suites import add_run, rewrite


@pytest.fixture
def agree(reviewer, suite):
    return lambda *flags: json.loads(reviewer("agree", suite, "--json", *flags).stdout)


def machine(found, by):
    return next(score for score in found["machines"] if score["by"] == by)


def test_with_no_verdicts_every_figure_is_null_and_the_text_says_why(reviewer, suite, agree):
    found = agree()
    assert (found["people"]["alpha"], found["machines"], found["estimate"]["kept"]) == (None, [], None)
    text = reviewer("agree", suite).stdout
    assert "no run has verdicts from two people" in text
    assert "No estimate: no case has a run" in text


def test_alpha_goes_by_each_persons_own_latest_verdict(workspace, suite, agree):
    one, two, three = (add_run(workspace, reply=reply) for reply in "abc")
    give(workspace, [one, two, three], "unsure", reviewer="ann")
    give(workspace, [one, two], "kept", reviewer="ann")
    give(workspace, three, "broken", reviewer="ann")
    give(workspace, one, "kept", reviewer="bob")
    give(workspace, [two, three], "broken", reviewer="bob")
    before = agree()
    people = before["people"]
    assert (people["reviewers"], people["runs"], people["disputed"], people["alpha"]) == (2, 3, 1, 0.444444)
    assert machine(before, "checks")["runs"] == 2

    add_run(workspace, agent="second", reply="a")  # its verdicts are carried
    marking.settle(workspace, two, "kept")
    after = agree()
    assert after["people"] == people | {"disputed": 0}
    assert machine(after, "checks")["runs"] == 3

    rewrite(suite / "rules" / "1-guests.yaml", "stays null until", "is null until")
    assert agree()["people"]["runs"] == 0


def test_a_machine_is_scored_on_what_it_catches_and_flags(many, reviewer, suite, agree):
    workspace = many(12)
    runs = [add_run(workspace, address) for address in workspace.cases]
    give(workspace, runs[:4], "broken")
    give(workspace, runs[4:11], "kept")
    give(workspace, runs[11], "unsure")
    judged(workspace, [(run, "broken" if n in (0, 1, 2, 4) else "kept") for n, run in enumerate(runs) if n != 10])
    score = machine(agree(), "judge")
    assert [score[key] for key in ("runs", "unanswered", "agreement", "catches")] == [10, 1, 0.8, 0.75]
    assert (score["flags"], score["kappa"]) == (0.166667, 0.583333)
    assert score["agreement_interval"] == [0.490162, 0.943318]
    assert "Catches 3 of 4 broken runs: 75% (likely 30% to 95%)" in reviewer("agree", suite).stdout


def test_flagged_cases_and_the_judges_examples_are_left_out_of_its_score(workspace, reviewer, suite, agree):
    runs = [add_run(workspace, address) for address in workspace.cases]
    give(workspace, runs, "kept")
    judged(workspace, [(runs[0], "kept"), (runs[2], "kept")])
    judged(workspace, [(runs[1], "kept")], learned_from=("1/easy",))
    marking.set_flag(workspace, CaseAddress("2/angry"), "The message is no complaint.")
    score = machine(agree(), "judge")
    assert (score["runs"], score["learned_from"], score["kappa"], score["catches"]) == (1, 1, None, None)
    assert machine(agree(), "checks")["runs"] == 2
    assert "cannot be told from luck: both found every run kept" in reviewer("agree", suite).stdout


@pytest.fixture
def order(many):
    """Forty cases of one run each, in the random order. The judge finds every fourth broken."""
    workspace = many(40)
    runs = [add_run(workspace, address) for address in sorted(workspace.cases, key=shuffled)]
    judged(workspace, [(run, "kept" if n % 4 else "broken") for n, run in enumerate(runs)])
    return workspace, runs


def review_at_random(workspace, verdicts):
    queue = Queue(workspace, "random")
    for verdict in verdicts:
        give(workspace, queue.next(), verdict, sampled=queue.is_sample)


def test_the_sample_corrects_the_judge(order, agree):
    review_at_random(order[0], ["broken", "kept", "kept", "broken"] * 3)
    found = agree()["estimate"]
    assert (found["cases"], found["sampled"], found["by"], found["kept"]) == (40, 12, "judge", 0.5)
    low, high = found["kept_interval"]
    assert 0.25 < low < 0.5 < high < 0.75


def test_verdicts_from_the_risk_order_are_no_sample_and_do_not_move_the_estimate(order, agree):
    workspace, runs = order
    give(workspace, runs[:2], "broken")
    assert "no random sample" in agree()["estimate"]["why_not"]

    review_at_random(workspace, ["kept"] * 6)
    before = agree()["estimate"]
    assert before["sampled"] == 8  # the first two would have come up anyway
    give(workspace, runs[8:30], "broken")
    assert agree()["estimate"] == before


def test_the_sample_ends_at_a_gap_and_holds_cases_left_unsure(order, reviewer, suite, agree):
    workspace, runs = order
    give(workspace, runs[1:4], "kept", sampled=True)
    assert runs[0].address in agree()["estimate"]["why_not"]
    give(workspace, runs[0], "unsure", sampled=True)
    give(workspace, runs[5], "kept", sampled=True)
    assert agree()["estimate"]["sampled"] == 4
    assert "Counted as not kept: 1 case" in reviewer("agree", suite).stdout


def test_a_case_is_sampled_only_once_all_its_runs_are_reviewed(order, agree):
    workspace, runs = order
    add_run(workspace, runs[1].address, status="invalid")
    give(workspace, runs[:3], "broken", sampled=True)
    assert agree()["estimate"]["sampled"] == 1


def test_the_judges_examples_stay_in_the_sample(order, agree):
    workspace, runs = order
    review_at_random(workspace, ["broken", "kept", "kept", "broken"] * 2)
    before = agree()["estimate"]
    judged(workspace, [(runs[9], "kept")], learned_from=(runs[0].address, runs[3].address))
    assert agree()["estimate"] == before


def test_a_census_needs_no_sample(order, suite, agree):
    runs = order[1]
    give(Workspace(suite), runs[:30], "kept")
    give(Workspace(suite), runs[30:], "broken")
    found = agree()["estimate"]
    assert (found["kept"], found["kept_interval"], found["by"]) == (0.75, [0.75, 0.75], None)
