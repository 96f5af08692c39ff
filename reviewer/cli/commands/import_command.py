"""`reviewer import`"""

from collections.abc import Sequence
from pathlib import Path

import click

from reviewer.cli import options


@click.command("import")
@click.argument("suite", type=options.UserPath())
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.UserPath(readable=False))
@click.option(
    "--rule",
    "rule_id",
    metavar="ID",
    help="The rule that they go under. Rules with `applies_to: all` hold for them too.  [default: general]",
)
@click.option("--agent", metavar="NAME", help="A name for the agent that made the runs.  [default: its model]")
@click.option("--dry-run", is_flag=True, help="Show the format, the counts and the first conversation. Write nothing.")
@click.option("--skip-bad", is_flag=True, help="Leave out bad rows, and a folder's files that are not understood.")
@click.option(
    "--input-column", metavar="NAME", multiple=True, help="The column with what the human said. Repeat to join several."
)
@click.option("--output-column", metavar="NAME", help="The column with the agent's answer.")
@click.option("--role-column", metavar="NAME", help="With a message a row: the column that says who speaks.")
@click.option("--text-column", metavar="NAME", help="With a message a row: the column with the words.")
@click.option("--conversation-column", metavar="NAME", help="The column that the rows of one conversation share.")
@options.data_option
def command(
    suite: Path,
    files: tuple[Path, ...],
    rule_id: str | None,
    agent: str | None,
    dry_run: bool,
    skip_bad: bool,
    data: Path | None,
    input_column: tuple[str, ...],
    **other_columns: str | None,
) -> None:
    """Bring in logs, transcripts or cases from elsewhere.

    FILE may also be a folder, a pattern such as 'logs/**/*.json', or - for standard input. It may be JSON, JSON Lines,
    CSV, TSV, .xlsx or Parquet, and gzipped.

    Its content tells its format: the messages of a model's API or an agent framework, a tracing tool's traces, an
    evaluation's log, the jsonl of `reviewer export`, or a sheet of inputs and outputs, of messages or of cases.

    SUITE is made if it is missing. Importing a file twice adds nothing.
    """
    from reviewer.exchange.importing import import_files

    columns: dict[str, Sequence[str]] = {"input": input_column}
    columns |= {flag.removesuffix("_column"): [name] for flag, name in other_columns.items() if name is not None}
    said = "\n".join(import_files(suite, files, rule_id, agent, skip_bad, data, columns, dry_run))
    if dry_run:
        options.show(said)
    else:
        options.tell(said)
