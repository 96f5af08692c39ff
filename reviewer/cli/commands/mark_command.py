"""`reviewer mark`"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed
from reviewer.cli import options
from reviewer.model.run import Run
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Verdict

if TYPE_CHECKING:
    from reviewer.workspace.workspace import Workspace


@click.command("mark")
@click.argument("arguments", nargs=-1, metavar="[SUITE] [RUN]...")
@click.option(
    "--as",
    "verdict",
    type=click.Choice(get_args(Verdict), case_sensitive=False),
    help="The verdict on each RUN. na: the rule does not apply to it.",
)
@click.option("--comment", default="", metavar="TEXT", help="Goes with the verdict.")
@click.option("--turn", type=click.IntRange(min=1), metavar="N", help="The turn at fault in a broken run, from 1.")
@click.option("--correction", default="", metavar="TEXT", help="What the agent should have said in that turn.")
@click.option("--rule", "rule_id", metavar="ID", help="Judge under this rule.  [default: the rule of the run's case]")
@click.option(
    "--from",
    "sheet",
    type=options.UserPath(),
    metavar="FILE.csv",
    help="A sheet with the columns run and verdict, and optionally reviewer, comment and rule.",
)
@options.reviewer_option
@options.data_option
def command(
    arguments: tuple[str, ...],
    verdict: Verdict | None,
    comment: str,
    turn: int | None,
    correction: str,
    rule_id: str | None,
    sheet: Path | None,
    reviewer: str | None,
    data: Path | None,
) -> None:
    """Give verdicts from a script or a sheet. All of them are saved, or none.

    RUN is a run's id, or its first six or more characters.
    """
    from reviewer.exchange.verdict_sheet import mark_from_sheet
    from reviewer.workspace.lookup import find_rule

    suite, run_ids = _suite_and_runs(arguments, sheet is not None)
    _check_usage(sheet, run_ids, verdict, comment, turn)
    if correction and verdict != "broken":
        raise click.UsageError("--correction says what the agent should have said, so it goes with --as broken.")
    workspace = options.open_workspace(suite, data, reviewer)
    if rule_id is not None:
        find_rule(workspace, rule_id)  # refuses an unknown one
    if sheet:
        options.tell(str(mark_from_sheet(workspace, sheet, rule_id, vouched=bool(reviewer))))
        return
    try:
        marked = _mark_runs(workspace, run_ids, verdict, comment.strip(), rule_id, turn, correction)
    except UserError as error:
        may_be_a_suite = suite is None and not any(known.startswith(run_ids[0]) for known in workspace.summaries)
        hint = f"\nIf {run_ids[0]!r} was meant as the suite, there is no such folder." if may_be_a_suite else ""
        raise UserError(f"{error}{hint}\nNo verdict was saved.") from error
    options.tell("\n".join(_summary(workspace, marked, verdict, rule_id)))


def _summary(
    workspace: "Workspace", runs: list[RunSummary], verdict: Verdict | None, rule_id: str | None
) -> Iterator[str]:
    said = "na (the rule does not apply)" if verdict == "na" else verdict
    rule_ids = dict.fromkeys(rule_id or run.rule for run in runs)
    under = f" under rule {listed(rule_ids, 5)}" if workspace.general_rules else ""
    yield f"Marked {count(len(runs), 'run')} {said}{under}, as {workspace.reviewer}."
    excused = _excused_by_when(workspace, runs, rule_id)
    if excused and verdict != "na":
        yield f"By its `when`, the rule does not apply to {count(excused, 'run')} here. Your verdict counts even so."
    still_open = _open_rules(workspace, runs) if rule_id is None and workspace.general_rules else []
    if still_open:
        yield f"These rules apply too, and have no verdict yet: {listed(still_open, 10)}. Name one with --rule."


def _open_rules(workspace: "Workspace", runs: list[RunSummary]) -> list[str]:
    return list(dict.fromkeys(rule.id for run in runs for rule in workspace.suggestions.open_rules(run)))


def _excused_by_when(workspace: "Workspace", runs: list[RunSummary], rule_id: str | None) -> int:
    covered = [run for run in runs if workspace.covers(workspace.rules[rule_id or run.rule], run)]
    return sum(not workspace.suggestions.applies(run, rule_id) for run in covered)


def _check_usage(
    sheet: Path | None, run_ids: tuple[str, ...], verdict: Verdict | None, comment: str, turn: int | None
) -> None:
    if sheet and (run_ids or verdict or comment):
        raise click.UsageError("--from takes the runs, verdicts and comments from the sheet, so give none beside it.")
    if not sheet and not (run_ids and verdict):
        raise click.UsageError("Give one or more runs and --as kept|broken|unsure|na, or --from FILE.csv.")
    if turn and verdict != "broken":
        raise click.UsageError("--turn names the turn at fault, so it goes with --as broken.")


def _mark_runs(
    workspace: "Workspace",
    run_ids: tuple[str, ...],
    verdict: Verdict | None,
    comment: str,
    rule_id: str | None,
    turn: int | None,
    correction: str,
) -> list[RunSummary]:
    """Returns the runs, each once."""
    from reviewer.review.corrections import with_correction
    from reviewer.review.marking import Mark, mark
    from reviewer.workspace.lookup import find_run

    runs = dict.fromkeys(find_run(workspace, run_id) for run_id in run_ids)
    if turn:
        for run in runs:
            _check_turn(workspace.run(run.id), turn)
    marks = [Mark(run, verdict, "command", comment, rule_id, turn=turn) for run in runs]
    mark(workspace, [with_correction(workspace, each, correction) for each in marks] if correction else marks)
    return list(runs)


def _check_turn(run: Run, turn: int) -> None:
    if turn > run.answers and run.status != "failed":
        raise UserError(f"Run {run.id} has {count(run.answers, 'turn')}, so turn {turn} cannot be at fault.")


def _suite_and_runs(arguments: tuple[str, ...], from_sheet: bool) -> tuple[Path | None, tuple[str, ...]]:
    """SUITE may be left out, as for every command, and then the first argument is a run."""
    if arguments and (from_sheet or os.path.exists(arguments[0]) or os.sep in arguments[0]):  # noqa: PTH110
        return options.UserPath().convert(arguments[0], None, None), arguments[1:]
    return None, arguments
