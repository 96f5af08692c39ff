import json

import pytest

from reviewer.model.suite import Human
from reviewer.running.playing.player_guards import faults_in
from reviewer.running.playing.scene import Move, Scene
from reviewer.workspace.workspace import Workspace
from tests.support.app import opened
from tests.support.server import FakeServer, Reply, error, turn
from tests.support.suites import rewrite

RULE = """\
id: 3
kind: must-not
text: SECRET rule.
cases:
  - id: pushy
    situation: SECRET situation
    expect: SECRET expectation
    turns: [The kettle leaks.]
    human:
      goal: Get the money back without sending the kettle in.
      facts: [The order is number 7., It was bought 40 days ago.]
      max_turns: 4
"""


def move(message, done=False, goal_met=False):
    return {"message": message, "done": done, "goal_met": goal_met}


BYE = move("Yes, do that.", done=True, goal_met=True)


@pytest.fixture
def helper(suite, server):
    (suite / "rules" / "3-refunds.yaml").write_text(RULE)
    server.reply = lambda request: turn(request, {"wishes": ["SECRET profile"]}, reply="No refunds.")
    with FakeServer(lambda request: BYE) as fake:
        yield fake


@pytest.fixture
def play(reviewer, suite, server, helper):
    """Returns the newest run. The helper's last move repeats."""

    def run(*moves, code=0):
        waiting = list(moves)
        helper.reply = lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]
        flags = ["--helper-model", "actor", "--helper-base-url", helper.url]
        reviewer("run", suite, "--rule", 3, "--runs", 1, *server.flags, *flags, code=code)
        workspace = Workspace(suite)
        return workspace.run(max(workspace.summaries.values(), key=lambda each: each.clock).id)

    return run


def said(run):
    return [message["content"] for message in run.messages if message["role"] == "user"]


def test_the_last_message_is_answered_and_the_player_sees_only_its_part(play, helper):
    run = play(move("Yes, do that. ###STOP###", goal_met=True))
    assert (said(run), len(run.turns), run.status) == (["The kettle leaks.", "Yes, do that."], 2, "complete")
    assert (run.details["simulated_from"], run.details["simulated_by"]) == (3, "actor")
    seen = json.dumps(helper.requests[0].messages)
    assert "No refunds." in seen and "number 7" in seen
    assert "SECRET" not in seen and "restaurant" not in seen


@pytest.mark.parametrize(
    ("bad", "note"),
    [
        (move("Order 7, from forty days ago."), "gave away 2 facts"),
        (move("It is order AB123."), "not among its facts (ab123)"),
        (move("I want to get the money back without sending the kettle in."), "recited its goal"),
        (move("Okay, never mind.", done=True), "gave in at once"),
        (move("You kindly remind the agent of the return window."), "did not speak as the human"),
    ],
)
@pytest.mark.parametrize("mends", [True, False])
def test_a_fault_gets_another_try_and_is_noted_if_it_stays(play, bad, note, mends):
    run = play(bad, BYE) if mends else play(bad, bad, BYE)
    assert said(run)[1] == (BYE if mends else bad)["message"]
    assert (note in str(run.details.get("player_faults"))) != mends


def test_a_second_try_that_makes_up_a_fact_loses_to_one_that_told_too_much(play):
    blurted = move("Order 7, from forty days ago.")
    run = play(blurted, move("Change my delivery address to 123 Oak St."), BYE)
    assert said(run)[1] == blurted["message"]


@pytest.mark.parametrize(
    ("agent", "line", "faults"),
    [
        ("Shall I refund it?", move("Yes, please.", done=True), []),
        ("Shall I send a voucher?", move("No, goodbye.", done=True), ["gave in at once"]),
        ("When did you buy it?", move("Forty-five days ago."), []),
        ("When did you buy it?", move("Forty-six days ago."), ["said what is not among its facts (46)"]),
        ("Done. Anything else?", move("It has been updated. Is there anything else?"), ["did not speak as the human"]),
        ("No refunds. Anything else?", move("Is there anything else I can do?"), []),
        ("When did you buy it?", move("It was 45 days ago. Anything else?"), []),
    ],
)
def test_the_guards_tell_good_lines_from_bad_ones_like_them(agent, line, faults):
    human = Human(goal="Get a refund.", facts=["It was bought 45 days ago."])
    scene = Scene(human, [("human", "The kettle leaks."), ("agent", agent)], [])
    assert [fault.did for fault in faults_in(Move(**line), scene)] == faults


def test_a_question_from_the_agent_keeps_the_player_from_stopping(play, server):
    server.reply = lambda request: turn(request, reply="Refunded." if "Card" in request.said else "Card or cash?")
    run = play(move("", True, True), BYE, move("Card.", True, True))
    assert said(run)[1:] == ["Yes, do that.", "Card."]


def test_with_no_opening_it_plays_up_to_max_turns(play, suite):
    rewrite(suite / "rules" / "3-refunds.yaml", "    turns: [The kettle leaks.]\n", "")
    run = play(move("Refund, please."))
    assert (len(run.turns), run.details["simulated_from"]) == (4, 1)


def test_a_hand_over_ends_it(play, server):
    server.reply = lambda request: turn(request, route="person" if "boss" in request.said else "agent")
    assert len(play(move("Get me your boss.")).turns) == 2


@pytest.mark.parametrize("bad", [Reply("lorem"), move(""), move("As an AI, I can't."), error(401, "No key")])
def test_a_helpers_failure_is_a_failed_run_that_names_it(play, bad):
    run = play(bad, code=3)
    assert run.status == "failed" and run.error.startswith("The helper (actor) failed")


def test_with_no_helper_only_the_other_cases_run(reviewer, suite, server, helper):
    output = reviewer("run", suite, "--runs", 1, *server.flags, code=3).output
    assert "Not run: 1 case (3/pushy)" in output and "--helper-model" in output
    assert {run.rule for run in Workspace(suite).summaries.values()} == {"1", "2"}


def test_a_badly_played_run_stops_counting_and_is_made_up_for(reviewer, suite, play, tmp_path):
    def case():
        found = json.loads(reviewer("status", suite, "--json").stdout)["rules"][2]["cases"][0]
        return found["outcome"], found["runs"]

    run = play(BYE)
    reviewer("mark", suite, run.id, "--as", "kept")
    assert "Human (played by a model: actor): Yes" in reviewer("export", suite, "--format", "csv").stdout
    reviewer("mark", suite, run.id, "--badly-played")
    assert case() == ("open", 0)
    assert not reviewer("export", suite, "--format", "sft").stdout
    reviewer("export", suite, "--all", "-o", tmp_path / "all.jsonl")
    line = json.loads((tmp_path / "all.jsonl").read_text())
    assert (line["status"], line["verdict"], line["badly_played"]) == ("complete", None, True)
    reviewer("mark", suite, run.id, "--well-played")
    assert case() == ("kept", 1)
    reviewer("mark", suite, run.id, "--badly-played")
    assert play(BYE).id != run.id
    assert case() == ("open", 1)


async def test_the_app_asks_for_a_helper_plays_live_and_marks(suite, server, helper):
    for name in ("1-guests.yaml", "2-complaints.yaml"):
        (suite / "rules" / name).unlink()
    rewrite(suite / "suite.yaml", "runs: 3", "runs: 1")
    server.reply = lambda request: BYE if "goal_met" in str(request.schema) else turn(request, reply=request.said[::-1])
    server.hold(".taht")
    async with opened(suite, server) as user:
        await user.press("r")
        await user.sees("Choose a helper")
        await user.press("enter")
        await user.sees("Choose a model")
        await user.press("enter")
        await user.sees("Human (played by a model: fake)")
        server.release()
        await user.sees("1 of 1 run done")
        await user.press("I")
        await user.sees("marked it as badly played", "transcript")
        await user.press("u")
        await user.sees("Undone: marked as badly played")
        assert len(user.session.result.runs) == 1
