"""Two agent versions under rules that apply to every run."""

import json

import pytest

from tests.general_rules.conftest import call, turn
from tests.support.app import SMALL, WIDE, opened


def bring(desk, agent, **amounts):
    """A conversation for each case, which refunds that amount, or with None nothing."""
    rows = []
    for case, amount in amounts.items():
        calls = [] if amount is None else [call("refund", amount=amount)]
        rows.append({"id": f"{agent}-{case}", "case": case, "messages": turn(case, f"Done, says {agent}.", *calls)})
    (desk.folder.parent / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    desk.reviewer("import", desk.folder, "log.jsonl", "--agent", agent)
    limit = {"each_call": "refund", "path": "arguments.amount", "lte": 100}
    desk.rule("limit", when=[{"called": "refund"}], checks=[limit])


def compared(desk, *flags):
    return json.loads(desk.says("compare", "old", "new", "--json", *flags))


def changes(result):
    return {case["case"].split("/")[1][0]: case["change"] for case in result["cases"]}


@pytest.fixture
def versions(desk):
    bring(desk, "old", a=5, b=500, c=None, d=500, e=5, f=None, g=5)
    bring(desk, "new", a=500, b=5, c=500, d=None, e=5, f=None, g=500)
    return desk


def test_each_case_is_sorted_by_the_general_rule(versions):
    assert changes(compared(versions, "--by", "checks", "--rule", "limit")) == {
        **dict.fromkeys("acg", "broke"),
        "b": "fixed",
        **dict.fromkeys("df", "does_not_apply"),
        "e": "stayed_kept",
    }


def test_an_undecided_rule_hides_no_change_and_is_never_called_kept(versions):
    found = changes(compared(versions, "--by", "checks"))
    assert (found["a"], found["b"], found["e"]) == ("broke", "fixed", "undecided")


def test_the_rule_as_a_whole(versions):
    (rule,) = compared(versions, "--by", "checks")["rules"]
    assert [rule[key] for key in ("change", "broke", "fixed", "no_longer_applies")] == ["worse", 3, 1, 1]
    assert [rule[side][key] for side in ("old", "new") for key in ("broken", "applies")] == [2, 5, 3, 5]
    said = versions.says("compare", "old", "new", "--by", "checks")
    assert (
        "  Rule limit got worse: broken in 2 of 5 runs → broken in 3 of 5 runs. "
        "3 cases broke, 1 case fixed, 1 case where it no longer applies. "
        "That could be chance: luck alone nearly always gives a change this large.\n"
    ) in said
    assert ": rule limit: 1 kept → 1 broken; new: breaks rule limit\n" in said


def test_a_break_is_not_fixed_until_someone_has_looked_under_that_rule(versions):
    versions.mark("old-b", "broken", "limit")
    versions.mark("new-b", "kept", "general")
    result = compared(versions)
    assert (changes(result)["b"], result["rules"][0]["change"]) == ("undecided", "undecided")
    versions.mark("new-b", "kept", "limit")
    assert changes(compared(versions))["b"] == "fixed"


@pytest.mark.parametrize(
    ("old", "new", "change", "beyond_noise"),
    [(5, 500, "worse", True), (500, 5, "better", True), (5, 5, "same", False), (500, None, "undecided", False)],
)
def test_whether_a_change_is_more_than_noise(desk, old, new, change, beyond_noise):
    bring(desk, "old", z=5, **dict.fromkeys("abcdef", old))
    bring(desk, "new", z=5, **dict.fromkeys("abcdef", new))
    result = compared(desk, "--by", "checks")
    assert (result["rules"][0]["change"], result["rules"][0]["beyond_noise"]) == (change, beyond_noise)
    assert (result["p_value"] is not None and result["p_value"] < 0.05) == beyond_noise


def test_leaving_out_the_broken_cases_is_no_improvement(desk):
    bring(desk, "old", a=5, b=500)
    bring(desk, "new", a=5)
    assert compared(desk, "--by", "checks")["rules"][0]["change"] == "undecided"


def test_logs_of_different_conversations_are_compared_by_their_intervals(desk):
    bring(desk, "old", **dict.fromkeys("abcdef", 5))
    bring(desk, "new", **dict.fromkeys("uvwxyz", 500))
    said = desk.says("compare", "old", "new", "--by", "checks")
    assert "broken in 6 of 6 runs. That is unlikely to be chance: the likely ranges" in said


def test_a_small_difference_between_such_logs_is_only_a_hint(desk):
    bring(desk, "old", a=5, b=5, c=500)
    bring(desk, "new", x=5, y=500)
    assert "Rule limit may be worse: " in desk.says("compare", "old", "new", "--by", "checks")


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_the_app_shows_the_rule_and_the_verdicts_under_it(versions, size):
    versions.mark("old-a", "kept", "limit")
    versions.mark("new-a", "broken", "limit")
    async with opened(versions.folder, size=size) as user:
        await user.press("C")
        await user.sees("Rule limit got worse: broken in 0 of 5 runs (4 undecided)")
        await user.sees("rule limit: 1 kept → 1 broken", "changes")
        await user.press("b")
        await user.sees("Rule limit got worse: broken in 2 of 5 runs → broken in 3 of 5 runs.")
