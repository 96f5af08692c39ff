"""`reviewer pin`"""

import sys
from pathlib import Path
from typing import get_args

import click

from reviewer.basics.errors import UserError
from reviewer.cli import options
from reviewer.model.suite import Route

_NOTHING_ASKED = (
    "The case has no check and no expectation, so nothing says what a good answer is. Add `checks` or `expect` to it, "
    "or next time give --check or --expect."
)


@click.command("pin")
@click.argument("arguments", nargs=-1, metavar="[SUITE] RUN")
@click.option("--rule", "rule_id", metavar="ID", help="The rule that it tests.  [default: the rule of the run's case]")
@click.option("--id", "case_id", metavar="CASE", help="The new case's id.  [default: pinned, with a number if need be]")
@click.option(
    "--turn",
    type=click.IntRange(min=1),
    metavar="N",
    help="The turn that the agent is to take again.  [default: the one at fault, else the last]",
)
@click.option("--expect", default="", metavar="TEXT", help="What a good answer looks like.")
@click.option(
    "--check", "checks", multiple=True, metavar="YAML", help="Such as '{not_called: refund}'. May be repeated."
)
@click.option("--route", type=click.Choice(get_args(Route)), help="person: the agent should hand over here.")
@options.reviewer_option
@options.data_option
def command(
    arguments: tuple[str, ...],
    rule_id: str | None,
    case_id: str | None,
    turn: int | None,
    expect: str,
    checks: tuple[str, ...],
    route: Route | None,
    reviewer: str | None,
    data: Path | None,
) -> None:
    """Make a regression case that puts an agent where this run was before a turn.

    It holds the system prompt, the tools, the earlier messages and the tools' recorded results. In a terminal, it
    asks for a check or an expectation if it is given neither.
    """
    from reviewer.presentation.pin_text import pin_cautions, what_it_holds
    from reviewer.review import regression
    from reviewer.running.pinning import pin
    from reviewer.workspace.lookup import find_rule, find_run

    suite, run_id = options.suite_and_run(arguments)
    workspace = options.open_workspace(suite, data, reviewer)
    summary = find_run(workspace, run_id)
    run, rule = workspace.run(summary.id), find_rule(workspace, rule_id or summary.rule)
    regression.require_free(workspace, rule.id, case_id)
    turn = turn or regression.turn_at_fault(workspace, summary, rule.id) or max(run.answers, 1)
    pinned = pin(workspace, run, turn)
    if not any((expect, checks, route)):
        expect, checks = _asked_for(regression.own_correction(workspace, summary, rule.id, turn))
    case = regression.save_pinned(workspace, rule.id, pinned.case, case_id, expect, checks, route)
    options.tell(f"Pinned turn {turn} as {rule.id}/{case.id}, with {what_it_holds(case)}.")
    for caution in pin_cautions(pinned):
        options.tell(caution)
    if not any((case.expect, case.checks, rule.checks, case.route == "person")):
        options.tell(_NOTHING_ASKED)
    options.tell(f"To run it, give `reviewer run` --case {rule.id}/{case.id}")


def _asked_for(suggested: str) -> tuple[str, tuple[str, ...]]:
    """The expectation, and the checks. A script is not asked."""
    from reviewer.suites.parsing.typed_checks import typed_checks

    def checked(text: str) -> str:
        try:
            typed_checks(text)
        except UserError as error:
            raise click.BadParameter(str(error)) from None
        return text

    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return suggested, ()
    expect = click.prompt("What should the agent do here?", suggested, show_default=bool(suggested), err=True)
    question = "A check for that, such as {not_called: refund} (Enter for none)"
    return expect, (click.prompt(question, "", show_default=False, value_proc=checked, err=True),)
