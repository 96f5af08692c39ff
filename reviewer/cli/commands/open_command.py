"""`reviewer [SUITE]`"""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.cli import options
from reviewer.cli.agent_options import agent_options
from reviewer.cli.helper_options import helper_options

if TYPE_CHECKING:
    from reviewer.model.share import Share
    from reviewer.review.queue import Order
    from reviewer.storage.index.entries import Entries
    from reviewer.tui.app import ReviewerApp


@click.command("open")
@options.suite_argument
@click.option(
    "--order",
    type=click.Choice(["risk", "random", "suite"], case_sensitive=False),
    default="risk",
    show_default=True,
    help="The order in which runs come up.",
)
@click.option("--blind", is_flag=True, help="Hide suggestions and others' verdicts until you have given yours.")
@options.share_options
@options.reviewer_option
@options.data_option
@agent_options
@helper_options
def command(
    suite: Path | None,
    order: "Order",
    blind: bool,
    share: "Share | None",
    reviewer: str | None,
    data: Path | None,
    given: AgentSettings,
    helper: AgentSettings,
) -> None:
    """Open the app. This is what `reviewer [SUITE]` does.

    If --agent names a version that has runs, those are the runs that are shown.
    """
    from reviewer.basics.garbage_collector import no_collection
    from reviewer.running.helper import resolve_helper

    with no_collection():
        app = _app(options.choose_suite(suite), order, blind, share, reviewer, data, given)
        app.session.helper = resolve_helper(helper, given)
        gc.freeze()  # all this lives until the exit, and a garbage collection that walked it would delay a key press
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("The app needs a terminal. From a script, use status, mark and export: see reviewer --help.")
    app.session.renew_index()
    app.run_in_terminal()
    app.session.renew_index()
    sys.exit(app.return_code)


def _app(
    folder: Path,
    order: "Order",
    blind: bool,
    share: "Share | None",
    reviewer: str | None,
    data: Path | None,
    given: AgentSettings,
) -> "ReviewerApp":
    from reviewer.review.opening_index import OpeningIndex
    from reviewer.review.queue import Queue
    from reviewer.tui.app import ReviewerApp
    from reviewer.tui.state.session import Session
    from reviewer.workspace.share_workspace import ShareWorkspace
    from reviewer.workspace.workspace import Workspace

    def start(index: "Entries | None") -> Session:
        if index is None and sys.stderr.isatty() and opening_index.is_large:
            options.tell("Reading every run and verdict of a large suite…")
        workspace = ShareWorkspace(folder, data, reviewer, share) if share else Workspace(folder, data, reviewer, index)
        workspace.pin(workspace.versions.names.get(given.name or ""))
        return Session(Queue(workspace, order, blind=blind), given)

    opening_index = OpeningIndex(folder, data)
    if share:  # what it withholds changes every total
        return ReviewerApp(start(None))
    session = opening_index.use(start)
    session.opening_index = opening_index
    return ReviewerApp(session)
