"""Which runs a workbook asks about, and under which rules."""

from collections import Counter
from collections.abc import Collection

from reviewer.exchange.labelling import CaseLabels
from reviewer.model.labelled import LabelledRun
from reviewer.model.run_summary import RunSummary
from reviewer.workspace.workspace import Workspace

MOST_ROWS = 20_000
_HAS_VERDICT = "with a verdict already. For a second opinion, export every run (--all)"


def runs_that_count(workspace: Workspace, case: CaseLabels) -> list[RunSummary]:
    if case.address not in workspace.cases:
        return []
    return workspace.counting.runs(case.runs, workspace.cases[case.address][1]).whole


def questions(items: Collection[LabelledRun], again: bool, blind: bool, left_out: Counter[str]) -> list[LabelledRun]:
    """Of one run that counts. With `again`, a verdict is no reason to leave it out."""
    asked = []
    for item in items:
        # In a blind workbook, a row that is there only for someone's verdict would give that away.
        if not _applies(item) and (blind or item.rule is None or not item.standing.verdict):
            continue
        if item.flag and item.under_own_rule:
            left_out["of a case that is flagged as a wrong test"] += 1
        elif item.standing.verdict and not again:
            left_out[_HAS_VERDICT] += 1
        else:
            asked.append(item)
    return asked


def _applies(item: LabelledRun) -> bool:
    """By the rule alone, whatever people said."""
    if item.rule is None or not (item.under_own_rule or item.under_general_rule):
        return False
    return not item.rule.when or item.checked.verdict != "na"
