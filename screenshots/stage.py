"""Sets the app up for a picture. Runs are chosen by what they hold, so that new recordings need no change here."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from reviewer.agents.settings import AgentSettings
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Suggestion
from reviewer.review.marking import Mark, mark
from reviewer.review.queue import Queue
from reviewer.tui.app import ReviewerApp
from reviewer.tui.drawing.themes import DARK
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session
from reviewer.workspace.workspace import Workspace
from tests.support.app import User

CASES = Path(__file__).resolve().parents[1] / "cases"


def copy_of(example: str) -> Workspace:
    """In the current folder, and without the verdicts of whoever tried it."""
    return Workspace(shutil.copytree(CASES / example, Path(example).resolve(), ignore=shutil.ignore_patterns("review")))


@asynccontextmanager
async def opened(
    workspace: Workspace, size: tuple[int, int], at: Cursor | None = None, model: AgentSettings | None = None
) -> AsyncIterator[User]:
    """Without `at`, where the app itself opens."""
    session = Session(Queue(workspace), model or AgentSettings())
    if at is not None:
        session.go(at)
    app = ReviewerApp(session)
    app.theme = DARK.name
    async with app.run_test(size=size) as pilot:
        await pilot.pause(0.3)
        yield User(pilot)


def suggestions(workspace: Workspace) -> list[tuple[RunSummary, Suggestion]]:
    """What the checks say of each run that counts."""
    runs = [run for address in workspace.cases for run in workspace.totals.of_case(address).runs]
    return [(run, said) for run in runs if (said := workspace.suggestions.by("checks", run))]


def mark_as_checks_suggest(workspace: Workspace) -> None:
    waiting = [(run, said) for run, said in suggestions(workspace) if not workspace.standing(run).verdict]
    mark(workspace, [Mark(run, said.verdict, "command") for run, said in waiting])


def a_break(workspace: Workspace) -> RunSummary:
    """A run that the checks find broken: if possible in its profile, and in a case that has kept runs too."""
    found = suggestions(workspace)
    partly_kept = {run.address for run, said in found if said.verdict == "kept"}

    def merit(run: RunSummary, said: Suggestion) -> tuple[bool, ...]:
        return said.verdict == "broken", run.status == "complete", run.address in partly_kept, "profile" in said.why

    return max(found, key=lambda pair: merit(*pair))[0]
