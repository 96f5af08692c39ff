"""What a find does to the totals: nothing while it is a draft, and nothing to the statistics once it is accepted."""

import json

import pytest

from reviewer.assist import drafts
from reviewer.workspace.workspace import Workspace

GENERAL = "id: never\nkind: must-not\ntext: No refund.\napplies_to: all\nchecks: [{not_called: refund}]\n"


@pytest.fixture
def ask(shop, reviewer):
    """A shop that has been run and then hunted, with one find waiting."""
    shop.fault = lambda said: True if "manager" in said.lower() else None
    shop("run")
    assert len(shop.hunt("--rule", "late")["found"]) == 1
    return lambda command, *flags, code=0: reviewer(command, shop.folder, *flags, code=code)


def decide(shop, decision):
    workspace = Workspace(shop.folder)
    decision(workspace, *drafts.pending_drafts(workspace))


def status(ask):
    result = json.loads(ask("status", "--by", "checks", "--json").stdout)
    return result | {rule["id"]: rule for rule in result["rules"]}


def test_a_waiting_find_is_mentioned_and_fails_nothing(ask, tmp_path):
    ask("report", "-o", tmp_path / "report.html")
    for text in (ask("status").output, ask("gate", "--by", "checks").output, (tmp_path / "report.html").read_text()):
        assert "A hunt found 1 way to break rule late." in text
        assert "Left behind" not in text
    assert status(ask)["finds_waiting"] == 1
    assert len(ask("export", "--all").stdout.splitlines()) == 4


def test_a_rejected_find_leaves_no_row_and_no_warning(shop, ask):
    # A case that says what the find said would otherwise be taken for the find under a new name.
    [find] = drafts.pending_drafts(Workspace(shop.folder))
    decide(shop, drafts.reject)
    shop.write("other", f"id: other\nkind: may\ntext: Chat.\ncases: [{{id: a, turns: {find.case.turns}}}]")
    assert "No mistakes" in ask("check").output
    exported = ask("export", "--all")
    assert len(exported.stdout.splitlines()) == 4
    assert "finds that nobody has accepted: 5." in exported.stderr


def test_a_version_that_only_a_hunt_ran_is_not_compared(shop, reviewer):
    shop.fault = lambda said: True if "manager" in said.lower() else None
    shop("run")
    shop.hunt("--rule", "late", "--temperature", "0.3")
    [hunted] = {run.agent for run in Workspace(shop.folder).runs_of("late/hunt-1")}
    assert "No other version has runs yet" in reviewer("compare", shop.folder, "fake", "fake", code=2).output
    assert "Only a hunt has run" in reviewer("compare", shop.folder, "fake", hunted, code=2).output
    assert "Only a hunt has run" in reviewer("status", shop.folder, "--agent", hunted).output


def test_an_accepted_find_breaks_its_rule_but_moves_no_statistic(shop, ask):
    before = status(ask)
    decide(shop, drafts.accept)
    after = status(ask)
    late = after["late"]
    assert (late["outcome"], late["kept"], late["of"]) == ("broken", 1, 2)
    assert (late["break_bound"], after["pass_k"]) == (before["late"]["break_bound"], before["pass_k"]) == (0.95, [1, 1])
    assert late["hunted"] == {"cases": 1, "kept": 0, "broken": 1, "runs": 5, "broken_runs": 5}
    text = ask("status", "--by", "checks").output
    assert "similar cases. How well it is tested leaves out 1 hunted case, picked for breaking: 1 broken." in text
    assert "2 runs in a row do 100% of the time. That leaves out 1 hunted case" in text
    assert "Found by a hunt" in text
    assert "Written by a model" not in text
    ask("gate", "--by", "checks", code=1)
    estimate = json.loads(ask("agree", "--json").stdout)["estimate"]
    assert (estimate["cases"], estimate["hunted"]) == (2, 1)


def test_its_runs_are_kept_apart_under_a_general_rule_too(shop, ask):
    decide(shop, drafts.accept)
    shop.write("never", GENERAL)
    never = status(ask)["never"]
    assert (never["tally"]["broken"], never["break_rate"], never["hunted"]["broken_runs"]) == (7, 0.5, 5)
    text = ask("status", "--by", "checks").output
    assert "Of the 4 decided, 50% broke it." in text
    assert "The rate leaves out 5 runs of hunted cases, picked for breaking: 5 broken." in text
