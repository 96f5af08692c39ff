"""Why a run deserves a look before the others."""

from reviewer.basics.text import percent
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.workspace.workspace import Workspace

LOW_CONFIDENCE = 0.8
FAILED, DISAGREE = 64, 8

Reasons = list[tuple[int, str]]  # each outweighs all the lighter ones together


def case_reasons(result: CaseResult) -> Reasons:
    found = []
    if len({run.behaviour for run in result.runs}) > 1:
        found.append((DISAGREE, "repeats disagree"))
    if result.case.difficulty == "hard":
        found.append((2, "hard case"))
    return found


def run_reasons(workspace: Workspace, result: CaseResult, run: RunSummary, checked: bool = True) -> Reasons:
    """Without `checked`, only what can be told without reading the run from disk."""
    found = []
    if run.status == "invalid":
        found.append((FAILED, "no valid turn"))
    elif checked and any(
        failure.certain and failure.check != "route" for failure in workspace.suggestions.failures(run)
    ):
        found.append((FAILED, "failed checks"))
    if workspace.suggestions.route(run) not in (None, result.case.route):
        found.append((32, "wrong route"))
    if run.score == "broken":
        found.append((16, "imported as failing"))
    elif workspace.store.judgements.taken and workspace.suggestions.verdict(run, "judge") == "broken":
        found.append((16, "the judge suggests broken"))
    if run.confidence is not None and run.confidence < LOW_CONFIDENCE:
        found.append((4, f"low confidence ({percent(run.confidence)})"))
    if result.stale and workspace.standing(run).stale:
        found.append((1, "stale verdict"))
    return found


def weight(reasons: Reasons) -> int:
    return sum([points for points, _ in reasons])
