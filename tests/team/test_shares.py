import json
import shutil
from collections import Counter
from contextlib import asynccontextmanager

import pytest
from openpyxl import load_workbook

from reviewer.agents.settings import AgentSettings
from reviewer.model.share import Share, lot_of_case
from reviewer.review.marking import Mark, mark
from reviewer.review.queue import Queue
from reviewer.tui.app import ReviewerApp
from reviewer.tui.state.session import Session
from reviewer.workspace.share_workspace import ShareWorkspace
from reviewer.workspace.workspace import Workspace
from tests.support.app import User
from tests.support.suites import add_run


def exported(reviewer, folder, *flags):
    return [json.loads(line)["run"] for line in reviewer("export", folder, "--all", *flags).stdout.splitlines()]


def held(share, runs):
    return [run for run in runs if share.holds(lot_of_case(run.address))]


@asynccontextmanager
async def opened(folder, share, server=None):
    settings = AgentSettings(base_url=server.url, model="fake") if server else AgentSettings()
    app = ReviewerApp(Session(Queue(ShareWorkspace(folder, None, "me", share)), settings))
    async with app.run_test(size=(80, 24)) as pilot:
        user = User(pilot)
        await user.settle()
        yield user


def test_the_recipe_stays_as_teams_know_it():
    assert "".join(str(Share(1, 3).part_of(lot_of_case(f"3/c{n}"))) for n in range(12)) == "233213223112"


def test_shares_are_even_and_the_overlap_is_as_large_as_asked():
    share, lots = Share(1, 3, 0.1), [lot_of_case(f"1/{n}") for n in range(3000)]
    assert all(900 < size < 1100 for size in Counter(map(share.part_of, lots)).values())
    assert 250 < sum(map(share.overlaps, lots)) < 350


def test_exports_add_up_and_stay_put_as_runs_are_added(many, runs, reviewer):
    parts = [set(exported(reviewer, many.folder, "--share", f"{k}/3")) for k in (1, 2, 3)]
    assert sorted(run for part in parts for run in part) == sorted(run.id for run in runs)
    repeats = {run.id: add_run(many, run.address).id for run in runs}
    assert set(exported(reviewer, many.folder, "--share", "2/3")) == parts[1] | {repeats[run] for run in parts[1]}
    wider = [set(exported(reviewer, many.folder, "--share", f"{k}/3", "--overlap", "20%")) for k in (1, 2, 3)]
    common = set.intersection(*wider)
    assert common and common == wider[0] & wider[1] and parts[0] < wider[0]


def test_imported_conversations_with_one_opening_are_spread(suite, home, reviewer):
    def chat(n):
        said = ["Hi", "Hello.", f"Order {n}", "Done."]
        return {"messages": [{"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(said)]}

    (home / "log.jsonl").write_text("\n".join(json.dumps(chat(n)) for n in range(40)))
    reviewer("import", suite, home / "log.jsonl")
    sizes = [len(exported(reviewer, suite, "--share", f"{k}/2")) for k in (1, 2)]
    assert sum(sizes) == 40 and min(sizes) > 10


def test_jobs_merge_into_one_whole_batch_and_each_judges_what_it_ran(many, server, home, reviewer):
    (home / "team_judge.py").write_text("def judge(line):\n    return True\n")
    for k in (1, 2):
        job = shutil.copytree(many.folder, home / f"job{k}")
        reviewer("run", job, "--share", f"{k}/2", "--runs", "1", *server.flags)
        ran = len(Workspace(job).summaries)
        said = reviewer("judge", job, "--share", f"{k}/2", "--judge-python", "team_judge:judge").stderr
        assert f"Share {k}/2 has {ran} of {ran} runs" in said
    for k in (1, 2):
        shutil.copytree(home / f"job{k}/review", many.folder / "review", dirs_exist_ok=True)
    merged = Workspace(many.folder)
    assert [len(merged.totals.of_case(address).runs) for address in merged.cases] == [1] * 33
    assert "Nothing to run" in reviewer("run", many.folder, "--runs", "1", *server.flags).stderr
    said = reviewer("judge", many.folder, "--share", "2/2", "--judge-python", "team_judge:judge").stderr
    assert f"has {ran} of 33 runs" in said and f"already answered for {ran} runs" in said


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("export --share 0/3", "They count from 1"),
        ("judge --share 4/3", "is not a share"),
        ("open --share half", "is not a share"),
        ("export --share 1/3 --overlap 10", "such as 10%"),
        ("export --share 1/3 --overlap 101%", "from 0% to 100%"),
        ("run --overlap 10%", "goes with --share"),
        ("run --share 1/2 --fresh", "would not add up to one batch"),
        ("export --blind", "Only a workbook can be blind"),
    ],
)
def test_bad_flags(suite, reviewer, flags, message):
    assert message in reviewer(*flags.split(), suite, code=2).stderr


async def test_a_share_outlasts_filter_order_and_blind_mode(many, runs):
    own = held(Share(2, 3), runs)
    mark(many, [Mark(run, "kept", reviewer="me") for run in own[2:]])
    async with opened(many.folder, Share(2, 3)) as user:
        for keys in (["o"], ["B"], ["B"], ["slash", *"day", "enter"], ["escape"]):
            await user.press(*keys)
            assert f"share 2/3{', filtered' if 'slash' in keys else ''}: 2 left" in user.lines[0]
        await user.press("y", "y")
        assert f"share 2/3: 0 left · all shares: {len(own)} of 30 runs reviewed" in user.lines[0]
    many.refresh()
    assert [run for run in runs if many.standing(run).verdict] == own


async def test_run_everything_runs_the_share(many, server):
    share = Share(1, 6)
    async with opened(many.folder, share, server) as user:
        await user.press("R")
        await user.sees_batch_end("runs done")
    own = {address for address in many.cases if share.holds(lot_of_case(address))}
    assert {run.address for run in Workspace(many.folder).summaries.values()} == own != set()


async def test_in_the_overlap_a_colleagues_word_waits_for_mine(many, home, reviewer):
    run = add_run(many, "3/c0")
    mark(many, [Mark(run, "broken", comment="Too curt.", reviewer="ann", tags=("rude",))])
    async with opened(many.folder, Share(1, 2, 1.0)) as user:
        session = user.app.session
        assert "overlap · share 1/2: 1 left" in user.lines[0]
        assert not session.workspace.notes(session.run).modes
        for keys in ([], ["H"], ["escape", "g"]):
            await user.press(*keys)
            assert not any(word in user.screen for word in ("ann:", "curt", "rude", "1 broken", "Broken"))
        await user.press("W")
        await user.sees("ann 1 verdict on 1 run")
        await user.press("escape", "x", "enter")
        await user.sees("Wrote 1 row")
        assert "Too curt." in (home / "many-labelled.jsonl").read_text()
        await user.press("tab", "y", "W")
        await user.sees("ann: broken “Too curt.”")
        assert session.workspace.notes(run).modes
    reviewer("export", many.folder, "-o", "o.xlsx", "--share", "2/2", "--overlap", "100%")
    assert run.id in [cell.value for row in load_workbook(home / "o.xlsx").active for cell in row]


async def test_the_team_page_leads_to_a_dispute_in_any_share(many, runs):
    first, second = held(Share(1, 3), runs)[:2]
    said = {"ann": "kept", "bo": "broken"}
    mark(many, [Mark(run, verdict, reviewer=who) for run in (first, second) for who, verdict in said.items()])
    async with opened(many.folder, Share(2, 3)) as user:
        await user.press("W")
        await user.sees("bo 2 verdicts on 2 runs")
        await user.sees(f"1/3 2 of {len(held(Share(1, 3), runs))} runs reviewed")
        await user.press("2")
        assert user.app.session.run.id == second.id and "not your run" in user.lines[0]
        await user.press("S", "enter")
        assert user.app.session.run.id == first.id
        await user.press("B", "W")
        await user.sees("Hidden in blind mode")


async def test_the_app_writes_a_blind_workbook_of_a_share(many, runs, home):
    async with opened(many.folder, Share(1, 3)) as user:
        await user.press("x", "space", "space", "space", "shift+tab")
        await user.sees("xlsx, blind")
        await user.type("3/3")
        await user.press("enter")
        await user.sees("Wrote")
    cells = {cell.value for row in load_workbook(home / "many-to-review.xlsx").active for cell in row}
    assert [run for run in runs if run.id in cells] == held(Share(3, 3), runs)
