"""`draft rules` proposes `applies_to`, `when` and `checks`."""

import json

import pytest

from reviewer.assist import drafts
from reviewer.workspace.workspace import Workspace
from tests.support.app import opened

POLICY = "Never refund more than 100 euros. Never call close_account."
WHEN = {"called": "refund"}
AT_MOST = {"each_call": "refund", "path": "arguments.amount", "lte": 100}
RULE = {"quote": "Never refund more than 100 euros.", "text": "Refund 100 at most.", "kind": "must-not", "title": "Cap"}


@pytest.fixture
def draft(refunds, server, home):
    def invoke(**proposals):
        (home / "policy.md").write_text(POLICY)
        server.reply = lambda request: {"rules": [RULE | proposals]}
        return refunds.reviewer("draft", "rules", refunds.folder, "policy.md", *server.flags)

    return invoke


def drafted(desk):
    (pending,) = drafts.pending_drafts(Workspace(desk.folder))
    return pending


def written(checks):
    return [check.model_dump(by_alias=True, exclude_unset=True) for check in checks]


def test_proposals_are_shown_and_count_once_accepted(refunds, server, draft):
    shown = draft(applies_to="all", when=[WHEN | {"with": None}], checks=[AT_MOST, AT_MOST]).stdout
    assert '{"name": "refund", "arguments": ["order", "amount"]}' in server.requests[0].said
    assert [line.strip() for line in shown.splitlines()[1:]] == [
        "Applies to: every conversation",
        f"Only when: {json.dumps(WHEN)}",
        f"Check: {json.dumps(AT_MOST)}",
    ]
    pending = drafted(refunds)
    drafts.accept(Workspace(refunds.folder), pending)
    assert refunds.tally(pending.rule.id, "--by", "checks") == (4, 3, 2, 1, 0)


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ({"not_called": "give_money"}, 'No tool "give_money"'),
        ({"each_call": "refund", "after": "ask"}, 'No tool "ask"'),
        (AT_MOST | {"path": "arguments.sum"}, "not an argument of refund"),
        ({"each_call": "refund"}, "can never fail"),
        (WHEN, "can never fail"),
        ({"path": "reply", "matches": "("}, ""),
        (AT_MOST | {"lte": "much"}, ""),
        ({"is_polite": True}, "Unknown key"),
        ("The agent is polite.", "not written as a check"),
        (None, "not written as a check"),
        ({}, "tests nothing"),
    ],
)
def test_a_check_that_is_unfit_is_dropped_with_its_reason(refunds, draft, bad, why):
    told = draft(applies_to="all", when=[WHEN], checks=[bad, AT_MOST]).stderr
    assert why in told.partition(f'dropped {json.dumps(bad)} from "checks". ')[2]
    assert f"dropped {json.dumps(bad)}" in told
    assert written(drafted(refunds).rule.checks) == [AT_MOST]
    refunds.says("check")


def test_a_tool_that_only_the_policy_names_will_do_unless_the_suite_declares_its_tools(refunds, server, draft):
    never = {"not_called": "close_account"}
    draft(checks=[never])
    assert written(drafted(refunds).rule.checks) == [never]
    drafts.reject(Workspace(refunds.folder), drafted(refunds))
    with (refunds.folder / "suite.yaml").open("a") as file:
        file.write("tools: [{name: refund, description: Pays money back.}]\n")
    assert 'The suite has no tool "close_account"' in draft(checks=[never]).stderr
    assert "Pays money back." in server.requests[-1].said
    assert drafted(refunds).rule.checks == []


async def test_the_app_shows_the_proposals_before_the_rule_is_accepted(refunds):
    refunds.rule("cap", draft=True, written_by="model", when=[WHEN], checks=[AT_MOST])
    async with opened(refunds.folder) as user:
        await user.press("D")
        for line in ("Applies to: every conversation", 'Only when: {"called": "refund"}', '"lte": 100}'):
            await user.sees(line)
        await user.press("y")
        await user.sees("Accepted cap")
    assert refunds.tally("cap", "--by", "checks") == (4, 3, 2, 1, 0)
