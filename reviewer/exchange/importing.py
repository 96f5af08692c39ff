"""Brings transcripts, cases and exports into a suite: all of the files, or nothing."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from reviewer.basics.errors import UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.exchange.import_account import preview, what_was_read, why_refused
from reviewer.exchange.import_inputs import Inputs
from reviewer.exchange.import_plan import ImportPlan
from reviewer.exchange.import_reading import ImportReading
from reviewer.exchange.import_rules import NewRules
from reviewer.exchange.import_runs import NewRuns
from reviewer.exchange.import_summary import dry_run_summary, import_summary, not_counted, rules_that_apply
from reviewer.formats.key_removal import agent_without_keys
from reviewer.formats.readers.limits import NO_MEMORY
from reviewer.formats.readers.sources.sheet_columns import ColumnFlags
from reviewer.model.suite import Suite
from reviewer.model.verdict import RunVerdict
from reviewer.storage.store import Store
from reviewer.suites.edits.extend import extend_suite, remove_if_empty, start_suite
from reviewer.suites.suite_files import is_suite, shown
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace


@no_collection()
def import_files(
    folder: Path,
    files: Sequence[Path],
    rule_id: str | None = None,
    agent_name: str | None = None,
    skip_bad: bool = False,
    data: Path | None = None,
    columns: dict[str, Sequence[str]] | None = None,
    dry_run: bool = False,
) -> list[str]:
    """Makes the suite if it is missing, and returns what to tell the user. `columns` are by the flag's name."""
    folder = Path(os.path.realpath(folder))
    suite, store = _open(folder, data)
    new_suite = folder if suite is None else None
    name = (agent_name or "").strip() or None
    with tempfile.TemporaryFile() as waiting:
        plan = ImportPlan(NewRules(suite, rule_id), NewRuns(store.runs, waiting), store, name)
        reading = ImportReading(plan, Inputs(files, folder, data), ColumnFlags(columns or {}))
        reading.read(skip_bad)
        if not reading.is_good(skip_bad):
            raise UserError("\n".join(why_refused(reading)))
        plan.finish()
        lines = [*map("Warning: {}".format, store.problems), *what_was_read(reading)]
        if dry_run:
            return [*lines, *dry_run_summary(plan, new_suite), *preview(reading)]
        try:
            rule_files = _write(plan, folder, suite is None, store, data)
        except MemoryError:
            raise UserError(f"{', '.join(map(str, files))}: {NO_MEMORY}\nNothing was imported.") from None
    lines += import_summary(plan, new_suite, rule_files)
    return lines + _in_the_suite(plan, folder, data, suite, is_named=bool(name))


def _in_the_suite(plan: ImportPlan, folder: Path, data: Path | None, before: Suite | None, is_named: bool) -> list[str]:
    """What can be said only once the runs are stored."""
    lines: list[str] = []
    if is_named and plan.runs.known:
        lines += not_counted(_superseded(Workspace(folder, data), plan.runs.known))
    if _brings_runs_under_general_rules(plan, before):
        lines += rules_that_apply(_under_general_rules(Workspace(folder, data), plan.runs.ids), folder)
    return lines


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


def _new_settings(folder: Path, plan: ImportPlan) -> Suite:
    """Most agents answer in plain text. A case that expects a hand-over needs JSON turns, which state a route."""
    expects_a_route = any(case.route == "person" for cases in plan.rules.cases.values() for case in cases.values())
    is_json = plan.runs.has_json_turns or expects_a_route
    return Suite(name=folder.name.strip() or "Imported", replies=None if is_json else "text")


def _write(plan: ImportPlan, folder: Path, is_new: bool, store: Store, data: Path | None) -> dict[str, Path]:
    """Returns the files of the rules, by id."""
    with ExitStack() as undo:
        if is_new:
            start_suite(folder, plan.settings or _new_settings(folder, plan), undo)
        rule_files = extend_suite(folder, plan.rules.rules.values(), plan.rules.cases, undo)
        _store(plan, store, data or folder / "review", undo)
        undo.pop_all()
    # These need no undo: if either cannot be saved, importing the file again adds it.
    if plan.asked_for:
        store.runs.add_asked_for(plan.asked_for.request, agent_without_keys(plan.asked_for.agent))
    if plan.judgements:
        store.judgements.add(list(plan.judgements.values()))
    return rule_files


def _store(plan: ImportPlan, store: Store, data: Path, undo: ExitStack) -> None:
    """Verdicts come last, since nothing may ever take one away."""
    for folder in (data, data / "runs", data / "verdicts"):
        remove_if_empty(folder, undo)
    if plan.runs:
        store.runs.add(iter(plan.runs), plan.runs.agents.values())
        undo.callback(store.runs.journal.last_written.unlink)
    if plan.events:
        store.verdicts.add_stamped(list(plan.events.values()), plan.wordings)


def _brings_runs_under_general_rules(plan: ImportPlan, suite: Suite | None) -> bool:
    rules = [*(suite.accepted if suite else []), *plan.rules.rules.values()]
    return len(plan.runs) > plan.runs.failed and any(rule.applies_to == "all" for rule in rules)


def _under_general_rules(workspace: Workspace, run_ids: Iterable[str]) -> dict[str, Counter[RunVerdict | None]]:
    """What the checks of each make of these runs."""
    runs = [run for run in map(workspace.summaries.get, run_ids) if run and run.status != "failed"]
    by_run = [workspace.suggestions.general_verdicts(run, "checks") for run in runs]
    return {rule.id: Counter(said[place] for said in by_run) for place, rule in enumerate(workspace.general_rules)}


def _superseded(contents: Contents, run_ids: set[str]) -> Counter[str]:
    """How many of these runs, by the name that they were imported under, have given way to a later agent's."""
    names: Counter[str] = Counter()
    for address, (_, case) in contents.cases.items():
        runs = contents.runs_of(address)
        named = [run for run in runs if run.id in run_ids and run.agent in contents.counting.import_names]
        counted = {run.id for run in contents.counting.runs(runs, case).whole}
        names.update(
            contents.agent(run.agent).name for run in named if run.status != "failed" and run.id not in counted
        )
    return names
