import pytest
import yaml

from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.suites import rewrite

CHECKS = {
    "applies_to": "all",
    "when": [{"called": "*"}, {"called": ["refund"], "with": {"order": 8}, "times": {"gte": 1}}],
    "checks": [
        {"called": "find_order", "times": 0},
        {"each_call": "refund", "path": "arguments.amount", "lte": 99.5},
        {"each_call": "refund", "path": "said", "is": None},
        {"each_call": "refund", "path": "human", "has": "yes", "fault": "has no yes"},
        {"not_called": "refund", "with": {"note": None}},
    ],
}


def written(desk, name="careful"):
    return yaml.safe_load(next((desk.folder / "rules").glob(f"{name}*")).read_text())


async def go_to_rule(user, rule_id):
    await user.press("g")
    await user.click(f"∗ {rule_id}")
    assert user.session.rule.id == rule_id


@pytest.mark.parametrize("in_brackets", [True, False])
async def test_the_forms_leave_a_rules_conditions_and_checks_as_they_are(refunds, in_brackets):
    refunds.rule("careful", written_by="model", **CHECKS)
    if not in_brackets:
        (refunds.folder / "rules/careful.yaml").write_text(yaml.dump(written(refunds)))
    async with opened(refunds.folder, size=SMALL) as user:
        await go_to_rule(user, "careful")
        await user.press("e")
        await user.sees("Holds for ◂ Every conversation ▸")
        await user.type("Always: ")
        await user.press("ctrl+s", "a", "enter")
        await user.type("Refund order 8.")
        await user.press("ctrl+s")
        await user.sees("Added case careful/case")
    rule = written(refunds)
    assert {key: rule[key] for key in CHECKS} == CHECKS
    assert (rule["text"], len(rule["cases"])) == ("Always: Keep rule careful.", 1)


async def test_the_form_says_whether_a_rule_holds_for_every_conversation(refunds):
    async with opened(refunds.folder, size=SMALL) as user:
        await user.press("g", "a")
        await user.type("Say goodbye.")
        await user.press("tab", "tab", "tab", "space", "ctrl+s")
        await user.sees("Added rule 1, which holds for every conversation.")
        assert refunds.tally("1") == (4, 4, 0, 0, 4)
        await user.press("e", "tab", "tab", "tab", "space", "ctrl+s")
        await user.sees("Saved.")
    assert written(refunds, "01") == {"id": 1, "kind": "must-do", "text": "Say goodbye."}


async def test_changing_a_rules_checks_leaves_its_verdicts_standing(refunds):
    refunds.mark("large", "broken", "limit")
    refunds.mark("small", "kept", "limit")
    async with opened(refunds.folder) as user:
        await go_to_rule(user, "limit")
        await user.press("E")
        editor = user.app.focused
        editor.text = editor.text.replace("100", "1000")
        await user.press("ctrl+s")
        await user.sees("Saved limit.yaml.")
    assert Workspace(refunds.folder).rules["limit"].checks[0].lte == 1000
    assert refunds.tally("limit") == (4, 3, 1, 1, 1)
    rewrite(refunds.folder / "rules/limit.yaml", '"called": "refund"', '"called": "find_order"')
    assert refunds.tally("limit") == (4, 2, 1, 1, 0)  # a person's word outranks `when`
