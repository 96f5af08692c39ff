"""`reviewer report`"""

from pathlib import Path

import click

from reviewer.basics.text import count
from reviewer.cli import options
from reviewer.model.verdict import Source


@click.command("report")
@options.suite_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=options.UserPath(),
    metavar="FILE.html",
    help="Where to. - is standard output.",
)
@options.rules_option
@options.by_option
@options.pin_option
@options.data_option
def command(
    suite: Path | None, output: Path, rule_ids: tuple[str, ...], by: Source, agent: str | None, data: Path | None
) -> None:
    """Write the rule pages as one HTML file, to share."""
    from reviewer.presentation.report.reporting import write_report

    result = write_report(options.open_workspace(suite, data, agent=agent), options.destination(output), by, rule_ids)
    where = "" if output == options.STANDARD_OUTPUT else f" to {output}"
    options.tell(f"Wrote {count(len(result.rules), 'rule')} and {count(result.runs, 'run')}{where}.")
