"""The arguments, flags and output that most commands share."""

import json
import os
import sys
from collections.abc import Callable
from enum import IntEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from reviewer.agents.settings import DEFAULT_CONCURRENCY
from reviewer.basics.errors import UserError
from reviewer.basics.text import visible

if TYPE_CHECKING:
    from reviewer.storage.index.entries import Entries
    from reviewer.workspace.workspace import Workspace

STANDARD_OUTPUT = Path("-")


class Exit(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    RUNS_FAILED = 3
    INTERRUPTED = 130


class UserPath(click.Path):
    """A shell leaves `~` as it is in `--data=~/x`, and so does a script that uses no shell."""

    def __init__(self, **checks: Any) -> None:
        super().__init__(path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (Path's own raises for ~nobody)


Decorator = Callable[[Callable[..., None]], Callable[..., None]]

suite_argument: Decorator = click.argument("suite", required=False, type=UserPath())
data_option: Decorator = click.option(
    "--data",
    type=UserPath(file_okay=False),
    metavar="DIR",
    help="Where runs and verdicts are kept.  [default: SUITE/review]",
)
rules_option: Decorator = click.option(
    "--rule", "rule_ids", multiple=True, metavar="ID", help="Only this rule. May be repeated."
)
cases_option: Decorator = click.option(
    "--case", "addresses", multiple=True, metavar="RULE/CASE", help="Only this case. May be repeated."
)
concurrency_option: Decorator = click.option(
    "--concurrency", type=click.IntRange(1, 1000), metavar="N", help=f"Calls at once.  [default: {DEFAULT_CONCURRENCY}]"
)
reviewer_option: Decorator = click.option(
    "--reviewer", metavar="NAME", help="Who gives the verdicts.  [default: REVIEWER_NAME, git's user name, the login]"
)
pin_option: Decorator = click.option(
    "--agent", metavar="NAME", help="Use this agent version's runs. Give its name or the start of its hash."
)
json_option: Decorator = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
by_option: Decorator = click.option(
    "--by",
    type=click.Choice(["people", "checks", "judge", "imported"], case_sensitive=False),
    default="people",
    show_default=True,
    help="Whose word to go by.",
)


def share_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets both flags as one `share`, which is None without them."""

    @click.option("--share", metavar="K/N", help="Only one of N fixed parts of the work, such as 2/3.")
    @click.option("--overlap", metavar="PERCENT", help="With --share: how much is in every part, such as 10%.")
    @wraps(command)
    def with_share(share: str | None, overlap: str | None, **others: Any) -> None:
        from reviewer.model.share import parse_share

        if share is None and overlap is not None:
            raise click.UsageError("--overlap is what all shares have in common, so it goes with --share, such as 2/3.")
        command(share=None if share is None else parse_share(share, overlap), **others)

    return with_share


def choose_suite(given: Path | None) -> Path:
    from reviewer.suites.locate import EXAMPLES, examples_folder, find_suites

    suites = find_suites(given)
    if len(suites) == 1:
        return suites[0]
    are_examples = suites[0].parent == examples_folder()
    names = [f"cases/{folder.name}" for folder in suites]
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        if are_examples:
            return suites[0]
        raise UserError(f"There are several suites here. Name one: {', '.join(names)}.")
    if are_examples:
        tell(f"There is no suite here, so try an example. Your copies are in {examples_folder()}.")
        names = [f"{folder.name}: {EXAMPLES[folder.name]}" for folder in suites]
    for number, name in enumerate(names, 1):
        tell(f"{number}  {name}")
    choice: int = click.prompt("Which suite", type=click.IntRange(1, len(suites)), default=1, err=True)
    return suites[choice - 1]


def suite_and_run(arguments: tuple[str, ...]) -> tuple[Path | None, str]:
    """SUITE may be left out, as for every command."""
    if len(arguments) not in (1, 2):
        raise click.UsageError("Give the suite and one run. `reviewer export --all` lists every run with its id.")
    return UserPath().convert(arguments[0], None, None) if len(arguments) == 2 else None, arguments[-1]


def open_workspace(
    suite: Path | None,
    data: Path | None = None,
    reviewer: str | None = None,
    agent: str | None = None,
    index: "Entries | None" = None,
) -> "Workspace":
    """Opens the suite, and warns of each stored file that could not be read in full."""
    from reviewer.workspace.workspace import Workspace

    workspace = Workspace.open(choose_suite(suite), data, reviewer, agent, index)
    if data and not data.exists():
        tell(f"Note: the folder {data} does not exist yet, so no runs or verdicts come from it.")
    for problem in workspace.problems:
        tell(f"Warning: {problem}")
    return workspace


def destination(path: Path) -> Path | BinaryIO:
    return sys.stdout.buffer if path == STANDARD_OUTPUT else path


def drop_output() -> None:
    """For when the reader has left. Python flushes once more as it exits, and would complain then."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show(text: str = "") -> None:
    """Text for a person, to standard output."""
    click.echo(visible(text))


def show_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def tell(text: str) -> None:
    """Progress and messages, to standard error."""
    click.echo(visible(text), err=True)
