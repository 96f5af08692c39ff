"""`reviewer init`"""

import shlex
from pathlib import Path

import click

from reviewer.cli import options


@click.command("init")
@click.argument("folder", metavar="DIR", type=options.UserPath())
@click.option("--example", is_flag=True, help="Copy the hiring example, with its recorded runs.")
def command(folder: Path, example: bool) -> None:
    """Make a small starter suite, or a copy of the example.

    DIR may exist already. Nothing in it is overwritten.
    """
    from reviewer.suites.create import init_suite

    init_suite(folder.absolute(), example)
    name = shlex.quote(str(folder))
    if example:
        options.tell(f"Copied the hiring example to {folder}. Review its recorded runs with: reviewer open {name}")
    else:
        options.tell(f"Made a starter suite in {folder}. Edit suite.yaml and rules/, then run: reviewer check {name}")
