"""Gathers what the report shows, and writes it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from typing import BinaryIO

from reviewer.analysis.gate import gate
from reviewer.analysis.rules_in_play import cases_drawn_on
from reviewer.basics.records import now
from reviewer.exchange.output_files import write_to
from reviewer.model.totals.results import CaseResult
from reviewer.model.verdict import Source
from reviewer.presentation import gate_text, tally_text
from reviewer.presentation.report.evidence_gaps import evidence_gaps
from reviewer.presentation.report.hand_overs import hand_overs
from reviewer.presentation.report.mode_examples import shown_modes
from reviewer.presentation.report.page_contents import PageContents, cases_to_show, page_contents
from reviewer.presentation.report.rule_ranking import ranked_rules
from reviewer.presentation.report.run_cards import case_runs
from reviewer.presentation.report.ship_answer import ship_answer
from reviewer.presentation.report.templating import render
from reviewer.presentation.report.version_usage import version_usage
from reviewer.workspace.failure_modes import failure_modes
from reviewer.workspace.lookup import find_rules
from reviewer.workspace.workspace import Workspace


def write_report(
    workspace: Workspace,
    place: Path | BinaryIO,
    by: Source = "people",
    rule_ids: Sequence[str] = (),
    most_runs: float = inf,
) -> PageContents:
    gated = gate(workspace, by, find_rules(workspace, rule_ids))
    suspects = workspace.suspects.find()
    cases, to_show = cases_drawn_on(workspace, gated.result), cases_to_show(workspace, gated.result)
    ranking, routes = ranked_rules(workspace, gated), hand_overs(cases)
    noted = failure_modes(workspace, cases={case.address for case in to_show})
    modes = shown_modes(workspace, noted)
    contents = page_contents(to_show, ranking, routes, modes, most_runs)
    worst_first = replace(gated, rules=[rule.gate for rule in ranking])
    gaps = evidence_gaps(workspace, worst_first)
    ranked = {rule.rule.id: rule for rule in ranking}
    page = render(
        suite=gated.result,
        gate=gated,
        answer=ship_answer(workspace, worst_first, gaps, suspects),
        gaps=gaps,
        ranking=ranking,
        rules=[ranked[rule.rule.id] for rule in gated.result.rules],
        hand_overs=routes,
        noted=noted,
        modes=modes,
        versions=version_usage(workspace, cases),
        reviewers=_reviewers(workspace, to_show) if by == "people" else [],
        suspects=suspects,
        whose="" if by == "people" else f", by {tally_text.SOURCES[by]}",
        has_general_rules=bool(workspace.general_rules),
        notes=[*gate_text.suite_reasons(gated), *gate_text.notes(workspace, gated)],
        page=contents,
        load_runs=partial(case_runs, workspace, contents.runs),
        made_at=now(),
    )
    write_to(workspace, {place: map(str.encode, page)})
    return contents


def _reviewers(workspace: Workspace, cases: list[CaseResult]) -> list[str]:
    names: set[str] = set()
    for case in cases:
        for by_run in workspace.standings(case.address, only=case.runs).values():
            names.update(name for run in case.runs if run.id in by_run for name in by_run[run.id].opinions)
    return sorted(names)
