"""`reviewer judge`"""

import sys
from dataclasses import replace
from pathlib import Path

import click

from reviewer.agents.settings import AgentSettings
from reviewer.cli import options
from reviewer.cli.agent_options import model_options
from reviewer.cli.progress import ask_all


@click.command("judge")
@options.suite_argument
@options.rules_option
@options.cases_option
@click.option("--learn", is_flag=True, help="Show the judge a few of people's commented verdicts on the same rule.")
@options.concurrency_option
@options.pin_option
@model_options
@options.data_option
def command(
    suite: Path | None,
    rule_ids: tuple[str, ...],
    addresses: tuple[str, ...],
    learn: bool,
    concurrency: int | None,
    agent: str | None,
    given: AgentSettings,
    data: Path | None,
) -> None:
    """Have a model suggest kept or broken for each run.

    --model names the judge. It is asked once for each distinct output, so the same command goes on where it stopped.
    """
    from reviewer.assist.judging import Judging
    from reviewer.running.endpoints import resolve
    from reviewer.workspace.lookup import find_cases

    workspace = options.open_workspace(suite, data, agent=agent)
    cases = find_cases(workspace, rule_ids, addresses)
    judging = Judging(workspace, resolve(replace(given, concurrency=concurrency)), cases, learn)
    if learn and judging.runs:
        options.tell(judging.learning())
    options.tell(judging.plan())
    ask_all(judging)
    if judging.verdicts:
        options.tell("These are suggestions. `reviewer agree` shows how well they match people's verdicts.")
    if judging.failures:
        options.tell("Nothing is suggested where a call failed. Run the same command again to retry those.")
        sys.exit(options.Exit.RUNS_FAILED)
