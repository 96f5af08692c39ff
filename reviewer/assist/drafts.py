"""A person's decision on each of a model's drafts."""

from dataclasses import dataclass

from reviewer.basics.errors import UserError
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Case, Rule
from reviewer.review import suite_editing
from reviewer.suites.edits import edit
from reviewer.workspace.workspace import Workspace


@dataclass(frozen=True)
class Draft:
    rule: Rule
    case: Case | None = None  # None if the draft is the rule itself

    @property
    def address(self) -> str:
        return CaseAddress.of(self.rule.id, self.case.id) if self.case else self.rule.id


@dataclass(frozen=True)
class Decision:
    """What `take_back` needs."""

    draft: Draft  # as it stood when it was decided
    accepted: bool


def pending_drafts(workspace: Workspace) -> list[Draft]:
    """In the suite's order, each rule ahead of its cases."""
    return [Draft(rule, case) for rule in workspace.suite.rules for case in (None, *rule.cases) if (case or rule).draft]


def accept(workspace: Workspace, draft: Draft) -> Decision:
    """It stays the model's writing. A rule's draft cases are decided one by one, after it."""
    draft = _as_it_stands(workspace, draft)
    _set_draft(workspace, draft, False)
    return Decision(draft, accepted=True)


def reject(workspace: Workspace, draft: Draft) -> Decision:
    """Removes it from the suite. A rule takes its cases along."""
    draft = _as_it_stands(workspace, draft)
    if draft.case:
        edit.remove_case(workspace.folder, draft.rule.id, draft.case.id)
    else:
        edit.remove_rule(workspace.folder, draft.rule.id)
    workspace.refresh()
    return Decision(draft, accepted=False)


def take_back(workspace: Workspace, decision: Decision) -> None:
    """Makes it a draft again. A rejected one gets a new id if its own has been taken since."""
    rule, case = decision.draft.rule, decision.draft.case
    if decision.accepted:
        return _set_draft(workspace, decision.draft, True)
    workspace.refresh()
    holder = next((other for other in workspace.suite.rules if other.id == rule.id), None)
    if case:
        case = case.model_copy(update={"id": edit.free_case_id(holder or rule, case.id)})
        edit.add_cases(workspace.folder, rule.id, [case])
    else:
        rule = rule.model_copy(update={"id": suite_editing.free_rule_id(workspace)}) if holder else rule
        edit.add_rule(workspace.folder, rule)
    workspace.refresh()
    return None


def _as_it_stands(workspace: Workspace, draft: Draft) -> Draft:
    """It may have been edited since it was listed, or accepted: then it must not be removed as a draft."""
    workspace.refresh()
    for found in pending_drafts(workspace):
        if found.address == draft.address:
            return found
    raise UserError(f"{'Case' if draft.case else 'Rule'} {draft.address} is no longer a draft.")


def _set_draft(workspace: Workspace, draft: Draft, value: bool) -> None:
    suite_editing.change(
        workspace, draft.rule.id, draft.case.id if draft.case else None, {"draft": value or edit.REMOVE}
    )
