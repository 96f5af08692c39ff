"""A person's changes to the suite. Each is checked, written and taken into the workspace, or refused whole."""

from pathlib import Path

from reviewer.domain.base import JsonObject
from reviewer.domain.errors import UserError
from reviewer.domain.suite import Case, Rule
from reviewer.review.workspace import Workspace
from reviewer.suites import edit
from reviewer.suites.files import read_source, require_in_place


def add_rule(workspace: Workspace, written: JsonObject) -> Rule:
    workspace.refresh()
    # Runs and verdicts outlive a deleted rule, and must not pass to a new one with its number.
    past = [Rule(id=id, kind="may", text="") for id in {run.rule for run in workspace.summaries.values()}]
    rule_id = edit.next_rule_id(workspace.suite.model_copy(update={"rules": [*workspace.suite.rules, *past]}))
    rule = Rule.model_validate({"id": rule_id} | {key: value for key, value in written.items() if value})
    edit.add_rule(workspace.folder, rule)
    workspace.refresh()
    return rule


def add_case(workspace: Workspace, rule_id: str, case: Case) -> Case:
    """If its id is taken, it gets a number after it."""
    workspace.refresh()
    rule = next((rule for rule in workspace.suite.rules if rule.id == rule_id), None)
    if rule is None:
        raise UserError(f"Rule {rule_id} is no longer in the suite.")
    case = case.model_copy(update={"id": edit.free_case_id(rule, case.id)})
    edit.add_cases(workspace.folder, rule_id, [case])
    workspace.refresh()
    return case


def change(workspace: Workspace, rule_id: str, case_id: str | None, changes: JsonObject) -> None:
    if not changes:
        return
    if case_id is None:
        edit.update_rule(workspace.folder, rule_id, changes)
    else:
        edit.update_case(workspace.folder, rule_id, case_id, changes)
    workspace.refresh()


def source(workspace: Workspace, rule_id: str | None, case_id: str | None) -> tuple[Path, str, int]:
    """The file that holds a rule, its text, and the line to start at. With no rule, suite.yaml."""
    if rule_id is None:
        return edit.settings_source(workspace.folder)
    return edit.rule_source(workspace.folder, rule_id, case_id)


def text_on_disk(workspace: Workspace, path: Path) -> str:
    require_in_place(workspace.folder)
    return read_source(workspace.folder, path).text


def save_source(workspace: Workspace, path: Path, before: str, after: str) -> None:
    edit.save_source(workspace.folder, path, before, after)
    workspace.refresh()
