"""What `hunt` and `shrink` share."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.agents.settings import AgentSettings
from reviewer.cli.options import Decorator

if TYPE_CHECKING:
    from reviewer.assist.hunting.expedition import Means
    from reviewer.workspace.workspace import Workspace

judge_option: Decorator = click.option(
    "--judge-python", metavar="MODULE:FUNCTION", help="Your own function, to judge beside the checks."
)


def budget_option(default: int) -> Decorator:
    return click.option(
        "--budget",
        type=click.IntRange(min=1),
        default=default,
        show_default=True,
        metavar="CALLS",
        help="The most calls to make, to the agent and the helper together.",
    )


def means_from(
    given: AgentSettings, helper: AgentSettings, judge_python: str | None, budget: int, concurrency: int | None = None
) -> "Means":
    from reviewer.assist.hunting.expedition import Means
    from reviewer.running.endpoints import resolve
    from reviewer.running.helper import resolve_helper

    agent = resolve(replace(given, concurrency=concurrency))
    return Means(agent, budget, resolve_helper(helper, agent), judge_python)


def how_to_decide(workspace: "Workspace", data: Path | None) -> str:
    from reviewer.suites.suite_files import shown

    app = shlex.join(["reviewer", shown(workspace.folder), *(["--data", str(data)] if data else [])])
    return f"A find is a draft case, and no verdict. To accept or reject it, open `{app}` and press D."
