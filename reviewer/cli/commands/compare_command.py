"""`reviewer compare`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli import options

if TYPE_CHECKING:
    from reviewer.model.verdict import Source


@click.command("compare")
@click.argument("suite", type=options.UserPath())
@click.argument("old")
@click.argument("new")
@options.rules_option
@options.json_option
@options.by_option
@options.data_option
def command(
    suite: Path, old: str, new: str, rule_ids: tuple[str, ...], as_json: bool, by: "Source", data: Path | None
) -> None:
    """Show which cases were fixed or broke between two agent versions.

    OLD and NEW are each a version's name or the start of its hash. A name that several versions share means the
    newest of them. The same name twice means the newest two.
    """
    from reviewer.analysis.comparison import compare
    from reviewer.presentation import comparison_text

    workspace = options.open_workspace(suite, data)
    result = compare(workspace, old, new, by, rule_ids)
    if as_json:
        options.show_json(comparison_text.as_json(result))
    else:
        options.show(comparison_text.as_text(workspace, result))
