"""`reviewer shrink`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.agents.settings import AgentSettings
from reviewer.assist.hunting.budget import SHRINK_CALLS
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.cli import hunt_options, options
from reviewer.cli.agent_options import agent_options
from reviewer.cli.helper_options import helper_options
from reviewer.cli.progress import Progress

if TYPE_CHECKING:
    from reviewer.assist.hunting.run_shrink import RunShrink


@click.command("shrink")
@click.argument("arguments", nargs=-1, metavar="[SUITE] RUN")
@click.option("--rule", "rule_id", metavar="ID", help="The rule that it breaks.  [default: one that it looks to break]")
@hunt_options.budget_option(SHRINK_CALLS)
@click.option("--save", is_flag=True, help="Keep the result as a draft case, with its runs.")
@options.json_option
@hunt_options.judge_option
@agent_options
@helper_options
@options.data_option
def command(
    arguments: tuple[str, ...],
    rule_id: str | None,
    budget: int,
    save: bool,
    as_json: bool,
    judge_python: str | None,
    given: AgentSettings,
    helper: AgentSettings,
    data: Path | None,
) -> None:
    """Find the least that the human must say for a run to break its rule again.

    It drops turns, then sentences, then words. RUN may be an imported conversation.
    """
    import asyncio

    from reviewer.assist.hunting.run_shrink import RunShrink, rule_it_breaks
    from reviewer.presentation import hunt_text
    from reviewer.workspace.lookup import find_rule, find_run

    suite, run_id = options.suite_and_run(arguments)
    workspace = options.open_workspace(suite, data)
    run = find_run(workspace, run_id)
    rule = find_rule(workspace, rule_id or rule_it_breaks(workspace, run))
    shrink = RunShrink(workspace, hunt_options.means_from(given, helper, judge_python, budget), run, rule)
    if not shrink.can_decide:
        raise UserError(hunt_text.cannot_decide(rule.id))
    progress = Progress(lambda: hunt_text.shrink_progress(shrink))
    progress.tell(f"Shrinking under rule {rule.id} against {shrink.version.label}, with up to {count(budget, 'call')}.")
    try:
        asyncio.run(progress.follow(shrink.run()))
    finally:
        progress.erase()
        if shrink.trials:
            _conclude(shrink, as_json, save, data)
    if shrink.stopped:
        options.tell(f"Stopped: {shrink.stopped}")
        sys.exit(options.Exit.RUNS_FAILED)


def _conclude(shrink: "RunShrink", as_json: bool, save: bool, data: Path | None) -> None:
    from reviewer.assist.hunting.script import texts
    from reviewer.presentation import hunt_text

    found = shrink.found
    turns = texts(found.script if found else shrink.seed.script)
    if as_json:
        broke, of = (found.broke, len(found.trials)) if found else (0, shrink.kept_it)
        options.show_json({"calls": shrink.budget.used, "turns": turns, "broke": broke, "of": of})
    elif found:
        options.show("\n".join(f"Human: {text}" for text in turns))
    options.tell("\n".join(hunt_text.shrink_summary(shrink)))
    if found and save:
        find = shrink.save()
        options.tell(f"Saved as {find.rule}/{find.case.id}. {hunt_options.how_to_decide(shrink.workspace, data)}")
    elif found:
        options.tell("Nothing was saved. With --save, it becomes a draft case.")
