"""`reviewer judge`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.cli import options
from reviewer.cli.agent_options import model_options
from reviewer.cli.progress import ask_all
from reviewer.model.share import Share

if TYPE_CHECKING:
    from reviewer.assist.judging import Judging
    from reviewer.assist.python_judging import PythonJudging


@click.command("judge")
@options.suite_argument
@click.option("--rule", "rule_ids", multiple=True, metavar="ID", help="Judge only under this rule. May be repeated.")
@options.cases_option
@click.option("--learn", is_flag=True, help="Show the judge a few of people's commented verdicts on the same rule.")
@click.option(
    "--judge-python", "function", metavar="MODULE:FUNCTION", help="Judge with your own function, not a model."
)
@options.share_options
@options.concurrency_option
@options.pin_option
@model_options
@options.data_option
def command(
    suite: Path | None,
    rule_ids: tuple[str, ...],
    addresses: tuple[str, ...],
    learn: bool,
    function: str | None,
    share: Share | None,
    concurrency: int | None,
    agent: str | None,
    given: AgentSettings,
    data: Path | None,
) -> None:
    """Have a model or a function suggest verdicts.

    Each run is judged under every rule that applies to it. --model names the judge. It is asked once for each distinct
    output, so the same command goes on where it stopped.
    """
    from reviewer.assist.doubtful_na import na_cautions
    from reviewer.assist.judge_plan import in_share, runs_among, subjects
    from reviewer.assist.judging import Judging
    from reviewer.assist.python_judging import PythonJudging
    from reviewer.running.endpoints import resolve

    if function is not None:
        _refuse_model_flags(given, learn)
    workspace = options.open_workspace(suite, data, agent=agent)
    chosen, settings = subjects(workspace, rule_ids, addresses), replace(given, concurrency=concurrency)
    if share and chosen:
        runs, chosen = runs_among(chosen), in_share(workspace, chosen, share)
        options.tell(f"Share {share} has {runs_among(chosen):,} of {count(runs, 'run')}.")
        if not chosen:
            return
    judging: Judging | PythonJudging
    if function is None:
        judging = Judging(workspace, resolve(settings), chosen, learn)
        if learn and chosen:
            options.tell(judging.learning())
    else:
        judging = PythonJudging(workspace, function, settings, chosen)
    options.tell(judging.plan.in_words())
    ask_all(judging)
    for caution in na_cautions(workspace, chosen):
        options.tell(caution)
    _conclude(judging)


def _conclude(judging: "Judging | PythonJudging") -> None:
    if judging.plan.verdicts:
        options.tell("These are suggestions. `reviewer agree` shows how well they match people's verdicts.")
    if judging.failures:
        options.tell("Nothing is suggested where a call failed. Run the same command again to retry those.")
        if left := judging.plan.left_to_others():
            options.tell(f"For {left:,} of them, what an earlier judge suggested is still shown.")
        sys.exit(options.Exit.RUNS_FAILED)


def _refuse_model_flags(given: AgentSettings, learn: bool) -> None:
    if learn:
        raise UserError("--learn is for a model. A function from --judge-python is never shown people's verdicts.")
    if replace(given, timeout=None) != AgentSettings():
        raise UserError("--judge-python calls no model. Leave out --model, --base-url and the other flags for one.")
