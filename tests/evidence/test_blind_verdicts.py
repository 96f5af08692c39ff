import json

from reviewer.review.marking import Mark, mark
from reviewer.tui.state.cursor import Cursor
from reviewer.workspace.workspace import Workspace
from tests.evidence.verdicts import judged
from tests.support.app import opened
from tests.support.suites import add_run


def in_view(suite):
    return [event.in_view for event in Workspace(suite).events if event.verdict]


def three_runs(workspace):
    return [add_run(workspace, guests=guests) for guests in (1, 2, 3)]


async def test_a_suggestion_counts_as_seen_before_blind_mode_and_after_an_undo(suite, workspace):
    three_runs(workspace)
    async with opened(suite, order="suite") as user:
        await user.press("B", "n", "n", "u", "y", "B", "n")
    assert in_view(suite) == ["suggestion", "no suggestion", "suggestion", "suggestion"]


async def test_a_filter_on_suggestions_gives_away_the_runs_that_it_matches(suite, workspace):
    runs = three_runs(workspace)
    async with opened(suite, order="suite") as user:
        await user.press("/")
        await user.type("suggestion:broken")
        await user.press("enter", "B")
        user.session.go(Cursor.on_run(user.session.workspace.summaries[runs[2].id]))
        await user.press("z", "n")
    assert in_view(suite) == ["suggestion"]


async def test_a_verdict_given_before_any_machine_had_spoken_is_blind(suite, workspace):
    rule = suite / "rules" / "2-complaints.yaml"
    rule.write_text(rule.read_text().replace("    route: person\n", ""))
    add_run(Workspace(suite), "2/angry", route=None)
    async with opened(suite) as user:
        await user.press("y")
    assert in_view(suite) == ["no suggestion"]


def test_agree_scores_blind_verdicts_apart_and_never_an_unknown_one(many, reviewer, suite):
    workspace = many(6)
    runs = [add_run(workspace, address) for address in workspace.cases]
    judged(workspace, [(run, "broken") for run in runs])
    mark(workspace, [Mark(runs[0], "broken"), Mark(runs[1], "broken", in_view="suggestion")])

    def agree():
        found = json.loads(reviewer("agree", suite, "--json").stdout)
        return found["blind"], next(score for score in found["machines"] if score["by"] == "judge")

    blind, judge = agree()
    assert (blind["verdicts"], blind["in_view"], blind["unknown"], judge["blind"]) == (0, 1, 1, None)
    assert "Blind verdicts\n  There are none." in reviewer("agree", suite).stdout

    said = zip(runs[2:], ["broken", "kept", "kept", "kept"], strict=True)
    mark(workspace, [Mark(run, verdict, in_view="no suggestion") for run, verdict in said])
    mark(workspace, [Mark(run, "broken", in_view="suggestion") for run in (runs[2], runs[5])])
    blind, judge = agree()
    assert (blind["verdicts"], blind["in_view"], blind["changed"], blind["unknown"]) == (3, 2, 1, 1)
    assert (judge["runs"], judge["agreement"]) == (6, 0.666667)
    assert (judge["blind"]["runs"], judge["blind"]["agreement"]) == (3, 0.333333)
    assert "Judge, on blind verdicts only\n  Agrees with people on 1 of 3 runs" in reviewer("agree", suite).stdout


async def test_comparing_versions_gives_suggestions_away(suite, workspace):
    add_run(workspace, guests=1)
    add_run(workspace, guests=2, agent="second")
    add_run(workspace, guests=3, agent="second")
    async with opened(suite, order="suite", blind=True) as user:
        await user.press("B", "C", "escape", "B", "n", "n")
    assert in_view(suite) == ["suggestion", "suggestion"]
