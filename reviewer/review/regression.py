"""What a person asks of a pinned case: which turn it starts at, and what a good answer there is."""

from collections.abc import Iterable

from reviewer.basics.errors import UserError
from reviewer.model.check import Check
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Route
from reviewer.model.verdict import Event
from reviewer.review.faults import faults
from reviewer.review.suite_editing import add_case
from reviewer.suites.parsing.typed_checks import typed_checks
from reviewer.suites.validation.declarations import Declarations
from reviewer.suites.validation.rule_validation import case_mistakes
from reviewer.workspace.workspace import Workspace


def turn_at_fault(workspace: Workspace, run: RunSummary, rule_id: str) -> int | None:
    """By people's word, and else by a machine's."""
    named = [event.turn for event in _broken_verdicts(workspace, run, rule_id) if event.turn]
    suspected = [fault.turn for fault in faults(workspace, run, rule_id) if fault.turn]
    return min(named or suspected, default=None)


def own_correction(workspace: Workspace, run: RunSummary, rule_id: str, turn: int) -> str:
    """The reviewer's own, as an expectation. Empty if they gave none for this turn."""
    given = workspace.standing(run, rule_id).opinions.get(workspace.reviewer)
    if given is None or given.turn != turn or not given.has_correction:
        return ""
    return f"Something like: {' '.join(filter(None, [given.correction, given.corrected_calls]))}"


def checks_to_offer(workspace: Workspace, run: RunSummary, turn: int) -> list[Check]:
    """One for each tool that the turn called, in case that call was the mistake."""
    turns = workspace.run(run.id).turns
    calls = turns[turn - 1].tool_calls if turn <= len(turns) else []
    return [Check(not_called=name) for name in dict.fromkeys(call.name for call in reversed(calls))]


def require_free(workspace: Workspace, rule_id: str, case_id: str | None) -> None:
    rule = next((rule for rule in workspace.suite.rules if rule.id == rule_id), None)
    if rule and any(case.id == case_id for case in rule.cases):
        raise UserError(f"Rule {rule_id} already has a case named {case_id!r}. Choose another name.")


def save_pinned(
    workspace: Workspace,
    rule_id: str,
    case: Case,
    case_id: str | None,
    expect: str,
    checks: Iterable[str],
    route: Route | None,
) -> Case:
    """`checks` are as the person typed them. Raises UserError, with nothing saved, if one is no good."""
    require_free(workspace, rule_id, case_id)
    asked = {
        "id": case_id or "pinned",
        "expect": expect.strip(),
        "expect_by": "person" if expect.strip() and case.written_by != "person" else None,
        "checks": [check for text in checks for check in typed_checks(text)],
        "route": route or case.route,
    }
    case = case.model_copy(update=asked)
    # Saving would refuse these too, but by lines that were never written.
    mistake = next(case_mistakes(case, Declarations(workspace.suite)), None)
    if mistake:
        raise UserError(f"Not pinned. {mistake.message}")
    return add_case(workspace, rule_id, case)


def _broken_verdicts(workspace: Workspace, run: RunSummary, rule_id: str) -> list[Event]:
    return [event for event in workspace.standing(run, rule_id).opinions.values() if event.verdict == "broken"]
