"""Gathers what the report shows, and writes it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from reviewer.domain.base import now
from reviewer.domain.credentials import keys_in
from reviewer.domain.labelled import LabelledRun
from reviewer.domain.results import CaseResult, SuiteResult
from reviewer.domain.verdict import Source
from reviewer.exchange.keys import run_without_keys
from reviewer.exchange.report.page import document
from reviewer.review.cautions import uncounted_notes
from reviewer.review.lookup import find_rules
from reviewer.review.outbound.labelling import CaseLabels
from reviewer.review.outbound.output import write_to
from reviewer.review.results import suite_result
from reviewer.review.suspects import suspects
from reviewer.review.workspace import Workspace


def write_report(
    workspace: Workspace, place: Path | BinaryIO, by: Source = "people", rule_ids: Sequence[str] = ()
) -> SuiteResult:
    def runs_of(case: CaseResult) -> list[LabelledRun]:
        runs, shown = workspace.runs_of(case.rule.id, case.case.id), {*case.runs, *case.failed}
        labels = CaseLabels(workspace, case.address, runs, workspace.events_of(case.address))
        items = [labels.labelled(run, rule_id, standing) for run, rule_id, standing in labels if run in shown]
        return [replace(item, run=run_without_keys(item.run, keys_in(item.agent.parameters))) for item in items]

    result = suite_result(workspace, by, find_rules(workspace, rule_ids))
    notes, today = uncounted_notes(workspace, result), now().partition("T")[0]
    write_to(workspace, {place: map(str.encode, document(result, suspects(workspace), notes, runs_of, today))})
    return result
