"""`reviewer compare`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.analysis.case_change import CHANGES, TO_LOOK_AT, CaseChange, Comparison
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json, one_line
from reviewer.cli import options
from reviewer.model.run import Run

if TYPE_CHECKING:
    from reviewer.model.verdict import Source
    from reviewer.workspace.workspace import Workspace

MAX_UNCHANGED = 20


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

    workspace = options.open_workspace(suite, data)
    result = compare(workspace, old, new, by, rule_ids)
    if as_json:
        options.show_json(_json(result))
    else:
        options.show("\n".join(_lines(workspace, result)))


def _json(result: Comparison) -> JsonObject:
    return {
        "by": result.by,
        "old": result.old.model_dump(include={"name", "model", "version"}),
        "new": result.new.model_dump(include={"name", "model", "version"}),
        **{change.replace(" ", "_"): result.number(change) for change in CHANGES},
        "p_value": result.p_value,
        "notes": result.notes,
        "cases": [_case_json(case) for case in result.cases],
    }


def _case_json(case: CaseChange) -> JsonObject:
    sides = {
        name: {
            "outcome": side.outcome,
            "runs": len(side.result.runs),
            "broken": len(side.faults),
            "run": run.id if run else None,
        }
        for name, side, run in zip(("old", "new"), (case.old, case.new), case.pair, strict=True)
    }
    return {"case": case.address, "change": case.change.replace(" ", "_"), "new_ways": case.new_ways, **sides}


def _lines(workspace: "Workspace", result: Comparison) -> Iterator[str]:
    yield from (result.title(), result.totals(), result.conclusion(), *result.notes)
    for change in CHANGES:
        cases = [case for case in result.cases if case.change == change]
        if not cases or change == "stayed kept":
            continue
        yield f"\n{change.capitalize()}"
        changed = change in TO_LOOK_AT
        for case in cases if changed else cases[:MAX_UNCHANGED]:
            yield f"  {case.address}: {case.detail()}"
            if changed:
                old, new = (workspace.run(run.id) for run in case.pair if run)
                yield from _first_difference(old, new)
        if not changed and len(cases) > MAX_UNCHANGED:
            yield f"  and {len(cases) - MAX_UNCHANGED:,} more, which --json lists"


def _first_difference(old: Run, new: Run) -> Iterator[str]:
    turns = [(_parts(old, index), _parts(new, index)) for index in range(max(len(old.turns), len(new.turns), 1))]
    index = next((index for index, (before, after) in enumerate(turns) if before != after), len(turns) - 1)
    before, after = turns[index]
    for name, run, own, other in (("old", old, before, after), ("new", new, after, before)):
        parts = [one_line(part, 100) for part in own if part not in other] or own[-1:]
        yield f"    {name} {run.id}, turn {index + 1}: {one_line(' · '.join(parts), 240)}"


def _parts(run: Run, index: int) -> list[str]:
    if index >= len(run.turns):
        return [f"no valid turn: {run.error}" if run.error else "no such turn"]
    turn = run.turns[index]
    return [
        *([f"route {turn.route}"] if turn.route else []),
        *(f"{key} {as_json(value)}" for key, value in (turn.profile or {}).items()),
        *(f"calls {call.name} {as_json(call.arguments)}" for call in turn.tool_calls),
        as_json(turn.reply),
    ]
