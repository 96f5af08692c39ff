"""In the app, a person reads a run once and settles every rule that applies to it, or sweeps one rule over all runs."""

import pytest

from reviewer.model.verdict import Judgement, Suggestion
from reviewer.review import filters
from reviewer.review import queue as queue_module
from reviewer.review.filters import parse_filter
from reviewer.review.queue import Queue
from reviewer.workspace.workspace import Workspace
from tests.general_rules.conftest import call, turn
from tests.support.app import SMALL, WIDE, opened
from tests.support.suites import add_run


def run_of(workspace, name):
    return next(run for run in workspace.summaries.values() if run.case.startswith(name))


def verdicts(desk, name):
    """By rule, as a fresh process reads them from disk."""
    fresh = Workspace(desk.folder)
    by_rule = {rule: fresh.standing(run_of(fresh, name), rule).verdict for rule in fresh.rules}
    return {rule: verdict for rule, verdict in by_rule.items() if verdict}


def place(user):
    return user.session.run.case.split("-")[0], user.session.focus.rule_id


async def show_only(user, typed):
    await user.press("/", "ctrl+u")
    await user.type(typed)
    await user.press("enter")


def judge_finds_broken(desk, name, rule, quote):
    workspace = Workspace(desk.folder)
    run = run_of(workspace, name)
    said = Suggestion(by="judge", verdict="broken", why="Curt.", quote=quote)
    wording = workspace.wording_id(run.address, rule)
    workspace.add_judgements([Judgement(wording=wording, output=run.output, judge="j", model="m", suggestion=said)])


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_a_run_stays_until_all_its_rules_are_settled(refunds, size):
    async with opened(refunds.folder, size=size) as user:
        assert place(user) == ("large", "limit")
        assert "3 rules apply · 3 open" in user.pane("rules")
        assert "Keep rule limit. checks ✗" in user.pane("rules")
        assert "Checks suggest broken: refund in turn 2" in user.pane("criteria")
        assert "✗ ▸ refund(" in user.pane("transcript")
        await user.press("n")
        assert place(user) == ("large", "general")
        await user.press("s")
        assert place(user) == ("large", "polite")
        await user.press("-")
        assert place(user)[0] != "large"
        assert verdicts(refunds, "large") == {"limit": "broken", "general": "unsure", "polite": "na"}
        await user.press("u")
        assert place(user) == ("large", "polite")
        assert "Undone: does not apply under rule polite." in user.pane("status")


async def test_keys_and_clicks_move_the_focus_and_remarks_follow_it(refunds):
    async with opened(refunds.folder) as user:
        await user.press("V")
        assert place(user) == ("large", "polite")
        await user.press("v", "v")
        assert place(user) == ("large", "general")
        await user.click("· Keep rule polite.")
        await user.press("c")
        await user.type("Too curt.")
        await user.press("enter", "V", "V", "F", "enter")
    fresh = Workspace(refunds.folder)
    run = run_of(fresh, "large")
    assert fresh.standing(run, "polite").comments["tester"].comment == "Too curt."
    assert (verdicts(refunds, "large"), fresh.standing(run, "limit").opinions["tester"].turn) == (
        {"limit": "broken"},
        2,
    )


async def test_the_rest_leaves_what_looks_broken_and_one_undo_takes_it_back(refunds):
    async with opened(refunds.folder, size=SMALL) as user:
        await user.press(".")
        assert verdicts(refunds, "large") == {"general": "kept", "polite": "kept"}
        assert "Looks broken, so left open: limit." in user.pane("status")
        await user.press(".")
        assert "Press y or n for what looks broken: limit." in user.pane("status")
        assert place(user) == ("large", "limit")
        await user.press("u")
        assert verdicts(refunds, "large") == {}
        await user.click("Keep rule limit.")
        await user.press("n", ".")
        assert verdicts(refunds, "large") == {"limit": "broken", "general": "kept", "polite": "kept"}
        assert place(user)[0] != "large"


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_the_rest_waits_until_each_of_forty_rules_has_been_on_screen(desk, size):
    desk.bring(chat=[turn("Are you open?", "Yes.")])
    names = [f"r{number}" for number in range(40)]
    for name in names:
        desk.rule(name)
    async with opened(desk.folder, size=size) as user:
        seen = ""
        for _ in range(8):
            if not verdicts(desk, "chat"):
                seen += user.pane("rules")
                await user.press(".")
        assert all(f"Keep rule {name}." in seen for name in names)
        assert list(verdicts(desk, "chat").values()) == ["kept"] * 41
        await user.press("u", "V")
        assert f"▸· Keep rule {user.session.focus.rule_id}." in user.pane("rules")


@pytest.mark.parametrize(("key", "saved"), [("y", 1), ("-", 1), (".", 2)])
async def test_a_held_key_acts_once(refunds, key, saved):
    async with opened(refunds.folder) as user:
        await user.hold(key, 8)
    assert len(list(Workspace(refunds.folder).events)) == saved


async def test_quick_keys_settle_one_run_but_a_doubled_one_and_the_next_run_are_guarded(refunds):
    async with opened(refunds.folder) as user:
        start = user.next_moment()
        for step, key in enumerate("nny-y."):
            await user.press_at(start + step * 0.15, key)
        assert verdicts(refunds, "large") == {"limit": "broken", "general": "kept", "polite": "na"}
    assert len(list(Workspace(refunds.folder).events)) == 3


async def test_the_conversation_goes_to_the_fault_of_the_rule_in_focus_and_otherwise_stays(desk):
    talk = [turn(f"Question {number}", f"Answer {number}") for number in range(12)]
    lookups = [call("refund", amount=amount) for amount in (1, 2, 3, 4, 5, 500)]
    desk.bring(long=[turn("Hello.", "Go  away now."), *talk, turn("Refund it.", "Done.", *lookups), *talk])
    desk.rule("limit", checks=[{"each_call": "refund", "path": "arguments.amount", "lte": 100}])
    desk.rule("polite")
    judge_finds_broken(desk, "long", "polite", "go away")
    async with opened(desk.folder, size=SMALL) as user:
        assert "✗ ▸ refund(amount: 500)" in user.pane("transcript")
        await user.press("v")
        assert "✗ Agent Go away now." in user.pane("transcript")
        assert "“go away”" in user.pane("criteria")
        await user.press("space")
        reading = user.pane("transcript")
        await user.press("v")
        assert (place(user), user.pane("transcript")) == (("long", "general"), reading)
        await user.press("v", ".")
        assert (verdicts(desk, "long"), place(user)) == ({"general": "kept"}, ("long", "limit"))


@pytest.mark.parametrize("most_exactly", [0, 1500])
async def test_a_sweep_from_the_tree_asks_for_one_rule_in_the_runs_it_applies_to(refunds, monkeypatch, most_exactly):
    monkeypatch.setattr(filters, "MOST_SWEPT_EXACTLY", most_exactly)
    async with opened(refunds.folder, size=SMALL) as user:
        await user.press("g")
        await user.click(" limit ")
        assert user.session.cursor.rule == "limit"
        await user.press("tab")
        await user.until(lambda: user.session.queue.left == 3)
        assert place(user) == ("large", "limit")
        await user.press("n", "y", "-")
        assert "That was the last under this filter." in user.pane("status")
        assert user.session.cursor.rule == "limit"
        assert refunds.tally("limit") == (4, 2, 1, 1, 0)
        await user.press("escape")
        assert user.session.queue.left == 4
        await show_only(user, "verdict:na")
        assert (place(user)[1], user.session.queue.left) == ("limit", 1)
        await user.press("y")
        assert user.session.queue.left == 0
    assert refunds.tally("limit") == (4, 3, 2, 1, 0)


async def test_a_sweep_opens_a_run_with_no_fault_at_the_call_that_the_rule_is_about(desk):
    talk = [turn(f"Question {number}", f"Answer {number}") for number in range(12)]
    desk.bring(long=[*talk, turn("Refund it.", "Done.", call("refund", amount=5)), *talk])
    desk.rule("fair", when=[{"called": "refund"}])
    async with opened(desk.folder, size=SMALL) as user:
        await show_only(user, "rule:fair")
        assert "Refund it. ▸ refund(" in user.pane("transcript")


async def test_blind_mode_hides_each_rule_until_it_is_judged(refunds):
    async with opened(refunds.folder, blind=True) as user:
        await show_only(user, "large")
        assert place(user) == ("large", "general")
        await user.press("y", "H")
        assert place(user) == ("large", "limit")
        assert "✗" not in user.screen and "Press B to leave blind mode" in user.pane("status")
        await user.press(".")
        assert "A machine finds this broken: limit." in user.pane("status")


async def test_a_dispute_is_settled_under_the_rule_in_focus(refunds):
    run = run_of(Workspace(refunds.folder), "small").id
    refunds.mark(run, "na", "polite", "--reviewer", "Ann")
    refunds.mark(run, "broken", "polite", "--reviewer", "Bob")
    async with opened(refunds.folder) as user:
        await show_only(user, "verdict:disputed")
        assert place(user) == ("small", "polite")
        await user.press("S", "enter")
    assert verdicts(refunds, "small") == {"polite": "kept"}


async def test_a_group_is_judged_under_the_rule_in_focus_and_split_by_its_checks(suite, workspace):
    rule = "{id: calm, kind: must-do, text: Stay calm., applies_to: all, checks: [{path: reply, lacks: Ugh}]}"
    (suite / "rules/calm.yaml").write_text(rule)
    runs = [add_run(workspace, reply=reply) for reply in ("Ugh.", "Ugh, no.", "Gladly.")]
    async with opened(suite) as user:
        await show_only(user, "rule:calm suggestion:broken")
        await user.press("N")
    fresh = Workspace(suite)
    judged = [[fresh.standing(fresh.summaries[run.id], rule).verdict for rule in ("calm", None)] for run in runs]
    assert judged == [["broken", None], ["broken", None], [None, None]]


def test_a_run_is_done_when_no_rule_that_applies_is_open(refunds):
    workspace = Workspace(refunds.folder)
    for name in ("chat", "small"):
        for rule in ("general", "polite"):
            refunds.mark(run_of(workspace, name).id, "kept", rule)
    workspace.refresh()
    for order in ("risk", "suite", "random"):
        queue, came_up = Queue(workspace, order), []
        while (run := queue.next()) not in came_up:
            came_up.append(run)
            queue.pass_over(run)
        assert {run.case.split("-")[0] for run in came_up} == {"small", "large", "other"}
        assert not queue.check_more() and queue.left == 3
    assert Queue(workspace, only=parse_filter(workspace, "rule:polite")).left == 2


def test_opening_checks_only_a_few_runs(desk, monkeypatch):
    desk.bring(**{f"chat{number}": [turn(f"Question {number}", "Yes.")] for number in range(30)})
    desk.rule("limit", when=[{"called": "*"}], checks=[{"not_called": "refund"}])
    monkeypatch.setattr(queue_module, "CHECKED_AT_ONCE_UNDER_GENERAL_RULES", 3)
    workspace, read = Workspace(desk.folder), set()
    load = workspace.run
    monkeypatch.setattr(workspace, "run", lambda run_id: read.add(run_id) or load(run_id))
    assert Queue(workspace).next(in_a_hurry=True) is not None
    assert len(read) <= 4
