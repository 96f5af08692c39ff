"""Brings transcripts, cases and exports into a suite: all of the files, or nothing."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from reviewer.basics.errors import BadInput, Problem, UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.text import count
from reviewer.exchange.import_plan import Plan
from reviewer.exchange.import_rules import GENERAL_TEXT, NewRules
from reviewer.exchange.import_runs import NewRuns
from reviewer.formats.readers.detect import read_file
from reviewer.formats.readers.limits import NO_MEMORY
from reviewer.model.suite import Suite
from reviewer.storage.store import Store
from reviewer.suites.edits.extend import extend_suite, remove_if_empty, start_suite
from reviewer.suites.suite_files import is_suite, shown
from reviewer.workspace.workspace import Workspace

_READ_OTHERWISE = (
    "Left as an earlier release stored them: {}. Import into a new suite to get their whole cases, "
    "conversations and scores."
)


@no_collection()
def import_files(
    folder: Path,
    files: Sequence[Path],
    rule_id: str | None = None,
    agent_name: str | None = None,
    skip_bad: bool = False,
    data: Path | None = None,
) -> list[str]:
    """Makes the suite if it is missing, and returns what to tell the user."""
    folder = Path(os.path.realpath(folder))
    suite, store = _open(folder, data)
    with tempfile.TemporaryFile() as waiting:
        plan = Plan(NewRules(suite, rule_id), NewRuns(store.runs, waiting), store, (agent_name or "").strip() or None)
        _read(plan, files, skip_bad)
        try:
            with ExitStack() as undo:
                if suite is None:
                    start_suite(folder, plan.settings or _new_settings(folder, plan), undo)
                made = extend_suite(folder, plan.rules.rules.values(), plan.rules.cases, undo)
                _store(plan, store, data or folder / "review", undo)
                undo.pop_all()
        except MemoryError:
            raise UserError(f"{', '.join(map(str, files))}: {NO_MEMORY}\nNothing was imported.") from None
    if plan.judgements:  # these can be asked for again, so they never cost the verdicts their place
        store.judgements.add(list(plan.judgements.values()))
    warnings = [f"Warning: {problem}" for problem in store.problems]
    return [*warnings, *_summary(plan, folder if suite is None else None, made)]


def _open(folder: Path, data: Path | None) -> tuple[Suite | None, Store]:
    if is_suite(folder):
        workspace = Workspace(folder, data)
        return workspace.suite, workspace.store
    if folder.is_file():
        raise UserError(f"{shown(folder)} is a file. The suite's folder comes first: reviewer import SUITE FILE...")
    if owner := next((parent for parent in folder.parents if is_suite(parent)), None):
        raise UserError(f"{shown(folder)} is inside a suite. Give that suite's folder, {shown(owner)}, or another.")
    if data is None and (folder / "review").is_symlink():
        raise UserError(f"{shown(folder / 'review')} is a link, and is in the way. Use --data DIR.")
    return None, Store(data.resolve() if data else folder / "review", folder / "recorded")


def _new_settings(folder: Path, plan: Plan) -> Suite:
    """Most agents answer in plain text. A case that expects a hand-over needs JSON turns, which state a route."""
    expects_a_route = any(case.route == "person" for cases in plan.rules.cases.values() for case in cases.values())
    is_json = plan.runs.has_json_turns or expects_a_route
    return Suite(name=folder.name.strip() or "Imported", replies=None if is_json else "text")


def _read(plan: Plan, files: Sequence[Path], skip_bad: bool) -> None:
    refused: list[Problem] = []
    for path in files:
        try:
            plan.take(read_file(path))
        except BadInput as error:
            refused += error.problems
        except MemoryError:
            refused.append(Problem(str(path), None, NO_MEMORY))
    order = {str(path): place for place, path in enumerate(files)}
    plan.bad.sort(key=lambda problem: (order.get(problem.file, 0), problem.line or 0))
    if refused or (plan.bad and not (skip_bad and plan.good)):
        advice = (
            f" Mend the {count(len(plan.bad), 'bad row')}, or give --skip-bad." if plan.good and not refused else ""
        )
        raise UserError("\n".join([*map(str, plan.bad + refused), f"Nothing was imported.{advice}"]))
    plan.finish()


def _store(plan: Plan, store: Store, data: Path, undo: ExitStack) -> None:
    """Verdicts come last, since nothing may ever take one away."""
    for folder in (data, data / "runs", data / "verdicts"):
        remove_if_empty(folder, undo)
    if plan.runs:
        store.runs.add(iter(plan.runs), plan.runs.agents.values())
        undo.callback(store.runs.file_of(store.runs.fresh[-1].id).unlink)
    if plan.events:
        store.verdicts.add_stamped(list(plan.events.values()), plan.wordings)


def _summary(plan: Plan, new_suite: Path | None, rule_files: dict[str, Path]) -> Iterator[str]:
    runs, rules = plan.runs, plan.rules
    yield from map(str, plan.bad)
    if plan.bad:
        yield f"Skipped {count(len(plan.bad), 'bad row')}."
    if new_suite:
        yield f"Made the suite {shown(new_suite)}."
    if runs:
        names = ", ".join(dict.fromkeys(agent.name for agent in runs.agents.values()))
        failed = f" {runs.tally['failed']:,} failed, and cannot be reviewed." if runs.tally["failed"] else ""
        yield f"Imported {count(len(runs), 'run')} of {count(len(runs.cases), 'case')}, by {names}.{failed}"
    if scores := [f"{runs.tally[word]:,} {word}" for word in ("kept", "broken", "unsure") if runs.tally[word]]:
        yield f"Their scores suggest {', '.join(scores)}. A suggestion is no verdict."
    added = {
        "rule": len(rules.rules),
        "case": sum(map(len, rules.cases.values())),
        "verdict": sum(event.type == "verdict" for event in plan.events.values()),
    }
    if parts := [count(number, noun) for noun, number in added.items() if number]:
        yield f"Added {', '.join(parts)}."
    known = [count(number, noun) for noun, number in (("run", len(runs.known)), ("case", rules.known)) if number]
    if known:
        yield f"Already there: {' and '.join(known)}." + ("" if runs or parts or plan.events else " Nothing was added.")
    if runs.read_otherwise:
        yield _READ_OTHERWISE.format(count(len(runs.read_otherwise), "run"))
    yield from (f"{note}: {number:,}." for note, number in plan.notes.items() if number)
    # An export's rules may have this text too, but its verdicts would go stale on another.
    general = [rule_files[rule.id] for rule in rules.rules.values() if rule.text == GENERAL_TEXT and not plan.events]
    if len(general) == 1:
        yield f"The new rule has a general text. Reword it before you review: {shown(general[0])}"
    elif general:
        yield f"New rules have a general text. Reword them before you review: {shown(general[0].parent)}"
