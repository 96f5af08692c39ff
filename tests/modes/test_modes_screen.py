"""From notes to a rule in the app."""

import json

import pytest

from reviewer.agents.settings import AgentSettings
from reviewer.assist.proposing_modes import ModeProposing, Proposals
from reviewer.review.marking import Mark, mark
from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.suites import add_run


def ranking(suite):
    return [(mode.name, len(mode.sightings)) for mode in Workspace(suite).failure_modes().ranked]


async def fill(user, key, text, *keys):
    await user.press(key)
    await user.type(text)
    await user.press(*keys)


async def test_notes_on_two_turns_stay_and_a_name_completes(suite, workspace):
    run = add_run(workspace, "1/hard")
    mark(workspace, [Mark(run, None, reviewer="bob", comment="Psst", tags=("made up [/x]",))])
    async with opened(suite, size=SMALL) as user:
        await fill(user, "c", "Curt.", "tab", "tab", "backspace", "enter")
        await fill(user, "c", " Wrong fee.", "tab", "tab", "9", "enter")
        await user.sees("This run has 2 turns.")
        await user.press("backspace", "2", "enter")
        await fill(user, "#", "MADE", "enter")
        await user.press("B", "M")
        assert "Curt." in user.screen and "Psst" not in user.screen
    own = Workspace(suite).notes(run, "tester").notes
    assert [(note.turn, note.text, note.modes) for note in own] == [
        (None, "Curt.", ()),
        (2, "Wrong fee.", ("made up [/x]",)),  # the note just written
    ]


async def test_a_rule_from_a_failure_mode_has_its_makers_verdicts(suite, workspace):
    mine, bobs, clean = (add_run(workspace, "1/hard", reply=reply) for reply in "abc")
    mark(workspace, [Mark(mine, None, comment="Wrong fee.", turn=2)])
    mark(workspace, [Mark(bobs, None, reviewer="bob", comment="No such rule.", turn=1, tags=("lies",))])
    async with opened(suite, size=SMALL) as user:
        await user.press("M", "j", "j")
        await fill(user, "#", "made up", "enter")
        await fill(user, "e", "li", "enter")
        assert ranking(suite) == [("lies", 2)]
        await fill(user, "r", "Never invent a policy.", "ctrl+s")
        await user.sees("You marked 2 runs broken")
        after = Workspace(suite)
        [rule] = after.general_rules
        assert (rule.title, rule.text) == ("lies", "Never invent a policy.")
        said = [e for run in (mine, bobs, clean) for e in after.standing(run, rule.id).opinions.values()]
        assert [(e.reviewer, e.verdict, e.turn, e.comment) for e in said] == [
            ("tester", "broken", 2, "Wrong fee."),
            ("tester", "broken", 1, "bob: No such rule.\n(Tagged by bob.)"),
        ]
        assert len(after.notes(bobs).notes) == 1
        await user.press("u", "escape", "u")
        await user.sees("Undone: renamed made up to lies.")
    assert ranking(suite) == [("lies", 1), ("made up", 1)]
    assert Workspace(suite).standing(mine, rule.id).verdict is None


@pytest.mark.parametrize(
    ("text", "keys", "kind"),
    [
        ("Note the fee.", [], "must-do"),
        ("Don't lie.", [], "must-not"),
        ("Lie", ["tab", "space", "up", "."], "must-not"),
    ],
)
async def test_a_rules_kind_follows_its_words_until_one_is_chosen(suite, workspace, text, keys, kind):
    mark(workspace, [Mark(add_run(workspace), None, tags=("lies",))])
    async with opened(suite, size=SMALL) as user:
        await user.press("M")
        await fill(user, "r", text, *keys, "ctrl+s")
    assert [rule.kind for rule in Workspace(suite).general_rules] == [kind]


async def test_the_first_note_can_be_named_at_once(suite, workspace):
    mark(workspace, [Mark(add_run(workspace), None, comment="Wrong fee.")])
    async with opened(suite, size=SMALL) as user:
        await user.press("M")
        await fill(user, "#", "made up", "enter")
    assert ranking(suite) == [("made up", 1)]


async def test_a_models_groups_count_only_once_accepted(suite, workspace, server):
    runs = [add_run(workspace, reply=reply) for reply in "abc"]
    mark(workspace, [Mark(run, None, reviewer="bob", comment=f"Note {n}") for n, run in enumerate(runs)])
    groups = [{"name": "made up", "notes": [1, 2, 2, 99]}, {"name": "curt", "notes": [1, 3]}]
    server.reply = lambda request: {"groups": groups}
    async with opened(suite, server, SMALL) as user:
        await user.press("M", "d")
        await user.sees("a failure mode for 3 of 3 notes")
        assert ranking(suite) == []
        await user.press("y", "n")
    [mode] = Workspace(suite).failure_modes().ranked
    assert (mode.name, [each.tagged_by for each in mode.sightings]) == ("made up", [["tester"], ["tester"]])


async def test_it_offers_to_ask_again_about_the_notes_that_a_model_passed_over(suite, workspace, server):
    mark(workspace, [Mark(add_run(workspace, reply=reply), None, comment=f"Note {reply}") for reply in "abc"])
    server.reply = lambda request: {"groups": [{"name": "Policy Inaccuracies", "notes": [1]}]}
    async with opened(suite, server, SMALL) as user:
        await user.press("M", "d")
        await user.sees("d asks about the other 2.")
        await user.press("d")
        await user.sees("d asks about the other 1.")


async def test_a_thousand_notes_take_five_calls_and_the_next_time_goes_on(workspace, server):
    run = add_run(workspace)
    mark(workspace, [Mark(run, None, reviewer=f"r{n}", comment=f"{n} " + "long " * 200) for n in range(1000)])
    server.reply = lambda request: {"groups": []}
    proposals = Proposals()
    for _ in range(2):
        proposing = ModeProposing(
            AgentSettings(base_url=server.url, model="fake"), workspace.failure_modes(), proposals
        )
        await proposing.run()
    sent = [note["note"] for request in server.requests for note in json.loads(request.said)["notes"]]
    assert (len(server.requests), len(set(sent)), max(map(len, sent))) == (10, 400, 300)
