"""`reviewer gate`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.basics.errors import UserError
from reviewer.cli import options

if TYPE_CHECKING:
    from reviewer.model.verdict import Source

_FILE = options.UserPath(dir_okay=False)


@click.command("gate")
@options.suite_argument
@options.rules_option
@click.option("--runs", type=click.IntRange(1, 1000), metavar="N", help="Runs a case needs.  [default: the suite's]")
@click.option(
    "--threshold",
    metavar='"4 of 5"',
    help="The share of a case's runs that must be kept, where the case and its rule set none.  [default: all]",
)
@click.option("--junit", "junit_file", type=_FILE, metavar="FILE", help="Also write JUnit XML.")
@click.option("--markdown", "markdown_file", type=_FILE, metavar="FILE", help="Also write a Markdown summary.")
@options.by_option
@options.pin_option
@options.data_option
def command(
    suite: Path | None,
    rule_ids: tuple[str, ...],
    runs: int | None,
    threshold: str | None,
    junit_file: Path | None,
    markdown_file: Path | None,
    by: "Source",
    agent: str | None,
    data: Path | None,
) -> None:
    """Pass or fail, for CI.

    Exits 1 if a rule is broken, and also if anything that it needs is unrun, failed, stale or undecided.
    """
    from reviewer.analysis.gate import gate
    from reviewer.exchange.output_files import write_to
    from reviewer.presentation import gate_text
    from reviewer.presentation.junit import junit
    from reviewer.presentation.markdown import markdown
    from reviewer.workspace.lookup import find_rules

    if junit_file and markdown_file and junit_file.resolve() == markdown_file.resolve():
        raise UserError("--junit and --markdown name the same file. Give each its own.")
    workspace = options.open_workspace(suite, data, agent=agent)
    result = gate(workspace, by, find_rules(workspace, rule_ids), runs, threshold)
    notes = gate_text.notes(workspace, result)
    reports = {}
    if junit_file:
        reports[options.destination(junit_file)] = [junit(result)]
    if markdown_file:
        reports[options.destination(markdown_file)] = [markdown(result, notes)]
    say = options.tell if options.STANDARD_OUTPUT in (junit_file, markdown_file) else options.show
    try:
        write_to(workspace, reports)
        say(gate_text.as_text(result, notes))
    except BrokenPipeError:
        # Other commands end with 0 when their reader leaves. That must not turn a failed gate into a pass.
        options.drop_output()
    if not result.passed:
        sys.exit(options.Exit.GATE_FAILED)
