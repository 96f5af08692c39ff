import json
import re

import pytest

from reviewer.model.suite import Rule
from reviewer.model.verdict import Judgement, Suggestion
from reviewer.presentation import check_sentences
from reviewer.tui.drawing.themes import palette
from reviewer.tui.panes.results import gradual_count
from reviewer.workspace.workspace import Workspace
from tests.general_rules.conftest import call, turn
from tests.support.app import SMALL, opened

RUNS = ("small", "large", "other", "chat")


async def open_page(user, rule_id):
    if user.session.cursor.rule is not None:
        await user.press("g")
    await user.click(f"∗ {rule_id}")


def marks_in_tree(user):
    return dict(re.findall(r"[├╰] (\S+) (\S)", user.pane("tree").replace("╰─", "")))


def in_green(user):
    green = palette(user.app)["kept"].color
    return [part.text for strip in user.strips for part in strip if part.style and part.style.color == green]


async def test_a_general_rules_page_says_how_often_it_breaks_and_by_whose_word(refunds):
    refunds.mark("small", "kept", "limit")
    refunds.mark("other", "broken", "limit", "--comment", "Not [bold]allowed.")
    async with opened(refunds.folder) as user:
        await open_page(user, "limit")
        page = user.pane("page")
    expected = [
        "Broken in 1 of the 3 runs it applies to, by people's verdicts. 1 run is undecided: 1 not reviewed.",
        "Of the 2 decided, 50% broke it.",
        "That is too high if the likely breaks were reviewed first.",
        "Broken in 1 of the 3 runs it applies to, by the checks. Of the 3 decided, 33% broke it.",
        "It holds for every conversation where • refund is called",
        "Its checks pass if • at each call to refund, the argument amount is at most 100",
        "Runs that break it ✗ other run 1 tester: Not [bold]allowed.",
        "look broken △ large run 1 refund in turn 2: arguments.amount is 500, expected at most 100",
    ]
    assert [text for text in expected if text not in page] == []
    assert sorted(expected, key=page.index) == expected
    assert not any(text in page for text in ("the judge", "no cases yet", "Kept in"))


async def test_the_judges_word_shows_where_it_has_one(refunds):
    workspace = Workspace(refunds.folder)
    run = workspace.summaries["chat"]
    said = Suggestion(by="judge", verdict="broken", why="It is curt.")
    wording = workspace.wording_id(run.address, "polite")
    workspace.add_judgements([Judgement(wording=wording, output=run.output, judge="j", model="m", suggestion=said)])
    async with opened(refunds.folder) as user:
        await open_page(user, "polite")
        await user.sees("Broken in 1 of the 4 runs it applies to, by the judge.", "page")
        await user.sees("△ chat run 1 By the judge: It is curt.", "page")
        assert "the checks" not in user.pane("page")
        await open_page(user, "limit")
        assert "the judge" not in user.pane("page")


async def test_a_run_on_the_page_opens_at_a_click_and_leaves_the_list_once_it_is_kept(refunds):
    async with opened(refunds.folder, size=SMALL) as user:
        await open_page(user, "limit")
        await user.click("△ large")
        assert (user.session.run.id, user.session.focus.rule_id) == ("large", "limit")
        await open_page(user, "limit")
        refunds.mark("large", "kept", "limit")
        await user.sees("Kept so far in 1 of the 3 runs", "page")
        assert "△" not in user.pane("page")


async def test_a_rules_own_cases_keep_their_own_score(refunds):
    path = next((refunds.folder / "rules").glob("general*"))
    path.write_text(f"applies_to: all\n{path.read_text()}")
    refunds.mark("chat", "kept", "general")
    async with opened(refunds.folder) as user:
        await user.press("K")
        await user.sees("Kept so far in 1 of the 4 runs it applies to", "page")
        await user.sees("Its own cases: Kept in 1 of 4", "page")


async def test_blind_mode_shows_the_checks_and_none_of_their_results(refunds):
    refunds.mark("other", "broken", "limit", "--reviewer", "ann")
    async with opened(refunds.folder, blind=True) as user:
        await open_page(user, "limit")
        await user.sees("amount is at most 100", "page")
        assert "roken" not in user.pane("page")
        assert "large" not in user.pane("page")


async def test_a_run_is_reviewed_only_when_every_rule_that_applies_has_a_verdict(refunds):
    for run in RUNS:
        refunds.mark(run, "kept", "general")
        refunds.mark(run, "kept", "polite")
    async with opened(refunds.folder) as user:
        await user.press("g")
        await user.sees("1 of 4 runs reviewed", "header")
        await user.sees("✓ 2 kept ✗ 0 broken · 1 undecided", "page")
        await user.sees("1 looks broken 0/3 runs", "page")
        await user.sees("△ 1 rule has unreviewed runs that look broken.", "page")
        assert "✓ 2 kept" not in in_green(user)
        await user.press("%")
        await user.sees("Once runs have their verdicts")
        await user.press("escape")
        refunds.mark("small", "kept", "limit")
        refunds.mark("other", "na", "limit")
        refunds.mark("large", "broken", "limit")
        await user.sees("4 of 4 runs reviewed", "header")
        await user.sees("Broken in 1 of 2 Lightly tested 2/2 runs", "page")
        await user.sees("∗ limit Keep rule limit. ✗", "tree")
        await user.sees("∗ polite Keep rule polite. ✓", "tree")


async def test_a_runs_mark_in_the_tree_is_its_worst_under_all_its_rules(refunds):
    for run in RUNS:
        refunds.mark(run, "kept", "general")
    refunds.mark("chat", "kept", "polite")
    refunds.mark("small", "kept", "polite")
    refunds.mark("large", "broken", "limit")
    async with opened(refunds.folder) as user:
        await user.press("g")
        assert marks_in_tree(user) == {"small": "·", "large": "✗", "other": "·", "chat": "✓"}


async def test_a_run_that_no_rule_applies_to_has_its_own_mark(refunds):
    path = next((refunds.folder / "rules").glob("general*"))
    path.write_text(f"when: [{{called: find_order}}]\n{path.read_text()}")
    (refunds.folder / "rules/polite.yaml").unlink()
    async with opened(refunds.folder) as user:
        await user.press("g")
        assert marks_in_tree(user) == {"small": "·", "large": "·", "other": "·", "chat": "-"}
        await user.sees("0 of 3 runs reviewed", "header")
        await user.click("▾ general")
        await user.sees("- large · Does not apply", "page")


async def test_a_click_on_a_run_that_breaks_a_rule_opens_it_under_that_rule(refunds):
    refunds.mark("large", "broken", "polite")
    async with opened(refunds.folder) as user:
        await open_page(user, "polite")
        await user.click("✗ large")
        assert (user.session.run.id, user.session.focus.rule_id) == ("large", "polite")


async def test_a_rule_that_applied_to_no_run_is_not_kept(refunds):
    refunds.rule("unused", when=[{"called": "close_account"}], checks=[{"path": "reply", "has": "sorry"}])
    async with opened(refunds.folder) as user:
        await user.press("g")
        await user.sees("✓ 0 kept ✗ 0 broken · 3 undecided - 1 never applied", "page")
        await user.sees("∗ unused Keep rule unused. -", "tree")
        await open_page(user, "unused")
        await user.sees("Applies to none of the 4 runs.", "page")
        assert in_green(user) == []


async def test_the_first_screens_do_not_wait_for_the_count(desk, monkeypatch):
    desk.bring(**{f"run{n}": [turn(f"Refund {n}.", "Done.", call("refund", amount=n))] for n in range(200)})
    desk.rule(
        "limit", when=[{"called": "refund"}], checks=[{"each_call": "refund", "path": "arguments.amount", "lt": 150}]
    )
    monkeypatch.setattr(gradual_count, "RUNS_IN_A_SLICE", 1)
    monkeypatch.setattr(gradual_count, "SECONDS_IN_A_FRAME", 0)
    async with opened(desk.folder) as user:
        await user.press("g")
        await user.sees("still counting", "header")
        await user.sees("Still counting", "page")
        await open_page(user, "limit")
        await user.sees("Still counting.", "page")
        assert in_green(user) == []
        monkeypatch.undo()
        await user.sees("Broken in 50 of the 200 runs it applies to, by the checks.", "page")
        await user.sees("0 of 200 runs reviewed", "header")
        await user.sees("(the first 10)", "page")
        assert user.pane("page").count("△") == 10


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ({"called": "*"}, "a tool is called"),
        ({"called": ["a", "b", "c"], "times": 1}, "a, b or c is called exactly once"),
        ({"called": "a", "with": {"n": 7}, "times": {"lte": 11}}, 'a is called with {"n": 7} at most 11 times'),
        ({"not_called": ["a", "b"], "turn": 1}, "in turn 1, there is no call to a or b"),
        ({"each_call": "a", "after": "b"}, "at each call to a, an earlier call was to b"),
        ({"each_call": "*", "path": "said", "empty": True}, "at each call to any tool, the text sent with it is empty"),
        ({"each_call": "a", "path": "result.ok", "is": True}, "at each call to a, ok in its result is true"),
        ({"path": "reply", "lacks": ["x", "y"]}, 'in every turn, the reply does not have "x" or "y"'),
        ({"path": "profile.n", "is_not": None, "turn": "last"}, "in the last turn, n in the profile is not null"),
        ({"path": "reply", "matches": r"\d"}, r"in every turn, the reply matches the pattern /\d/"),
    ],
)
def test_checks_in_plain_words(check, words):
    rule = Rule.model_validate_json(
        json.dumps({"id": "1", "kind": "may", "text": "A.", "when": [check], "checks": [check]})
    )
    assert check_sentences.checks(rule) == [words]
    assert check_sentences.conditions(rule) == [words.replace("every turn", "some turn")]
