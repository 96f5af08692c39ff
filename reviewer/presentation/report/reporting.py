"""Gathers what the report shows, and writes it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from reviewer.basics.credentials import keys_in
from reviewer.basics.records import now
from reviewer.exchange.labelling import CaseLabels
from reviewer.exchange.output_files import write_to
from reviewer.formats.key_removal import run_without_keys
from reviewer.model.labelled import LabelledRun
from reviewer.model.totals.results import CaseResult, SuiteResult
from reviewer.model.verdict import Source
from reviewer.presentation.cautions import uncounted_notes
from reviewer.presentation.report.report_page import document
from reviewer.workspace.lookup import find_rules
from reviewer.workspace.workspace import Workspace


def write_report(
    workspace: Workspace, place: Path | BinaryIO, by: Source = "people", rule_ids: Sequence[str] = ()
) -> SuiteResult:
    def runs_of(case: CaseResult) -> list[LabelledRun]:
        runs, shown = workspace.runs_of(case.address), {*case.runs, *case.failed}
        labels = CaseLabels(workspace, case.address, runs, workspace.events_of(case.address))
        items = [labels.labelled(run, rule_id, standing) for run, rule_id, standing in labels if run in shown]
        return [replace(item, run=run_without_keys(item.run, keys_in(item.agent.parameters))) for item in items]

    result = workspace.totals.of_suite(by, find_rules(workspace, rule_ids))
    notes, today = uncounted_notes(workspace, result), now().partition("T")[0]
    write_to(workspace, {place: map(str.encode, document(result, workspace.suspects.find(), notes, runs_of, today))})
    return result
