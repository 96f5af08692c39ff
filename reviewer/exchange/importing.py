"""Brings transcripts, cases and exports into a suite: all of the files, or nothing."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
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
from reviewer.exchange.import_scratch import scratch_space
from reviewer.exchange.import_summary import dry_run_summary, import_summary, not_counted, rules_that_apply
from reviewer.formats.key_removal import agent_without_keys
from reviewer.formats.readers.limits import NO_MEMORY
from reviewer.formats.readers.sources.sheet_columns import ColumnFlags
from reviewer.model.checking.checks import check_run
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.suite import Suite
from reviewer.model.verdict import RunVerdict
from reviewer.storage.store import Store
from reviewer.suites.edits.extend import extend_suite, remove_if_empty, start_suite, try_extending
from reviewer.suites.suite_files import is_suite, shown
from reviewer.workspace.badly_played import marks_in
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
    with scratch_space() as scratch:
        plan = ImportPlan(NewRules(suite, rule_id, scratch), NewRuns(store.runs, scratch), store, name, scratch)
        reading = ImportReading(plan, Inputs(files, folder, data), ColumnFlags(columns or {}))
        reading.read(skip_bad)
        if not reading.is_good(skip_bad):
            raise UserError("\n".join(why_refused(reading)))
        plan.finish()
        lines = [*map("Warning: {}".format, store.problems), *what_was_read(reading)]
        settings = suite or plan.settings or _new_settings(folder, plan)
        try:
            if dry_run:
                try_extending(folder, plan.rules.rules.values(), plan.rules.cases)
                return [*lines, *dry_run_summary(plan, new_suite), *preview(reading)]
            rule_files = _write(plan, folder, None if suite else settings, store, data)
        except MemoryError:
            raise UserError(f"{', '.join(map(str, files))}: {NO_MEMORY}\nNothing was imported.") from None
        lines += import_summary(plan, new_suite, rule_files)
        if name and plan.runs.known:
            lines += not_counted(_superseded(Workspace(folder, data), plan.runs.known))
        if by_rule := _under_general_rules(plan, settings, suite):
            lines += rules_that_apply(by_rule, folder)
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
    is_json = plan.runs.has_json_turns or plan.rules.expect_a_hand_over
    return Suite(name=folder.name.strip() or "Imported", replies=None if is_json else "text")


def _write(plan: ImportPlan, folder: Path, new: Suite | None, store: Store, data: Path | None) -> dict[str, Path]:
    """`new` has the settings of a suite that is to be made. Returns the files of the new rules, by id."""
    with ExitStack() as undo:
        if new:
            start_suite(folder, new, undo)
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
        undo.callback(store.runs.add_unread(iter(plan.runs), plan.runs.agents.values()).unlink)
    if plan.events:
        store.verdicts.add_stamped(list(plan.events.values()), plan.wordings)


def _under_general_rules(
    plan: ImportPlan, settings: Suite, before: Suite | None
) -> dict[str, Counter[RunVerdict | None]]:
    """What the checks of each make of the new runs. Empty if there are no such rules, or no whole runs."""
    rules = [*(before.rules if before else []), *plan.rules.rules.values()]
    general = [rule for rule in rules if rule.applies_to == "all" and not rule.draft]
    badly_played = marks_in(plan.events.values())
    by_rule: defaultdict[str, Counter[RunVerdict | None]] = defaultdict(Counter)
    for run in plan.runs if general else ():
        if run.status != "failed" and run.id not in badly_played:
            agent = plan.runs.agents.get(run.agent)
            facts = ConversationFacts(settings, run, bool(agent and agent.is_imported))
            for rule in general:
                by_rule[rule.id][check_run(facts, rule, None).verdict if rule.when or rule.checks else None] += 1
    return by_rule


def _superseded(contents: Contents, run_ids: Container[str]) -> Counter[str]:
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
