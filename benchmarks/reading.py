"""Screens that it takes to read a conversation, against the same with nothing folded."""

import asyncio
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

import click

from benchmarks.support.bench import REVIEWER
from benchmarks.support.figure import HEADER, Figure
from reviewer.agents.settings import AgentSettings
from reviewer.review.queue import Queue
from reviewer.tui.app import ReviewerApp
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session
from reviewer.workspace.workspace import Workspace

MOST_SCREENS = {(80, 24): 6, (160, 48): 2}


async def screens(suite, size, unfolded=False):
    """For each run: the first screen, and one for each page down that the transcript takes to reach its end."""
    session = Session(Queue(Workspace(suite)), AgentSettings())
    session.unfolded = unfolded
    app, counts = ReviewerApp(session), []
    async with app.run_test(size=size) as pilot:
        transcript = app.screen.conversation.transcript
        for run in list(session.workspace.summaries.values()):
            session.go(Cursor.on_run(run))
            session.browsing = False  # as when the queue brings it up
            app.screen.repaint()
            await pilot.pause()
            transcript.go_to(0)
            counts.append(1)
            while transcript.turn_page(1):
                counts[-1] += 1
    return counts


def figures(suite):
    for size, most in MOST_SCREENS.items():
        folded, unfolded = (statistics.median(asyncio.run(screens(suite, size, each))) for each in (False, True))
        yield Figure(f"median conversation at {size[0]}x{size[1]}", folded, unfolded, "screens", under=most)


def imported(log, folder):
    subprocess.run([REVIEWER, "import", folder / "suite", log], check=True, capture_output=True)
    return folder / "suite"


def made_up_log(folder, turns):
    found = json.dumps([{"id": number, "status": "free", "price": 100 + number} for number in range(20)])
    messages = [{"role": "system", "content": "Help with bookings. " * 300}]
    for number in range(turns):
        call = {
            "id": f"c{number}",
            "type": "function",
            "function": {"name": "search", "arguments": '{"day": "Friday"}'},
        }
        messages += [
            {"role": "user", "content": "Is there a table on Friday? " * 3},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": found},
            {"role": "assistant", "content": "There are twenty to choose from. " * 8},
        ]
    (folder / "log.json").write_text(json.dumps({"messages": messages}))
    return folder / "log.json"


def measure(bench):
    folder = bench.folder()
    yield from figures(imported(made_up_log(folder, bench.size(7, 1)), folder))


@click.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path))
def main(source):
    """Counts the screens for SOURCE: a suite's folder, or a log that `reviewer import` reads."""
    with tempfile.TemporaryDirectory() as scratch:
        click.echo(HEADER)
        for figure in figures(source if source.is_dir() else imported(source, Path(scratch))):
            click.echo(figure.row())


if __name__ == "__main__":
    main()
