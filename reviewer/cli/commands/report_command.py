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
@click.option(
    "--max-runs",
    type=click.IntRange(min=0),
    default=1000,
    show_default=True,
    metavar="N",
    help="The most conversations to put in the page. Its numbers are of all runs.",
)
@options.rules_option
@options.by_option
@options.pin_option
@options.data_option
def command(
    suite: Path | None,
    output: Path,
    max_runs: int,
    rule_ids: tuple[str, ...],
    by: Source,
    agent: str | None,
    data: Path | None,
) -> None:
    """Write one HTML file that answers "can we ship?"."""
    from reviewer.presentation.report.reporting import write_report

    workspace = options.open_workspace(suite, data, agent=agent)
    page = write_report(workspace, options.destination(output), by, rule_ids, max_runs)
    where = "" if output == options.STANDARD_OUTPUT else f" to {output}"
    options.tell(f"Wrote {count(len(page.rules), 'rule')} and {count(page.all_runs, 'run')}{where}.")
    if len(page.runs) < page.all_runs:
        options.tell(f"The page counts them all, and holds the text of {len(page.runs):,}. --max-runs N changes that.")
