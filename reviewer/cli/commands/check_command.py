"""`reviewer check`"""

from pathlib import Path

import click

from reviewer.basics.text import count, one_line
from reviewer.cli import options


@click.command("check")
@options.suite_argument
@options.data_option
def command(suite: Path | None, data: Path | None) -> None:
    """Report every mistake in the suite at once.

    Exits with 2 if there is any. A damaged file of runs or verdicts is a warning, since the rest still opens. So is a
    route that cannot be checked, a tool or argument that no run has, and a verdict whose rule or case was renamed.
    """
    from reviewer.analysis.unseen_tools import unseen_names
    from reviewer.presentation.cautions import left_behind_notes, uncheckable_routes
    from reviewer.presentation.unseen_tool_notes import unseen_tool_notes
    from reviewer.suites.load import load_suite

    suite = options.choose_suite(suite)
    load_suite(suite, is_thorough=True)
    workspace = options.open_workspace(suite, data)
    damaged = len({problem.file for problem in workspace.problems})
    unseen = unseen_tool_notes(unseen_names(workspace, workspace.rules.values()))
    warnings = list(filter(None, [uncheckable_routes(workspace), *unseen, *left_behind_notes(workspace)]))
    if damaged:
        warnings.append(f"{count(damaged, 'stored file')} could not be read in full.")
    for warning in warnings:
        options.show(f"Warning: {warning}")

    checks = sum(len(case.checks) for _, case in workspace.cases.values())
    checks += sum(len(rule.when) + len(rule.checks) for rule in workspace.rules.values())
    counts = [count(len(workspace.rules), "rule"), count(len(workspace.cases), "case"), count(checks, "check")]
    if workspace.suite.drafts:
        counts.append(count(workspace.suite.drafts, "draft"))
    outcome = f"It opens, with {count(len(warnings), 'warning')}" if warnings else "No mistakes"
    options.show(f"{one_line(workspace.suite.name)}: {', '.join(counts)}. {outcome}.")
