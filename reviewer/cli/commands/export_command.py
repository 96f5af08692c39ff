"""`reviewer export`"""

import sys
from pathlib import Path
from typing import get_args

import click

from reviewer.cli import options
from reviewer.exchange.exporting import FORMATS, Export, ExportOptions
from reviewer.model.labelled import ONLY_NOTED
from reviewer.model.share import Share
from reviewer.model.verdict import RunVerdict
from reviewer.storage.index.entries import Entries

_DATA_FILE_ENDINGS = {".csv", ".json", ".jsonl", ".parquet", ".tsv", ".xlsx", ".yaml", ".yml"}
_FORMAT_BY_ENDING = {".csv": "csv", ".xlsx": "xlsx"}
_FORMATS_HELP = "\b\nFormats:\n" + "\n".join(f"  {name:<11} {known.description}" for name, known in FORMATS.items())


@click.command("export", epilog=_FORMATS_HELP)
@options.suite_argument
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    metavar="NAME",
    help="One of the formats below.  [default: csv or xlsx if FILE ends so, else jsonl]",
)
@click.option(
    "--all", "everything", is_flag=True, help="Every run under each rule that applies, with a verdict or not."
)
@click.option("--rule", "rule_ids", multiple=True, metavar="ID", help="Only runs under this rule. May be repeated.")
@click.option(
    "--verdict",
    "verdicts",
    multiple=True,
    type=click.Choice(get_args(RunVerdict), case_sensitive=False),
    help="Only runs with this verdict. May be repeated.",
)
@click.option("-o", "--output", type=options.UserPath(), metavar="FILE", help="Where to.  [default: standard output]")
@click.option(
    "--split", type=float, metavar="SHARE", help="Write a train and a test file, with this share of cases in the test."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the cases of the split.")
@click.option("--blind", is_flag=True, help="Leave every suggestion and verdict out of a workbook.")
@options.share_options
@options.pin_option
@options.data_option
def command(
    suite: Path | None,
    format_name: str | None,
    everything: bool,
    rule_ids: tuple[str, ...],
    verdicts: tuple[str, ...],
    output: Path | None,
    split: float | None,
    seed: int,
    blind: bool,
    share: Share | None,
    agent: str | None,
    data: Path | None,
) -> None:
    """Write each run under each rule that has a verdict on it, for other tools.

    A workbook (xlsx) holds the runs that wait for a verdict instead. `mark --from` reads it back.
    """
    format_name = format_name or _FORMAT_BY_ENDING.get(output.suffix.lower() if output else "", "jsonl")
    place = options.destination(output or options.STANDARD_OUTPUT)
    _check_workbook_flags(format_name == "xlsx", blind, to_terminal=not isinstance(place, Path) and sys.stdout.isatty())
    # A temporary index, so that memory does not grow with the store, and the export is of the files themselves.
    workspace = options.open_workspace(suite, data, agent=agent, index=Entries.new())
    export = Export(workspace, ExportOptions(format_name, everything, rule_ids, verdicts, split, seed, share, blind))
    report = export.to_file(place) if isinstance(place, Path) else export.to_stream(place)
    options.tell("\n".join(report.lines()))
    if report.left_out[ONLY_NOTED] and format_name in ("jsonl", "csv"):
        options.tell("To have every note and failure mode in the file, give --all.")
    ending = FORMATS[format_name].ending
    if output and output.suffix.lower() in _DATA_FILE_ENDINGS - {ending}:
        options.tell(f"Note: the content is {ending}, not {output.suffix}. Rename the file if a tool misreads it.")


def _check_workbook_flags(is_workbook: bool, blind: bool, to_terminal: bool) -> None:
    if blind and not is_workbook:
        raise click.UsageError("Only a workbook can be blind. Give --format xlsx, or -o FILE.xlsx.")
    if is_workbook and to_terminal:
        raise click.UsageError("A workbook cannot be shown in a terminal. Give -o FILE.xlsx.")
