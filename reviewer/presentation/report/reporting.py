"""Gathers what the report shows, and writes it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from reviewer.basics.credentials import keys_in
from reviewer.basics.records import now
from reviewer.exchange.labelling import CaseLabels
from reviewer.exchange.output_files import write_to
from reviewer.formats.key_removal import run_without_keys
from reviewer.model.totals.results import CaseResult, SuiteResult
from reviewer.model.verdict import Source
from reviewer.presentation import phrases
from reviewer.presentation.cautions import uncounted_notes
from reviewer.presentation.report.report_summary import summarise
from reviewer.presentation.report.run_cards import CaseRuns, case_runs
from reviewer.presentation.report.templating import render
from reviewer.workspace.lookup import find_rules
from reviewer.workspace.workspace import Workspace


def write_report(
    workspace: Workspace, place: Path | BinaryIO, by: Source = "people", rule_ids: Sequence[str] = ()
) -> SuiteResult:
    result = workspace.totals.of_suite(by, find_rules(workspace, rule_ids))
    suspects = workspace.suspects.find()
    page = render(
        suite=result,
        summary=summarise(result, suspects),
        suspects=suspects,
        notes=[*phrases.cautions(result), *uncounted_notes(workspace, result)],
        shown_rules={rule.rule.id for rule in result.rules},
        load_runs=partial(_load_runs, workspace),
        made_at=now(),
    )
    write_to(workspace, {place: map(str.encode, page)})
    return result


def _load_runs(workspace: Workspace, case: CaseResult) -> CaseRuns:
    runs, shown = workspace.runs_of(case.address), {*case.runs, *case.failed}
    labels = CaseLabels(workspace, case.address, runs, workspace.events_of(case.address))
    items = [labels.labelled(run, rule_id, standing) for run, rule_id, standing in labels if run in shown]
    without_keys = [replace(item, run=run_without_keys(item.run, keys_in(item.agent.parameters))) for item in items]
    return case_runs(case, without_keys)
