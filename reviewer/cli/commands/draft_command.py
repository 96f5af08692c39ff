"""`reviewer draft rules` and `reviewer draft cases`"""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed, one_line
from reviewer.cli import options
from reviewer.cli.agent_options import model_options
from reviewer.cli.helper_options import helper_options
from reviewer.cli.progress import ask_all
from reviewer.model.address import CaseAddress
from reviewer.presentation import phrases

if TYPE_CHECKING:
    from reviewer.assist.asking import Calls
    from reviewer.workspace.workspace import Workspace

_drafter_option = click.option("--agent", "drafter", metavar="NAME", help="Draft with this agent from your config.")


@click.group("draft")
def command() -> None:
    """Have a model draft rules or cases, for a person to accept."""


@command.command("rules")
@click.argument("suite", type=options.UserPath())
@click.argument("file", type=options.UserPath(exists=True, dir_okay=False))
@_drafter_option
@model_options
@helper_options
@options.data_option
def rules(
    suite: Path, file: Path, drafter: str | None, given: AgentSettings, helper: AgentSettings, data: Path | None
) -> None:
    """Draft rules from a prompt or a policy.

    Each rule quotes the passage that it came from, and may come with checks. If SUITE is missing, it is made with FILE
    as the agent's prompt.
    """
    from reviewer.assist.drafting_rules import RuleDrafting, ensure_suite, read_policy
    from reviewer.assist.drafts import proposal_lines

    text, settings = read_policy(file), _settings(drafter, given, helper)
    if ensure_suite(suite, file, text):
        options.tell(f"Made the suite {suite}, with the text of {file.name} as the agent's prompt.")
    workspace = options.open_workspace(suite, data)
    drafting = RuleDrafting(workspace, settings, text)
    options.tell(f"{count(drafting.total, 'call')} to {settings.model}, one for each part of {file.name}.")
    ask_all(drafting)
    for rule in drafting.saved:
        options.show(f"{rule.id}  {phrases.KINDS[rule.kind]}: {one_line(rule.text, 200)}")
        for label, words in proposal_lines(rule):
            options.show(f"     {label}: {words}")
    for dropped in drafting.dropped_checks:
        options.tell(dropped)
    _conclude(workspace, drafting)


@command.command("cases")
@options.suite_argument
@options.rules_option
@click.option(
    "--count", "number", type=click.IntRange(1, 100), default=3, show_default=True, metavar="N", help="Cases a rule."
)
@_drafter_option
@model_options
@helper_options
@options.data_option
def cases(
    suite: Path | None,
    rule_ids: tuple[str, ...],
    number: int,
    drafter: str | None,
    given: AgentSettings,
    helper: AgentSettings,
    data: Path | None,
) -> None:
    """Draft easy, medium and hard cases for each rule."""
    from reviewer.assist.drafting_cases import CaseDrafting, still_wanted
    from reviewer.workspace.lookup import find_rule

    workspace = options.open_workspace(suite, data)
    known = [rule.id for rule in workspace.suite.rules]
    if not known:
        raise UserError("The suite has no rules yet. Write one, or start with `reviewer draft rules SUITE FILE`.")
    # A drafted rule may be named too, though `find_rule` knows only accepted ones.
    chosen = [each if each in known else find_rule(workspace, each).id for each in dict.fromkeys(rule_ids)] or known
    settings = _settings(drafter, given, helper)
    drafting = CaseDrafting(workspace, settings, chosen, number)
    options.tell(f"At least {count(drafting.total, 'call')} to {settings.model}, for {count(len(chosen), 'rule')}.")
    ask_all(drafting)
    for rule_id, case in drafting.saved:
        options.show(f"{CaseAddress.of(rule_id, case.id)}  {one_line(' / '.join(case.turns), 200)}")
    for line in still_wanted(workspace, chosen):
        options.tell(line)
    _conclude(workspace, drafting)


def _settings(drafter: str | None, given: AgentSettings, helper: AgentSettings) -> AgentSettings:
    from reviewer.agents.user_config import named_agents
    from reviewer.running.endpoints import resolve
    from reviewer.running.helper import resolve_helper

    if named_helper := resolve_helper(helper, given):
        return replace(named_helper, parameters=named_helper.parameters | given.parameters)
    if drafter and drafter not in (known := named_agents()):
        fix = f"There are: {listed(known, 10)}." if known else "Give --base-url and --model."
        raise UserError(f"Your config has no agent named {drafter!r}. {fix}")
    return resolve(replace(given, name=drafter))


def _conclude(workspace: "Workspace", drafting: "Calls") -> None:
    from reviewer.suites.suite_files import shown

    if waiting := workspace.suite.drafts:
        app = f"reviewer {shlex.quote(shown(workspace.folder))}"
        options.tell(f"{count(waiting, 'draft')} to accept, edit or reject in the app: {app}")
    if drafting.failures:
        sys.exit(options.Exit.RUNS_FAILED)
