"""The app's screens."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from textual.pilot import Pilot

from reviewer.agents.settings import AgentSettings
from reviewer.review.queue import Queue
from reviewer.tui.app import ReviewerApp
from reviewer.tui.drawing.themes import DARK
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session
from reviewer.workspace.workspace import Workspace
from screenshots.camera import shoot, strips

WIDE, SMALL = (160, 48), (80, 24)


@asynccontextmanager
async def _opened(
    suite: Path, size: tuple[int, int], at: Cursor, given: AgentSettings | None = None
) -> AsyncIterator[Pilot[None]]:
    session = Session(Queue(Workspace(suite)), given or AgentSettings())
    session.go(at)
    app = ReviewerApp(session)
    app.theme = DARK.name
    async with app.run_test(size=size) as pilot:
        yield pilot


async def _shoot(pilot: Pilot[None], name: str, *keys: str) -> None:
    await pilot.press(*keys)
    await pilot.pause(0.3)
    shoot(pilot.app, name)


async def _until(pilot: Pilot[None], condition: Callable[[str], bool]) -> None:
    async with asyncio.timeout(900):
        while not condition("\n".join(strip.text for strip in strips(pilot.app))):
            await asyncio.sleep(0.1)


async def reviewing(suite: Path) -> None:
    async with _opened(suite, WIDE, Cursor("7", "hard")) as pilot:
        await _shoot(pilot, "review")
    async with _opened(suite, SMALL, Cursor("7", "hard")) as pilot:
        await _shoot(pilot, "review-80x24")
    workspace = Workspace(suite)
    groups = [group for address in workspace.cases for group in workspace.groups.of_case(address)]
    richest = max(groups, key=lambda group: (len({run.output for run in group}), len(group)))
    async with _opened(suite, WIDE, Cursor.on_run(richest[0])) as pilot:
        await _shoot(pilot, "group")


async def results(suite: Path) -> None:
    async with _opened(suite, WIDE, Cursor()) as pilot:
        await _shoot(pilot, "overview")
    async with _opened(suite, WIDE, Cursor("7", "easy")) as pilot:
        await _shoot(pilot, "rule-light", "K", "T")


async def live(suite: Path, given: AgentSettings) -> None:
    async with _opened(suite, WIDE, Cursor("7", "medium"), given) as pilot:
        await pilot.press("r")
        await _until(pilot, lambda screen: "Live" in screen and any(f"{end}▌" in screen for end in ",.!?"))
        shoot(pilot.app, "live")
    async with _opened(suite, WIDE, Cursor("7", "easy"), given) as pilot:
        await pilot.press("t", *"It is a data analyst in Porto, with two years of SQL.", "enter")
        await _until(pilot, lambda screen: "after turn 2" in screen)
        await _shoot(pilot, "talk")
