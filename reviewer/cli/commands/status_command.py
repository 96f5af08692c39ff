"""`reviewer status`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli import options

if TYPE_CHECKING:
    from reviewer.model.verdict import Source


@click.command("status")
@options.suite_argument
@options.rules_option
@options.json_option
@options.by_option
@options.pin_option
@options.data_option
def command(
    suite: Path | None, rule_ids: tuple[str, ...], as_json: bool, by: "Source", agent: str | None, data: Path | None
) -> None:
    """Show the results, rule by rule."""
    from reviewer.presentation import status_text
    from reviewer.workspace.lookup import find_rules

    workspace = options.open_workspace(suite, data, agent=agent)
    result = workspace.totals.of_suite(by, find_rules(workspace, rule_ids))
    if as_json:
        options.show_json(status_text.as_json(workspace, result))
    else:
        options.show(status_text.as_text(workspace, result))
