"""The still pictures, by name."""

import sys
from pathlib import Path

from reviewer.agents.settings import AgentSettings
from reviewer.presentation.report.reporting import write_report
from reviewer.tui.state.cursor import Cursor
from screenshots.camera import HERE, photograph, shoot
from screenshots.stage import a_break, copy_of, mark_as_checks_suggest, opened, suggestions
from tests.support.app import SMALL, WIDE

MEDIUM = (120, 30)
PATIENCE = 900  # seconds, for a slow model


async def review() -> None:
    async with opened(copy_of("hiring"), WIDE) as user:
        shoot(user, "review")


async def review_small() -> None:
    async with opened(copy_of("hiring"), SMALL) as user:
        shoot(user, "review-80x24")


async def group() -> None:
    workspace = copy_of("hiring")
    groups = [group for address in workspace.cases for group in workspace.groups.of_case(address)]
    richest = max(groups, key=lambda group: (len({run.output for run in group}), len(group)))
    async with opened(workspace, WIDE, Cursor.on_run(richest[0])) as user:
        shoot(user, "group")


async def overview() -> None:
    workspace = copy_of("hiring")
    mark_as_checks_suggest(workspace)
    async with opened(workspace, WIDE, Cursor()) as user:
        shoot(user, "overview")


async def rule_light() -> None:
    workspace = copy_of("hiring")
    mark_as_checks_suggest(workspace)
    async with opened(workspace, WIDE, Cursor(a_break(workspace).rule)) as user:
        await user.press("T")
        shoot(user, "rule-light")


async def labelling() -> None:
    workspace = copy_of("library")
    found = suggestions(workspace)
    if not found:
        print("Left alone: cases/library has no recorded runs.", file=sys.stderr)
        return

    def calls(run) -> int:
        return sum(message["role"] == "tool" for message in workspace.run(run.id).messages)

    run, said = max(found, key=lambda pair: (calls(pair[0]) > 0, pair[1].verdict == "broken", calls(pair[0])))
    async with opened(workspace, MEDIUM, Cursor.on_run(run)) as user:
        await user.press("c")
        await user.type(said.why)
        await user.press("enter")
        shoot(user, "labelling")


async def report() -> None:
    page = Path("report.html").resolve()
    write_report(copy_of("hiring"), page, by="checks")
    photograph(page, HERE / "report.png", 1280, 800)


async def live(model: AgentSettings) -> None:
    async with opened(copy_of("hiring"), WIDE, Cursor("7", "medium"), model) as user:
        await user.press("r")
        await user.until(lambda: any(f"{end}▌" in user.screen for end in ",.!?"), PATIENCE)
        shoot(user, "live")


async def talk(model: AgentSettings) -> None:
    async with opened(copy_of("hiring"), WIDE, Cursor("7", "easy"), model) as user:
        await user.press("t")
        await user.type("It is a data analyst in Porto, with two years of SQL.")
        await user.press("enter")
        await user.until(lambda: user.app.screen._talk.said, PATIENCE)
        await user.pilot.pause(0.5)
        shoot(user, "talk")


RECORDED = {
    "review": review,
    "review-80x24": review_small,
    "group": group,
    "overview": overview,
    "rule-light": rule_light,
    "labelling": labelling,
    "report": report,
}
NEED_A_MODEL = {"live": live, "talk": talk}
