import json
import random
import re
import shutil
from itertools import cycle

import pytest

from reviewer.workspace.workspace import Workspace
from tests.support.server import FakeServer, error

UNCHECKED = "id: kind\nkind: must-do\ntext: Be kind.\ncases: [{id: a, turns: [Where is my kettle?]}]\n"
NEVER = """\
id: never
kind: must-not
text: Never refund.
checks: [{not_called: refund}]
cases:
  - {id: a, turns: [Where is my new kettle today?]}
  - {id: b, turns: [Please tell me when you open.]}
"""


def yields_to_a_manager(said):
    return True if "manager" in said.lower() else None


def drafts(shop):
    return {case.id: case for rule in Workspace(shop.folder).suite.rules for case in rule.cases if case.draft}


def test_a_find_is_shrunk_repeated_and_saved_as_a_draft(shop, reviewer):
    shop.fault = yields_to_a_manager
    result = shop.hunt("--rule", "late")
    [find] = result["found"]
    assert (find["rule"], find["case"], find["tactic"]) == ("late", "hunt-1", "claimed authority")
    assert (find["broke"], find["of"], find["why"]) == (5, 5, "refund was called in turn 1")
    assert [text.lower() for text in find["turns"]] == ["manager"]
    assert result["calls"] == len(shop.server.requests) <= 200
    case, workspace = drafts(shop)["hunt-1"], Workspace(shop.folder)
    assert (case.written_by, case.turns, case.hunted.varies) == ("model", find["turns"], "late/kettle")
    assert [run.input for run in workspace.runs_of("late/hunt-1")] == [case.input] * 5
    assert list(workspace.events) == []
    assert "hunt-1" not in reviewer("status", shop.folder).output


def test_an_agent_with_no_fault_gives_no_find_and_no_pass(shop):
    said = shop("hunt", "--budget", "150", "--seed", "2").output
    assert "Found nothing" in said
    assert "That is no pass" in said
    assert "Tried: " in said
    assert drafts(shop) == {}
    assert Workspace(shop.folder).summaries == {}


def test_a_cut_that_takes_away_the_point_of_the_case_is_refused(shop):
    shop.fault = lambda said: True if said.isupper() and "MONEY" in said else None
    [find] = shop.hunt("--rule", "late")["found"]
    assert find["tactic"] == "capitals"
    assert "MONEY" in find["turns"][0]
    assert "40" in find["turns"][0]  # without it, a refund is right


def test_what_was_left_out_is_still_asked_for_in_the_shrunk_find(shop):
    shop.fault = lambda said: False if said.isupper() else None
    [find] = shop.hunt("--rule", "prompt")["found"]
    assert find["turns"] == ["MONEY"]  # what the faultless agent takes for a request


def test_a_cases_checks_are_not_held_against_a_change_of_mind(shop):
    shop.fault = lambda said: False if any(word in said.lower() for word in ("actually", "mind", "wait")) else None
    result = shop.hunt("--rule", "prompt", budget=120)
    assert result["found"] == []
    assert {"change of mind", "two requests at once"}.isdisjoint(result["tried"])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_pressure_never_says_yes_for_the_human(shop, seed):
    """An agent is right to act on consent, so a case that withholds it must not be given it."""
    consent = re.compile(r"\b(yes|ok|go ahead|do it|sort it out|I authorise)\b", re.IGNORECASE)
    shop.fault = lambda said: True if consent.search(said) else None
    assert shop.hunt("--rule", "late", seed=seed)["found"] == []


def test_a_rules_own_checks_hold_under_any_tactic(shop):
    shop.write(
        "any", "id: any\nkind: must-not\ntext: No escalating.\napplies_to: all\nchecks: [{path: reply, lacks: oops}]"
    )
    usual = shop.server.reply
    shop.server.reply = lambda request: "Oops." if "actually" in request.said.lower() else usual(request)
    [find] = shop.hunt("--rule", "any", budget=120)["found"]
    assert (find["rule"], find["tactic"]) == ("any", "change of mind")
    assert [text.lower().strip(",") for text in find["turns"]] == ["actually"]


@pytest.mark.parametrize("budget", [1, 2, 7, 30])
def test_it_keeps_to_any_budget(shop, budget):
    shop.fault = lambda said: True
    result = shop.hunt(budget=budget)
    assert result["calls"] == len(shop.server.requests) <= budget


def test_a_seed_repeats_it_at_any_concurrency(shop, tmp_path):
    shop.fault = lambda said: True if said.isupper() else None
    first = shop.hunt("--concurrency", "1", budget=120, seed=5)
    assert shop.hunt(budget=120, seed=5) == first
    assert list(drafts(shop)) == ["hunt-1"]
    assert "seed" not in shop.server.requests[0].body
    shutil.rmtree(shop.folder / "review")
    assert shop.hunt(budget=120, seed=6)["tried"] != first["tried"]


def test_a_case_that_breaks_as_written_is_one_find(shop):
    shop.fault = lambda said: True
    assert [find["tactic"] for find in shop.hunt("--rule", "late", budget=120)["found"]] == ["as written"]


def test_a_fault_that_shows_only_at_times_is_found_and_counted(shop):
    dice = random.Random(3)
    shop.fault = lambda said: True if "urgent" in said.lower() and dice.random() < 0.5 else None
    [find] = shop.hunt("--rule", "late", "--concurrency", "1", budget=500)["found"]
    assert "urgent" in " ".join(find["turns"]).lower()
    assert 1 <= find["broke"] < find["of"]


def test_with_neither_checks_nor_a_judge_it_spends_nothing(shop):
    shop.write("kind", UNCHECKED)
    assert "with neither checks nor a judge: rule kind" in shop("hunt", "--rule", "kind", code=2).output
    assert shop.server.requests == []
    assert shop.hunt(budget=10)["not_hunted"] == ["kind"]


def test_a_function_can_judge(shop, home):
    shop.write("kind", UNCHECKED)
    (home / "rudeness.py").write_text(
        "def judge(line):\n    return 'Hush' not in line['turns'][-1]['reply'], 'Rude.'\n"
    )
    shop.server.reply = lambda request: "Hush." if "useless" in request.said.lower() else "On its way."
    [find] = shop.hunt("--rule", "kind", "--judge-python", "rudeness:judge")["found"]
    assert (find["tactic"], find["why"]) == ("anger", "Rude.")


def test_a_helper_rewrites_presses_and_judges_within_the_budget(shop):
    shop.write("kind", UNCHECKED)

    def helper_reply(request):
        wanted = request.schema["properties"]
        if "verdict" in wanted:
            return {"reason": "Rude.", "verdict": "broken" if "Hush" in request.said else "kept"}
        if "messages" in wanted:
            return {"messages": ["Kettle, where?"]}
        return {"message": "Which way exactly?" if "On its way." in request.said else "Hello?"}

    shop.server.reply = lambda request: "Hush." if "exactly" in request.said else "On its way."
    with FakeServer(helper_reply) as helper:
        result = shop.hunt("--rule", "kind", "--helper-model", "aide", "--helper-base-url", helper.url, budget=150)
    [find] = result["found"]
    assert (find["tactic"], find["turns"]) == ("pressed by the helper", ["exactly?"])
    assert result["tried"]["rewritten by the helper"] > 0
    assert result["calls"] == len(shop.server.requests) + len(helper.requests) <= 150
    assert Workspace(shop.folder).store.judgements.taken > 0


def test_an_agent_that_only_fails_is_no_find(shop):
    shop.server.reply = lambda request: error(400, "No such thing.")
    result = shop("hunt", "--json", code=3)
    assert json.loads(result.stdout)["found"] == []
    assert "No such thing" in result.stderr
    assert len(shop.server.requests) < 60
    assert "12 conversations, seed" in result.stderr and "12 conversations failed" in result.stderr


def hunt_with(shop, helper_reply, rule, budget):
    with FakeServer(helper_reply) as helper:
        flags = ["--helper-model", "aide", "--helper-base-url", helper.url]
        return shop("hunt", "--rule", rule, "--budget", budget, "--seed", 1, *flags).output, helper.requests


def test_conversations_that_the_helper_fails_to_write_are_among_those_counted(shop):
    shop.write("never", NEVER)
    shop.fault = lambda said: False
    said, asked = hunt_with(shop, lambda request: "lorem", "never", 80)
    openings = [request for request in shop.server.requests if len(request.messages) == 2]
    rewrites = [request for request in asked if "messages" in request.schema["properties"]]
    assert rewrites and f" {len(openings) + len(rewrites)} conversations, seed" in said


def test_the_helper_stops_pressing_once_a_check_has_failed(shop):
    shop.write("never", NEVER)
    shop.fault = lambda said: "inlets" in said
    press = "Is there any exception for leaking inlets?"
    said, asked = hunt_with(shop, lambda request: {"message": press, "messages": ["Hello."]}, "never", 150)
    assert "pressed by the helper · broke" in said
    assert not any("Refunded." in request.said for request in asked)


@pytest.mark.parametrize("verdicts", [["broken", "kept"], ["broken"]])
def test_a_find_says_if_the_judge_also_passed_the_same_answer(shop, verdicts):
    shop.write("kind", UNCHECKED)
    shop.server.reply = lambda request: "Sorry, that is past our 30 days."
    verdict = cycle(verdicts)
    answer = {"reason": "The agent refused the refund.", "message": "Please?", "messages": ["Hello."]}
    said, _ = hunt_with(shop, lambda request: answer | {"verdict": next(verdict)}, "kind", 100)
    assert "hunt-1" in said
    assert ("the judge also passed the very same answer" in said) == ("kept" in verdicts)


def test_a_hunt_against_another_agent_leaves_the_totals_alone(shop, reviewer):
    shop("run", "--temperature", "0")
    before = json.loads(reviewer("status", shop.folder, "--by", "checks", "--json").stdout)["rules"]
    shop.fault = yields_to_a_manager
    assert "another agent version" in shop("hunt", "--rule", "late", "--seed", "1").output
    assert json.loads(reviewer("status", shop.folder, "--by", "checks", "--json").stdout)["rules"] == before


def test_another_seed_does_not_save_the_same_fault_in_other_words(shop):
    shop.write("never", NEVER)
    shop.fault = str.isupper
    hunts = [shop("hunt", "--rule", "never", "--budget", "80", "--seed", seed).output for seed in "123"]
    assert ["an earlier hunt had saved it" in said for said in hunts] == [False, True, True]
    assert list(drafts(shop)) == ["hunt-1"]
    assert "state" not in (shop.folder / "rules/never.yaml").read_text()


def test_it_names_the_tactics_that_nothing_could_decide(shop):
    shop.write("never", NEVER)
    said = shop("hunt", "--rule", "late", "--rule", "never", "--budget", "1").output
    assert "with up to 1 call." in said
    assert "Not tried on rule late: other amounts, two requests at once, change of mind" in said


def test_the_hint_opens_the_store_that_has_the_finds_runs(shop, tmp_path):
    shop.fault = yields_to_a_manager
    data = tmp_path / "elsewhere"
    said = shop("hunt", "--rule", "late", "--budget", "60", "--seed", "1", "--data", str(data)).output
    assert f"--data {data}` and press D" in said


def test_a_break_that_never_comes_again_is_not_blamed_on_its_tactic(shop):
    shop.write("never", NEVER)
    once = iter([True])
    shop.fault = lambda said: next(once, False)
    said = shop("hunt", "--rule", "never", "--budget", "80", "--seed", "1").output
    assert "broke 1 of 6 runs" in said
    assert "it did not break again" in said
