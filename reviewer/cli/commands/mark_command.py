"""`reviewer mark`"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

import click

from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed
from reviewer.cli import options
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Verdict

if TYPE_CHECKING:
    from reviewer.review.marking import Mark
    from reviewer.workspace.workspace import Workspace


class _Said(NamedTuple):
    """What the flags say of each run."""

    verdict: Verdict | None
    comment: str
    tags: tuple[str, ...]
    untags: tuple[str, ...]
    turn: int | None
    correction: str | None
    no_correction: bool


@click.command("mark")
@click.argument("arguments", nargs=-1, metavar="[SUITE] [RUN]...")
@click.option(
    "--as",
    "verdict",
    type=click.Choice(get_args(Verdict), case_sensitive=False),
    help="The verdict on each RUN. na: the rule does not apply to it.",
)
@click.option("--comment", default="", metavar="TEXT", help="Goes with the verdict. Without --as, it is a note.")
@click.option(
    "--tag", "tags", multiple=True, metavar="NAME", help="A failure mode that each RUN shows. May be repeated."
)
@click.option(
    "--untag", "untags", multiple=True, metavar="NAME", help="Take your own tag off each RUN. May be repeated."
)
@click.option(
    "--rename-tag",
    "renaming",
    nargs=2,
    metavar="OLD NEW",
    help="For everyone, with no RUN. If NEW is in use, the two are merged.",
)
@click.option(
    "--turn", type=click.IntRange(min=1), metavar="N", help="The turn at fault, or that a note is about, from 1."
)
@click.option("--correction", metavar="TEXT", help="What the agent should have said in that turn.")
@click.option("--no-correction", is_flag=True, help="With --as broken: take your earlier correction off.")
@click.option("--rule", "rule_id", metavar="ID", help="Judge under this rule.  [default: the rule of the run's case]")
@click.option(
    "--from",
    "sheet",
    type=options.UserPath(),
    metavar="FILE",
    help="A .csv or .xlsx sheet with the columns run and verdict, and optionally reviewer, comment and rule.",
)
@click.option(
    "--badly-played/--well-played",
    "badly_played",
    default=None,
    help="The model that played the human spoilt each RUN, so it does not count. --well-played takes that back.",
)
@options.reviewer_option
@options.data_option
def command(
    arguments: tuple[str, ...],
    verdict: Verdict | None,
    comment: str,
    tags: tuple[str, ...],
    untags: tuple[str, ...],
    renaming: tuple[str, str] | None,
    turn: int | None,
    correction: str | None,
    no_correction: bool,
    rule_id: str | None,
    sheet: Path | None,
    badly_played: bool | None,
    reviewer: str | None,
    data: Path | None,
) -> None:
    """Give verdicts, notes and tags from a script or a sheet. All are saved, or none.

    RUN is a run's id, or its first six or more characters.
    """
    from reviewer.exchange.verdict_sheet import mark_from_sheet
    from reviewer.presentation.mode_text import renamed
    from reviewer.review.grouping import rename_mode
    from reviewer.workspace.lookup import find_rule

    suite, run_ids = _suite_and_runs(arguments, bool(sheet or renaming))
    said = _Said(verdict, comment.strip(), tags, untags, turn, correction, no_correction)
    if badly_played is not None:
        if not run_ids or any([*said._replace(comment=""), rule_id, sheet, renaming]):
            raise click.UsageError("--badly-played and --well-played take one or more runs, and at most a --comment.")
        options.tell(_mark_play(options.open_workspace(suite, data, reviewer), run_ids, badly_played, said.comment))
        return
    _check_usage(said, run_ids, sheet, renaming)
    workspace = options.open_workspace(suite, data, reviewer)
    if rule_id is not None:
        find_rule(workspace, rule_id)  # refuses an unknown one
    if sheet:
        options.tell(str(mark_from_sheet(workspace, sheet, rule_id, vouched=bool(reviewer))))
        return
    if renaming:
        options.tell(renamed(rename_mode(workspace, *renaming, via="command")))
        return
    try:
        lines = _mark_runs(workspace, run_ids, said, rule_id)
    except UserError as error:
        may_be_a_suite = suite is None and not any(known.startswith(run_ids[0]) for known in workspace.summaries)
        hint = f"\nIf {run_ids[0]!r} was meant as the suite, there is no such folder." if may_be_a_suite else ""
        raise UserError(f"{error}{hint}\n{'No verdict' if verdict else 'Nothing'} was saved.") from error
    options.tell("\n".join(lines))


def _mark_play(workspace: "Workspace", run_ids: tuple[str, ...], is_bad: bool, reason: str) -> str:
    from reviewer.review.marking import set_badly_played
    from reviewer.workspace.lookup import find_run

    runs = list(dict.fromkeys(find_run(workspace, run_id) for run_id in run_ids))
    set_badly_played(workspace, runs, is_bad, reason, "command")
    if not is_bad:
        return f"Counting again: {count(len(runs), 'run')}."
    return (
        f"Marked {count(len(runs), 'run')} as badly played: neither kept nor broken. `reviewer run` makes up for that."
    )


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


def _check_usage(said: _Said, run_ids: tuple[str, ...], sheet: Path | None, renaming: tuple[str, str] | None) -> None:
    says_more = bool(run_ids) or any(said)
    if renaming and (says_more or sheet):
        raise click.UsageError("--rename-tag reaches every run, so give nothing but the suite beside it.")
    if sheet and says_more:
        raise click.UsageError("--from takes the runs, verdicts and comments from the sheet, so give none beside it.")
    if not (sheet or renaming):
        _check_what_is_said(said, run_ids)


def _check_what_is_said(said: _Said, run_ids: tuple[str, ...]) -> None:
    _check_correction(said)
    if not run_ids or not any([said.verdict, said.comment, said.tags, said.untags]):
        raise click.UsageError(
            "Give one or more runs and --as kept|broken|unsure|na, --comment or --tag; or --from FILE."
        )
    if said.turn and said.verdict not in ("broken", None):
        raise click.UsageError("--turn names the turn at fault, so it goes with --as broken.")


def _check_correction(said: _Said) -> None:
    if said.no_correction and (said.correction is not None or said.verdict != "broken"):
        raise click.UsageError("--no-correction goes with --as broken, and in place of --correction.")
    if said.correction is not None and said.verdict != "broken":
        raise click.UsageError("--correction says what the agent should have said, so it goes with --as broken.")


def _mark_runs(workspace: "Workspace", run_ids: tuple[str, ...], said: _Said, rule_id: str | None) -> list[str]:
    """Returns what to tell the user."""
    from reviewer.review.correction_cautions import correction_notes, earlier_correction_note
    from reviewer.review.grouping import own_tags
    from reviewer.review.marking import Mark, mark
    from reviewer.workspace.lookup import find_run

    runs = list(dict.fromkeys(find_run(workspace, run_id) for run_id in run_ids))
    _check_turn(workspace, runs, said.turn)
    untags = own_tags(workspace, runs, said.untags)
    marks = [
        Mark(run, said.verdict, "command", said.comment, rule_id, turn=said.turn, tags=said.tags, untags=untags)
        for run in runs
    ]
    marks = [_corrected_as_said(workspace, each, said) for each in marks]
    fates = [earlier_correction_note(workspace, each) for each in marks]
    before = _note_ids(workspace, runs)
    events = mark(workspace, marks)
    replaced = len(before - _note_ids(workspace, runs))
    of_verdicts = _summary(workspace, runs, said.verdict, rule_id) if said.verdict else []
    of_notes = _notes_summary(workspace, count(len(runs), "run"), said, replaced)
    cautions = (note for event in events for note in correction_notes(workspace, event))
    return [*of_verdicts, *of_notes, *dict.fromkeys([*cautions, *filter(None, fates)])]


def _corrected_as_said(workspace: "Workspace", new: "Mark", said: _Said) -> "Mark":
    from reviewer.review.corrections import with_correction, without_correction

    if said.no_correction:
        return without_correction(workspace, new)
    return new if said.correction is None else with_correction(workspace, new, said.correction)


def _note_ids(workspace: "Workspace", runs: list[RunSummary]) -> set[str]:
    return {note.id for run in runs for note in workspace.notes(run).notes}


def _notes_summary(workspace: "Workspace", runs: str, said: _Said, replaced: int) -> Iterator[str]:
    if said.comment and not said.verdict:
        yield f"Saved a note on {runs}, as {workspace.reviewer}. It is no verdict: give one with --as."
        if replaced:
            yield f"It replaces {count(replaced, 'earlier note')} of yours. To keep several, give each its own --turn."
    for heading, typed in ((f"Tagged {runs}", said.tags), (f"Took off {runs}", said.untags)):
        if typed:
            yield f"{heading}: {', '.join(dict.fromkeys(map(workspace.mode_names.today, typed)))}."


def _check_turn(workspace: "Workspace", runs: list[RunSummary], turn: int | None) -> None:
    if turn is None:
        return
    for run in (workspace.run(each.id) for each in runs):
        if turn > run.answers and run.status != "failed":
            raise UserError(f"Run {run.id} has {count(run.answers, 'turn')}, so turn {turn} cannot be at fault.")


def _suite_and_runs(arguments: tuple[str, ...], takes_no_runs: bool) -> tuple[Path | None, tuple[str, ...]]:
    """SUITE may be left out, as for every command, and then the first argument is a run."""
    if arguments and (takes_no_runs or os.path.exists(arguments[0]) or os.sep in arguments[0]):  # noqa: PTH110
        return options.UserPath().convert(arguments[0], None, None), arguments[1:]
    return None, arguments
