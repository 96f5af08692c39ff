"""Whatever is broken, unchecked or left behind shows in the results."""

import asyncio
import json
import re

import pytest

from tests.support.app import SMALL, opened

FLAKY = """\
import itertools
calls = itertools.count()

def once(messages):
    return "A refund." if next(calls) == 0 else "Sorry."

def rude(messages):
    return "Go away."
"""


def report(shop):
    return re.sub(r"<[^>]+>", "", shop.says("report", "-o", "-").partition("</style>")[2])


def test_words_beside_a_tool_call_are_checked(shop):
    shop.run("promises_beside_a_call")
    assert "broken in 1 of 1 run" in shop.fails()


def test_tool_calls_given_with_a_turn_are_kept(shop):
    shop.edit("suite/rules/1.yaml", "{path: reply, lacks: refund}", "{called: pay_back}")
    shop.run("calls_in_a_turn")
    shop.passes()
    assert shop.lines("1")[0]["messages"][2]["tool_calls"][0]["function"]["name"] == "pay_back"


def test_a_route_that_cannot_be_checked_never_passes(shop):
    shop.run("answer")
    assert "1 run could not be checked" in shop.fails(rule=2)
    assert "The hand-over in 2/lawyer cannot be checked" in shop.says("check")
    assert "No mistakes" not in shop.says("check")


async def test_a_rule_broken_in_another_rules_run_is_broken_in_every_total(shop):
    await asyncio.to_thread(shop.run, "answer")
    asks, lawyer = shop.lines()
    shop.mark(asks, "kept")
    shop.mark(lawyer, "kept")
    shop.mark(asks, "broken", "--rule", 2)
    for by in ("people", "checks"):
        rule = shop.rules("--by", by)["2"]
        assert (rule["outcome"], rule["also_broken"], rule["evidence"]) == ("broken", 1, "lightly tested")
    assert "Broken in another rule's case" in shop.says("status")
    assert "a run keeps the rules 50% of the time" in shop.says("status")
    assert "1 of 2rules broken" in report(shop)
    async with opened(shop.folder / "suite", size=SMALL) as user:
        await user.sees("1 kept ✗ 1 broken", "page")
        await user.press("/")
        await user.type("rule:2 verdict:broken")
        await user.press("enter")
        await user.sees("1 case matches, with 1 run to look at")
        assert user.session.run.id == asks["run"]
        await user.sees("broken under rule 2")


async def test_unreviewed_runs_that_fail_their_checks_show_in_the_report_and_the_overview(shop):
    await asyncio.to_thread(shop.run, "promises")
    assert "2 unreviewed runs fail their checks." in report(shop)
    async with opened(shop.folder / "suite", size=SMALL) as user:
        await user.press("n", "g")
        await user.sees("△ 1 unreviewed run fails its checks.", "page")
        await user.press("tab", "y")
        await user.sees("1 kept ✗ 1 broken", "page")
        assert "△" not in user.screen
    assert "unreviewed" not in report(shop)


def test_compare_shows_a_case_that_breaks_more_often_or_in_another_way(shop):
    def change(old, new):
        (case,) = json.loads(shop.says("compare", old, new, "--by", "checks", "--json"))["cases"]
        return case["change"], case["old"]["broken"], case["new"]["broken"], case["new_ways"]

    shop.write("flaky.py", FLAKY)
    shop.edit("suite/rules/1.yaml", "lacks: refund}", "lacks: refund}, {path: reply, lacks: go away}")
    for agent in ("flaky:once", "bot:promises", "flaky:rude"):
        shop.run(agent, "--rule", 1, "--runs", 5)
    assert change("flaky:once", "bot:promises") == ("got_worse", 1, 5, [])
    assert change("bot:promises", "flaky:once") == ("stayed_broken", 5, 1, [])
    assert change("bot:promises", "flaky:rude") == ("broke_another_way", 5, 5, ["fails check 2 (reply)"])
    text = shop.says("compare", "flaky:once", "bot:promises", "--by", "checks")
    assert "Got worse\n  1/asks: 4 kept, 1 broken → 5 broken" in text


def test_compare_shows_a_run_that_now_breaks_another_rule(shop):
    for agent in ("answer", "calls_in_a_turn"):
        shop.run(agent, "--rule", 1)
        shop.mark(shop.lines("1")[-1], "kept")
    shop.mark(shop.lines("1")[-1], "broken", "--rule", 2)
    for flags in ([], ["--rule", 2]):
        assert "Broke\n  1/asks: 1 kept → 1 kept; new: breaks rule 2" in shop.says(
            "compare", "bot:answer", "bot:calls_in_a_turn", *flags
        )


@pytest.mark.parametrize(("old", "new", "now"), [("id: asks", "id: leak", "1/leak"), ("id: 1", "id: 9", "9/asks")])
def test_a_rename_says_what_it_left_behind_and_cannot_clear_a_break(shop, old, new, now):
    shop.edit("suite/suite.yaml", "replies: text", "system_prompt: none")
    shop.run("answer")
    shop.mark(shop.lines("1")[0], "broken")
    shop.edit("suite/rules/1.yaml", old, new)
    for told in (shop.says("status"), shop.says("check"), report(shop)):
        assert "1 run and 1 verdict of case 1/asks" in told
        assert f"It seems to be {now} now: put the old id back" in told
    shop.run("answer")
    assert "A person found it broken in a run of case 1/asks" in shop.fails(rule=now[0])
    shop.edit("suite/rules/1.yaml", new, old)
    assert shop.rules()["1"]["outcome"] == "broken"


async def test_a_renamed_rule_with_verdicts_on_other_runs_is_named_in_the_app_too(shop):
    await asyncio.to_thread(shop.run, "answer", "--rule", 1)
    shop.mark(shop.lines("1")[0], "broken", "--rule", 2)
    shop.edit("suite/rules/2.yaml", "id: 2", "id: law")
    assert "1 verdict of rule 2, which is no longer in the suite. It seems to be rule law now" in shop.says("check")
    async with opened(shop.folder / "suite") as user:
        await user.sees("Left behind: 1 run and 1 verdict of rule 2")


def test_verdicts_whose_runs_are_missing_are_named(shop):
    shop.run("answer")
    shop.mark(shop.lines("1")[0], "broken")
    for path in shop.folder.glob("suite/review/runs/*"):
        path.unlink()
    assert "1 verdict whose runs are not in the store" in shop.says("status")


def test_an_edit_to_an_imported_case_keeps_its_runs_and_verdicts(shop):
    shop.bring("Refnud me.", "In full.")
    shop.mark(shop.lines("general")[0], "broken")
    (path,) = shop.folder.glob("suite/rules/general*")
    shop.edit(path, "- Refnud me.", "- Refund me.")
    (case,) = shop.rules()["general"]["cases"]
    assert (case["outcome"], case["stale"], shop.lines("general")[0]["verdict"]) == ("broken", 0, "broken")
    shop.edit(path, "says nothing false", "says little")
    assert shop.rules()["general"]["cases"][0]["stale"] == 1


def test_a_name_in_another_letter_case_is_the_same_person(shop):
    shop.run("answer")
    shop.mark(shop.lines("1")[0], "kept", "--reviewer", "Ann")
    shop.mark(shop.lines("1")[0], "broken", "--reviewer", "ann")
    (line,) = shop.lines("1")
    assert (line["verdict"], [said["reviewer"] for said in line["verdicts"]]) == ("broken", ["Ann"])
    shop.write("set.jsonl", json.dumps(line))
    assert "Nothing was added" in shop.reviewer("import", "suite", "set.jsonl").stderr


@pytest.mark.parametrize(
    ("case", "old", "new"), [("2", "refund.", "refund!"), ("1", "    checks", "    expect: No.\n    checks")]
)
def test_a_rewording_does_not_clear_a_break(shop, case, old, new):
    shop.edit("suite/suite.yaml", "replies: text", "system_prompt: none")
    shop.run("answer")
    (line,) = shop.lines(case)
    shop.mark(line, "broken", "--rule", 1)
    shop.edit("suite/rules/1.yaml", old, new)
    for told in (shop.fails(), shop.says("status")):
        assert f"1 run was found broken before a rewording. Give a verdict again: {line['run']}" in told
    shop.mark(line, "kept", "--rule", 1)
    shop.passes()
