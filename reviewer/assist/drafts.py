"""A person's decision on each of a model's drafts and a hunt's finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json
from reviewer.model.address import CaseAddress
from reviewer.model.check import Check
from reviewer.model.checking.checks import check_run
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.checking.failure import Failure
from reviewer.model.run import Run
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Rule
from reviewer.model.verdict import Suggestion
from reviewer.model.verdict_identity import Wording
from reviewer.review import suite_editing
from reviewer.suites.edits import edit
from reviewer.workspace.contents import Contents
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


class FindRun(NamedTuple):
    run: Run
    suggestion: Suggestion | None
    failures: list[Failure]

    @property
    def looks_broken(self) -> bool:
        return self.suggestion is not None and self.suggestion.verdict == "broken"


def pending_drafts(contents: Contents) -> list[Draft]:
    """In the suite's order, each rule ahead of its cases."""
    rules = contents.suite.rules
    return [Draft(rule, case) for rule in rules for case in (None, *rule.draft_cases) if (case or rule).draft]


def runs_of_find(contents: Contents, rule: Rule, case: Case) -> list[FindRun]:
    """Those that break the rule first. None once the case has been edited to say something else."""
    stored = contents.runs_of(CaseAddress.of(rule.id, case.id))
    whole = [run for run in stored if run.input == case.input and run.status != "failed"]
    return sorted((_find_run(contents, rule, case, run) for run in whole), key=lambda each: not each.looks_broken)


def _find_run(contents: Contents, rule: Rule, case: Case, summary: RunSummary) -> FindRun:
    """The workspace makes no suggestion for a draft's runs, so the checks and the judge's word are looked up here."""
    run = contents.run(summary.id)
    checked = check_run(ConversationFacts(contents.suite, run, False), rule, case)
    judged = contents.store.judgements.of(Wording.of(rule, case).id, summary.output)
    suggestion = judged[0].suggestion if judged and checked.verdict != "broken" else checked.suggestion
    return FindRun(run, suggestion, checked.failures)


def proposal_lines(rule: Rule) -> Iterator[tuple[str, str]]:
    """What accepting a drafted rule would set to work, each under a label."""
    if rule.applies_to == "all":
        yield "Applies to", "every conversation"
    yield from (("Only when", check_text(check)) for check in rule.when)
    yield from (("Check", check_text(check)) for check in rule.checks)


def check_text(check: Check) -> str:
    return as_json(check.model_dump(by_alias=True, exclude_unset=True))


def accept(workspace: Workspace, draft: Draft) -> Decision:
    """It stays the model's writing. A rule's draft cases are decided one by one, after it."""
    draft = _as_it_stands(workspace, draft)
    _change(workspace, draft, {"draft": edit.REMOVE})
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
    if decision.accepted:
        _change(workspace, decision.draft, {"draft": True})
    else:
        _put_back(workspace, decision.draft)


def _put_back(workspace: Workspace, rejected: Draft) -> None:
    workspace.refresh()
    rule, case = rejected.rule, rejected.case
    in_suite = next((other for other in workspace.suite.rules if other.id == rule.id), None)
    if case:
        case = case.model_copy(update={"id": edit.free_case_id(in_suite or rule, case.id)})
        edit.add_cases(workspace.folder, rule.id, [case])
    else:
        if in_suite:
            rule = rule.model_copy(update={"id": suite_editing.free_rule_id(workspace)})
        edit.add_rule(workspace.folder, rule)
    workspace.refresh()


def _as_it_stands(workspace: Workspace, draft: Draft) -> Draft:
    """It may have been edited since it was listed, or accepted: then it must not be removed as a draft."""
    workspace.refresh()
    for current in pending_drafts(workspace):
        if current.address == draft.address:
            return current
    raise UserError(f"{'Case' if draft.case else 'Rule'} {draft.address} is no longer a draft.")


def _change(workspace: Workspace, draft: Draft, changes: JsonObject) -> None:
    case_id = draft.case.id if draft.case else None
    suite_editing.change(workspace, draft.rule.id, case_id, changes)
