"""`reviewer import`"""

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
@click.option("--skip-bad", is_flag=True, help="Import the good rows of a file that also has bad ones.")
@options.data_option
def command(
    suite: Path, files: tuple[Path, ...], rule_id: str | None, agent: str | None, skip_bad: bool, data: Path | None
) -> None:
    """Bring in transcripts or cases from elsewhere.

    A file's content tells its format: chat transcripts in OpenAI's or Anthropic's shape, ShareGPT, Inspect,
    promptfoo, tau-bench, tau2-bench, the jsonl of `reviewer export`, or a CSV or TSV sheet of cases or of messages.

    SUITE is made if it is missing. Importing a file twice adds nothing.
    """
    from reviewer.exchange.importing import import_files

    options.tell("\n".join(import_files(suite, files, rule_id, agent, skip_bad, data)))
