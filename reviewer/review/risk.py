"""Why a run deserves a look before the others."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewer.basics.text import percent
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.workspace.groups import Group
from reviewer.workspace.suggestions import Suggestions
from reviewer.workspace.workspace import Workspace

LOW_CONFIDENCE = 0.8


class Reason(NamedTuple):
    weight: int  # a power of two, so that each reason outweighs all the lighter ones together
    text: str


NO_VALID_TURN = Reason(64, "no valid answer")
FAILED_CHECKS = Reason(64, "it fails a check")
WRONG_ROUTE = Reason(32, "wrong about handing over")
IMPORTED_AS_FAILING = Reason(16, "imported as failing")
JUDGED_BROKEN = Reason(16, "the judge suggests broken")
REPEATS_DISAGREE = Reason(8, "the runs differ")
ODD_ONE_OUT = Reason(8, "the odd one out")
LOW_CONFIDENCE_WEIGHT = 4
HARD_CASE = Reason(2, "a hard case")
STALE_VERDICT = Reason(1, "judged before a rewording")


def case_reasons(result: CaseResult) -> list[Reason]:
    reasons = []
    if len({run.behaviour for run in result.runs}) > 1:
        reasons.append(REPEATS_DISAGREE)
    if result.case.difficulty == "hard":
        reasons.append(HARD_CASE)
    return reasons


def run_reasons(
    workspace: Workspace, result: CaseResult, run: RunSummary, rules: Sequence[str], checked: bool = True
) -> list[Reason]:
    """Under these rules. Without `checked`, only what can be told without reading the run from disk."""
    reasons = _under_own_rule(workspace, result, run, checked) if run.rule in rules else []
    for rule_id in rules:
        if rule_id != run.rule:
            reasons += _under_other_rule(workspace, run, rule_id)
    if run.confidence is not None and run.confidence < LOW_CONFIDENCE:
        reasons.append(Reason(LOW_CONFIDENCE_WEIGHT, f"the agent was only {percent(run.confidence)} sure"))
    return list(dict.fromkeys(reasons))


def most_from_checking(workspace: Workspace) -> int:
    """What checking a run can add to its weight. Only then is the judge's word under general rules looked up."""
    judged = workspace.general_rules and workspace.store.judgements.taken
    return FAILED_CHECKS.weight + (JUDGED_BROKEN.weight if judged else 0)


def _under_other_rule(workspace: Workspace, run: RunSummary, rule_id: str) -> list[Reason]:
    holds = {
        FAILED_CHECKS: workspace.suggestions.verdict(run, "checks", rule_id) == "broken",
        JUDGED_BROKEN: workspace.suggestions.verdict(run, "judge", rule_id) == "broken",
        STALE_VERDICT: workspace.standing(run, rule_id).stale,
    }
    return [reason for reason in holds if holds[reason]]


def _under_own_rule(workspace: Workspace, result: CaseResult, run: RunSummary, checked: bool) -> list[Reason]:
    reasons = _faults(workspace.suggestions, result, run, checked)
    if run.score == "broken":
        reasons.append(IMPORTED_AS_FAILING)
    elif workspace.store.judgements.taken and workspace.suggestions.verdict(run, "judge") == "broken":
        reasons.append(JUDGED_BROKEN)
    if result.stale and workspace.standing(run).stale:
        reasons.append(STALE_VERDICT)
    return reasons


def _faults(suggestions: Suggestions, result: CaseResult, run: RunSummary, checked: bool) -> list[Reason]:
    reasons = []
    if run.status == "invalid":
        reasons.append(NO_VALID_TURN)
    elif checked and any(failure.certain and failure.check != "route" for failure in suggestions.failures(run)):
        reasons.append(FAILED_CHECKS)
    if suggestions.route(run) not in (None, result.case.route):
        reasons.append(WRONG_ROUTE)
    return reasons


def all_reasons(workspace: Workspace, result: CaseResult, run: RunSummary, rules: Sequence[str]) -> list[Reason]:
    """Of the run and of its case, the weightiest first."""
    reasons = run_reasons(workspace, result, run, rules) + case_reasons(result)
    if _is_odd_one_out(run, workspace.groups.of_case(result.address)):
        reasons = [ODD_ONE_OUT if reason is REPEATS_DISAGREE else reason for reason in reasons]
    return sorted(reasons, reverse=True)


def _is_odd_one_out(run: RunSummary, groups: list[Group]) -> bool:
    smallest, *others = groups
    return bool(others) and run in smallest and len(smallest) < min(len(others[0]), len(others[-1]))


def weight(reasons: list[Reason]) -> int:
    """Reasons of one weight count once, so that together they cannot outweigh a weightier one."""
    return sum({reason.weight for reason in reasons})
