"""Brings transcripts, cases and exports into a suite: all of the files, or nothing."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from reviewer.basics.errors import BadInput, Problem, UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.text import count
from reviewer.exchange.import_plan import ImportPlan
from reviewer.exchange.import_rules import NewRules
from reviewer.exchange.import_runs import NewRuns
from reviewer.exchange.import_summary import import_summary, not_counted, rules_that_apply
from reviewer.formats.key_removal import agent_without_keys
from reviewer.formats.readers.detect import read_file
from reviewer.formats.readers.limits import NO_MEMORY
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
) -> list[str]:
    """Makes the suite if it is missing, and returns what to tell the user."""
    folder = Path(os.path.realpath(folder))
    suite, store = _open(folder, data)
    name = (agent_name or "").strip() or None
    with tempfile.TemporaryFile() as waiting:
        plan = ImportPlan(NewRules(suite, rule_id), NewRuns(store.runs, waiting), store, name)
        _read(plan, files, skip_bad)
        try:
            rule_files = _write(plan, folder, suite is None, store, data or folder / "review")
        except MemoryError:
            raise UserError(f"{', '.join(map(str, files))}: {NO_MEMORY}\nNothing was imported.") from None
    lines = [f"Warning: {problem}" for problem in store.problems]
    lines += import_summary(plan, folder if suite is None else None, rule_files)
    if name and plan.runs.known:
        lines += not_counted(_superseded(Workspace(folder, data), plan.runs.known))
    if _brings_runs_under_general_rules(plan, suite):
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


def _read(plan: ImportPlan, files: Sequence[Path], skip_bad: bool) -> None:
    refused: list[Problem] = []
    for path in files:
        try:
            plan.take(read_file(path))
        except BadInput as error:
            refused += error.problems
        except MemoryError:
            refused.append(Problem(str(path), None, NO_MEMORY))
    _sort_by_place(plan.bad_rows, files)
    can_skip = plan.good_rows > 0 and not refused
    if refused or (plan.bad_rows and not (skip_bad and can_skip)):
        raise _refusal(plan.bad_rows, refused, can_skip)
    plan.finish()


def _sort_by_place(problems: list[Problem], files: Sequence[Path]) -> None:
    order = {str(path): place for place, path in enumerate(files)}
    problems.sort(key=lambda problem: (order.get(problem.file, 0), problem.line or 0))


def _refusal(bad_rows: list[Problem], refused_files: list[Problem], can_skip: bool) -> UserError:
    advice = f" Mend the {count(len(bad_rows), 'bad row')}, or give --skip-bad." if can_skip else ""
    return UserError("\n".join([*map(str, bad_rows + refused_files), f"Nothing was imported.{advice}"]))


def _write(plan: ImportPlan, folder: Path, is_new: bool, store: Store, data: Path) -> dict[str, Path]:
    """Returns the files of the rules, by id."""
    with ExitStack() as undo:
        if is_new:
            start_suite(folder, plan.settings or _new_settings(folder, plan), undo)
        rule_files = extend_suite(folder, plan.rules.rules.values(), plan.rules.cases, undo)
        _store(plan, store, data, undo)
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
        undo.callback(store.runs.file_of(store.runs.fresh[-1].id).unlink)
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
