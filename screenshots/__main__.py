"""Remakes the pictures from the real app, on a scratch copy of the hiring example.

The verdicts in them are no person's: this script copies what the checks suggest, as "demo script".
"""

import argparse
import asyncio
import os
import tempfile
from pathlib import Path

from reviewer.agents.settings import AgentSettings
from reviewer.review.marking import Mark, mark
from reviewer.suites.create import copy_example
from reviewer.workspace.workspace import Workspace
from screenshots import app, report


def mark_as_checks_suggest(suite: Path) -> None:
    workspace = Workspace(suite)
    found = [(run, workspace.suggestions.by("checks", run)) for run in workspace.summaries.values()]
    mark(workspace, [Mark(run, said.verdict, "command") for run, said in found if said])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--base-url", help="a real model's server; without one, the live and talk pictures are left alone")
parser.add_argument("--model")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(REVIEWER_NAME="demo script", XDG_STATE_HOME=scratch, XDG_CACHE_HOME=scratch)
    suite = Path(scratch, "hiring")
    copy_example(suite)
    asyncio.run(app.reviewing(suite))
    report.take(suite)
    mark_as_checks_suggest(suite)
    asyncio.run(app.results(suite))
    if arguments.base_url:
        asyncio.run(app.live(suite, AgentSettings(base_url=arguments.base_url, model=arguments.model)))
