"""python -m benchmarks [PART...] [--quick] [--peers DIR]"""

import os
import tempfile
from pathlib import Path

import click

from benchmarks import (
    batch,
    commands,
    extremes,
    general_rules,
    huge,
    hunting,
    key_presses,
    next_run,
    opening,
    peers,
    reading,
    saving,
    search,
    shapes,
)
from benchmarks.support.bench import Bench
from benchmarks.support.figure import HEADER

PARTS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        batch,
        opening,
        saving,
        next_run,
        search,
        commands,
        general_rules,
        shapes,
        huge,
        extremes,
        key_presses,
        reading,
        hunting,
        peers,
    )
}
_LIST = "\b\nParts:\n" + "\n".join(f"  {name:<14} {part.__doc__.splitlines()[0]}" for name, part in PARTS.items())


@click.command(epilog=_LIST)
@click.argument("parts", metavar="[PART]...", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--quick", is_flag=True, help="Tiny sizes, to see that it works. The figures mean nothing.")
@click.option(
    "--peers",
    "peers_folder",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="Where `python -m tests.readers.check DIR` installed Inspect and promptfoo.",
)
def main(parts, quick, peers_folder):
    """Measures these parts, or all of them, and prints a Markdown table."""
    if "peers" in parts and not peers_folder:
        raise click.UsageError("The part `peers` needs --peers DIR.")
    click.echo(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), quick, peers_folder)
        os.environ["XDG_CACHE_HOME"] = f"{bench.environment['HOME']}/.cache"  # or indexes would go to the user's
        for name in parts or PARTS:
            for figure in PARTS[name].measure(bench):
                click.echo(figure.row())


if __name__ == "__main__":
    main()
