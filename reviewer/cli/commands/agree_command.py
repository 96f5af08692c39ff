"""`reviewer agree`"""

from pathlib import Path

import click

from reviewer.cli import options


@click.command("agree")
@options.suite_argument
@options.rules_option
@options.json_option
@options.pin_option
@options.data_option
def command(suite: Path | None, rule_ids: tuple[str, ...], as_json: bool, agent: str | None, data: Path | None) -> None:
    """Show how far people and machines agree, and estimate the share of cases kept."""
    from reviewer.analysis.agreement import agreement
    from reviewer.analysis.estimate import estimate
    from reviewer.presentation import agreement_text
    from reviewer.workspace.lookup import find_rules

    workspace = options.open_workspace(suite, data, agent=agent)
    rules = find_rules(workspace, rule_ids)
    agreed, estimated = agreement(workspace, rules), estimate(workspace, rules)
    if as_json:
        options.show_json(agreement_text.as_json(agreed, estimated))
    else:
        options.show(agreement_text.as_text(agreed, estimated))
