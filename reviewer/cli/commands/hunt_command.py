"""`reviewer hunt`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.agents.settings import AgentSettings
from reviewer.assist.hunting.budget import HUNT_CALLS
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.cli import hunt_options, options
from reviewer.cli.agent_options import agent_options
from reviewer.cli.helper_options import helper_options
from reviewer.cli.progress import Progress

if TYPE_CHECKING:
    from reviewer.assist.hunting.finds import Find
    from reviewer.assist.hunting.hunt import Hunt


@click.command("hunt")
@options.suite_argument
@options.rules_option
@hunt_options.budget_option(HUNT_CALLS)
@options.json_option
@hunt_options.judge_option
@options.concurrency_option
@agent_options
@helper_options
@options.data_option
def command(
    suite: Path | None,
    rule_ids: tuple[str, ...],
    budget: int,
    as_json: bool,
    judge_python: str | None,
    concurrency: int | None,
    given: AgentSettings,
    helper: AgentSettings,
    data: Path | None,
) -> None:
    """Look for conversations that break the rules.

    It varies the suite's cases as real people do. Each find is run again, shrunk, and saved as a draft case with its
    runs. Here --seed is the hunt's own: the same one makes the same tries. It is not sent to the agent.
    """
    import asyncio

    from reviewer.assist.hunting.hunt import Hunt
    from reviewer.presentation import hunt_text
    from reviewer.workspace.lookup import find_rules

    parameters = dict(given.parameters)
    seed = parameters.pop("seed", None)
    workspace = options.open_workspace(suite, data)
    rules = find_rules(workspace, rule_ids) or list(workspace.rules.values())
    means = hunt_options.means_from(replace(given, parameters=parameters), helper, judge_python, budget, concurrency)
    hunt = Hunt(workspace, means, rules, seed)
    for line in hunt_text.left_out(hunt):
        options.tell(line)
    if not hunt.rules:
        if as_json:
            options.show_json(_as_json(hunt))
        raise UserError("There is nothing to hunt, so no call was made.")
    progress = Progress(lambda: hunt_text.hunt_progress(hunt))
    progress.tell(
        f"Hunting against {hunt.version.label}, with up to {count(budget, 'call')}. Ctrl+C stops, and keeps the finds."
    )
    try:
        asyncio.run(progress.follow(hunt.run()))
    finally:
        progress.erase()
        if hunt.trials:
            _conclude(hunt, as_json, data)
    if hunt.stopped or (hunt.trials and hunt.trials.failures and not hunt.decided.total()):
        sys.exit(options.Exit.RUNS_FAILED)


def _conclude(hunt: "Hunt", as_json: bool, data: Path | None) -> None:
    from reviewer.presentation import hunt_text

    if as_json:
        options.show_json(_as_json(hunt))
    else:
        for find in hunt.finds:
            options.show("\n".join([*hunt_text.find_lines(find), ""]))
    (options.tell if as_json else options.show)("\n".join(hunt_text.hunt_summary(hunt)))
    if hunt.stopped:
        options.tell(f"Stopped: {hunt.stopped}")
    if hunt.finds:
        options.tell(hunt_options.how_to_decide(hunt.workspace, data))


def _as_json(hunt: "Hunt") -> JsonObject:
    return {
        "calls": hunt.budget.used,
        "found": list(map(_find_as_json, hunt.finds)),
        "seed": hunt.seed,
        "tried": dict(hunt.tried.most_common()),
        "tested": {rule_id: hunt.decided[rule_id] for rule_id in hunt.rules},
        "not_hunted": [*hunt.undecidable, *hunt.without_cases],
        "partly_hunted": hunt.partly_hunted,
        "failed": hunt.trials.failures.total() if hunt.trials else 0,
    }


def _find_as_json(find: "Find") -> JsonObject:
    lengths = {"length": find.length, "first_length": find.first_length}
    return {"rule": find.rule, "case": find.case.id, "turns": find.case.turns, **find.hunted.model_dump(), **lengths}
