"""`reviewer export`"""

from pathlib import Path
from typing import get_args

import click

from reviewer.cli import options
from reviewer.exchange.exporting import FORMATS, Export, ExportOptions
from reviewer.model.verdict import RunVerdict

_DATA_FILE_ENDINGS = {".csv", ".json", ".jsonl", ".parquet", ".tsv", ".xlsx", ".yaml", ".yml"}
_FORMATS_HELP = "\b\nFormats:\n" + "\n".join(f"  {name:<11} {known.description}" for name, known in FORMATS.items())


@click.command("export", epilog=_FORMATS_HELP)
@options.suite_argument
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    metavar="NAME",
    help="One of the formats below.  [default: csv if FILE ends in .csv, else jsonl]",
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
    agent: str | None,
    data: Path | None,
) -> None:
    """Write each run under each rule that has a verdict on it, for other tools."""
    if format_name is None:
        format_name = "csv" if output and output.suffix.lower() == ".csv" else "jsonl"
    workspace = options.open_workspace(suite, data, agent=agent)
    export = Export(workspace, ExportOptions(format_name, everything, rule_ids, verdicts, split, seed))
    place = options.destination(output or options.STANDARD_OUTPUT)
    report = export.to_file(place) if isinstance(place, Path) else export.to_stream(place)
    options.tell("\n".join(report.lines()))
    ending = FORMATS[format_name].ending
    if output and output.suffix.lower() in _DATA_FILE_ENDINGS - {ending}:
        options.tell(f"Note: the content is {ending}, not {output.suffix}. Rename the file if a tool misreads it.")
