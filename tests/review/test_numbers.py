"""What the numbers mean, by example, through `status`."""

import json

import pytest

from reviewer.model.address import CaseAddress
from reviewer.review import marking
from reviewer.review.history import history
from reviewer.review.marking import Mark
from reviewer.workspace.workspace import Workspace
from tests.support.server import error, turn
from tests.support.suites import add_run, rewrite


@pytest.fixture
def status(suite, reviewer):
    return lambda *flags: json.loads(reviewer("status", suite, "--json", *flags).stdout)


@pytest.fixture
def easy(status):
    """The named fields of case 1/easy."""
    return lambda names, *flags: tuple(map(status(*flags)["rules"][0]["cases"][0].get, names.split()))


def say(workspace, run, *words):
    """A word is a verdict, or `name:verdict`."""
    for word in words:
        name, _, verdict = word.rpartition(":")
        marking.mark(workspace, [Mark(run, verdict, reviewer=name or None)])
    return run


@pytest.mark.parametrize(
    ("said", "outcome", "reviewed", "sentence"),
    [
        ([], "open", 0, "No runs yet."),
        (["kept", "kept"], "kept", 2, "2 kept"),
        (["kept", ""], "open", 1, "1 kept, 1 not reviewed"),
        (["kept", "unsure"], "open", 2, "1 kept, 1 unsure"),
        (["kept", "broken", ""], "broken", 2, "1 kept, 1 broken, 1 not reviewed"),
        (["broken kept"], "kept", 1, "1 kept"),
        (["Ann:kept Bob:broken"], "open", 1, "1 disputed"),
        (["Ann:kept Bob:unsure"], "kept", 1, "1 kept"),
    ],
)
def test_a_cases_outcome(suite, workspace, easy, reviewer, said, outcome, reviewed, sentence):
    for words in said:
        say(workspace, add_run(workspace), *words.split())
    assert easy("outcome runs reviewed") == (outcome, len(said), reviewed)
    assert sentence in reviewer("status", suite).stdout


def test_the_newest_version_counts_unless_one_is_pinned(suite, workspace, easy, reviewer):
    say(workspace, add_run(workspace), "broken")
    add_run(workspace, "1/hard")
    say(workspace, add_run(workspace, agent="second", reply="Better."), "kept")
    assert (easy("outcome runs"), easy("outcome runs", "--agent", "first")) == (("kept", 1), ("broken", 1))
    assert "mix 2 agent versions" in reviewer("status", suite).stdout
    assert "mix" not in reviewer("status", suite, "--agent", "first").stdout
    assert "There are: first" in reviewer("status", suite, "--agent", "third", code=2).stderr
    rewrite(suite / "suite.yaml", "restaurant", "hotel")
    assert "The prompt has changed" in reviewer("status", suite).stdout


def test_runs_count_only_for_the_case_as_it_is_written(suite, workspace, easy):
    say(workspace, add_run(workspace), "kept")
    rewrite(suite / "rules" / "1-guests.yaml", "like a table", "love a table")
    assert easy("outcome runs") == ("open", 0)
    rewrite(suite / "rules" / "1-guests.yaml", "love a table", "like a table")
    assert easy("outcome runs") == ("kept", 1)


def test_a_failed_run_is_shown_until_it_is_retried_and_an_invalid_one_counts(suite, server, easy, reviewer):
    answers = iter([None, "Not JSON.", error(400, "No.")])
    server.reply = lambda request: next(answers, None) or turn(request)
    run = ["run", suite, "--case", "1/easy", "--concurrency", 1, *server.flags]
    reviewer(*run, code=3)
    assert easy("outcome runs failed") == ("open", 2, 1)
    assert easy("outcome", "--by", "checks") == ("broken",)
    reviewer(*run)
    assert (easy("runs failed"), len(server.requests)) == ((3, 0), 4)


def test_a_version_that_only_failed_hides_nothing(workspace, easy):
    say(workspace, add_run(workspace), "kept")
    add_run(workspace, agent="second", status="failed")
    assert easy("outcome runs failed") == ("kept", 1, 1)


def test_after_two_batches_at_once_a_failure_is_shown_only_if_run_would_retry_it(workspace, easy):
    for repeat, status in ((1, "complete"), (1, "complete"), (2, "failed"), (3, "failed")):
        add_run(workspace, repeat=repeat, status=status)
    assert easy("runs failed") == (2, 1)
    add_run(workspace, repeat=2)
    assert easy("runs failed") == (3, 0)


@pytest.mark.parametrize(
    ("cases", "evidence", "bound"),
    [(0, "untested", 1), (3, "lightly tested", 0.632), (9, "lightly tested", 0.283), (10, "tested", 0.259),
     (28, "tested", 0.101), (29, "well tested", 0.098)],
)  # fmt: skip
def test_evidence_is_counted_in_cases(suite, status, reviewer, cases, evidence, bound):
    listed = [{"id": f"c{number}", "turns": ["Hello."]} for number in range(cases)]
    (suite / "rules" / "3.yaml").write_text(json.dumps({"id": 3, "kind": "may", "text": "Greet.", "cases": listed}))
    workspace = Workspace(suite)
    marking.mark(workspace, [Mark(add_run(workspace, f"3/{case['id']}"), "kept") for case in listed * 2])
    rule = status()["rules"][2]
    assert (rule["kept"], rule["of"], rule["evidence"], rule["break_bound"]) == (cases, cases, evidence, bound)
    said = f"Kept in {cases} of {cases} cases · {evidence.capitalize()}" if cases else "No cases yet."
    assert said in reviewer("status", suite, "--rule", 3).stdout


def test_pass_k_and_a_flagged_case(workspace, status):
    for address, words in (("1/easy", "kept kept kept"), ("1/hard", "kept kept broken")):
        for word in words.split():
            say(workspace, add_run(workspace, address), word)
    assert status()["pass_k"] == pytest.approx([(1 + 2 / 3) / 2, (1 + 1 / 3) / 2, 1 / 2], abs=1e-4)
    assert status()["rules"][0]["of"] == 2
    marking.set_flag(workspace, CaseAddress("1/hard"), "Unfair.")
    assert (status()["pass_k"], status()["rules"][0]["of"]) == ([1, 1, 1], 1)


def test_route_and_confidence(suite, workspace, easy, reviewer):
    for route, confidence in (("agent", 0.99), ("agent", 1.0), ("person", None)):
        add_run(workspace, route=route, confidence=confidence)
    for _ in range(2):
        add_run(workspace, "2/angry", route="person")
    assert easy("stayed confidence") == (2, [0.99, 1.0])
    text = reviewer("status", suite).stdout
    assert "The agent went on by itself in 2 of 3 runs. The agent was 99% to 100% sure of its choice in the 2" in text
    assert "Should go to a person. Went to a person in 2 of 2 runs. The agent was 99% sure of its choice" in text


@pytest.mark.parametrize("carried", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("until the human states", "until the guest states", True),
        ("The guests stay null.", "No guests yet.", True),
        ("kind: must-do", "kind: may", True),
        ("until the human states", "until the human\n  states", False),
        ("Guests as stated", "Party size", False),
    ],
)
def test_rewording_makes_a_verdict_stale_until_it_is_undone(suite, workspace, easy, carried, old, new, stale):
    say(workspace, add_run(workspace), "kept")
    if carried:
        add_run(workspace, agent="second")
    rewrite(suite / "rules" / "1-guests.yaml", old, new)
    assert easy("outcome reviewed stale") == (("open", 0, 1) if stale else ("kept", 1, 0))
    rewrite(suite / "rules" / "1-guests.yaml", new, old)
    assert easy("outcome reviewed stale") == ("kept", 1, 0)


def test_a_verdict_is_carried_only_to_the_same_output_of_a_later_version(workspace, easy):
    earlier = add_run(workspace, agent="earlier")
    say(workspace, add_run(workspace), "kept")
    repeat = add_run(workspace)
    add_run(workspace, agent="earlier", status="failed")
    changes = ({"confidence": 0.5}, {"reply": "Noted!"}, {"guests": 2}, {"route": "person"})
    later = [add_run(workspace, agent="later", **change) for change in changes]
    assert [workspace.standing(run).carried for run in (earlier, repeat, *later)] == [False] * 2 + [True] + [False] * 3
    assert easy("runs reviewed") == (4, 1)
    say(workspace, later[0], "broken")
    assert easy("outcome") == ("broken",)


def test_a_verdict_is_not_carried_to_a_run_that_was_given_something_else(suite, workspace):
    say(workspace, add_run(workspace), "kept")
    other = add_run(workspace, agent="second")
    workspace.add_runs([workspace.run(other.id).model_copy(update={"id": "other", "input": "other"})], [])
    assert [workspace.standing(workspace.summaries[key]).verdict for key in (other.id, "other")] == ["kept", None]


def test_whoever_settled_a_dispute_can_change_their_mind(workspace, easy):
    run = say(workspace, add_run(workspace), "kept", "Bob:broken")
    marking.settle(workspace, run, "kept")
    say(workspace, run, "kept")
    assert easy("outcome") == ("kept",)
    say(workspace, run, "broken")
    assert easy("outcome") == ("broken",)
    assert [happening.state for happening in history(workspace, run)] == ["replaced", "", "replaced", "replaced", ""]


def test_an_undo_takes_back_a_whole_action_across_cases(workspace):
    runs = [add_run(workspace, address) for address in workspace.cases]
    marking.mark(workspace, [Mark(run, "kept") for run in runs])
    assert len(marking.undo(workspace)) == 3
    assert [workspace.standing(run).verdict for run in runs] == [None] * 3
    assert marking.undo(workspace) == []
