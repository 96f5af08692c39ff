"""A person's changes to the suite. Each is checked, written and taken into the workspace, or refused whole."""

from collections.abc import Iterable
from pathlib import Path

from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import one_line
from reviewer.model.suite import Case, Rule
from reviewer.suites.edits import edit
from reviewer.suites.suite_files import read_source, require_in_place
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace

_FORM_KEYS = ("text", "kind", "title", "applies_to", "turns", "expect", "route", "difficulty", "situation")


class ChangedMeanwhile(UserError):
    """What the person was looking at changed on disk. They have now been told, so the same save goes through next."""


class FormEdit:
    """A rule or a case that is open in a form, while its file may change outside the app."""

    def __init__(self, workspace: Workspace, rule: Rule, case: Case | None) -> None:
        self._workspace, self._rule_id, self._case_id = workspace, rule.id, case.id if case else None
        self._seen: dict[str, object] = dict(case or rule)

    def save(self, changes: JsonObject) -> None:
        """An outside change to any other field is kept."""
        if changes:
            self._require_unchanged(changes)
            change(self._workspace, self._rule_id, self._case_id, changes)

    def require_all_unchanged(self) -> None:
        """For when saving also vouches for the fields that were left alone."""
        self._require_unchanged(key for key in _FORM_KEYS if key in self._seen)

    def _require_unchanged(self, keys: Iterable[str]) -> None:
        current = dict(edit.on_disk(self._workspace.folder, self._rule_id, self._case_id))
        changed = {key: current[key] for key in keys if current[key] != self._seen[key]}
        if changed:
            self._seen |= changed
            lines = "".join(f"{key}: {_in_words(value)}\n" for key, value in changed.items())
            raise ChangedMeanwhile(
                f"Not saved: the file changed on disk meanwhile, and now has\n{lines}"
                "Ctrl+S again saves what you typed over it. Esc keeps the file as it is."
            )


def _in_words(value: object) -> str:
    return one_line(" --- ".join(value) if isinstance(value, list) else str(value or "(nothing)"), 300)


def free_rule_id(contents: Contents) -> str:
    """Skips the ids of deleted rules that still have runs, so that a new rule does not inherit their verdicts."""
    with_runs = {run.rule for run in contents.summaries.values()}
    return edit.next_rule_id(with_runs | {rule.id for rule in contents.suite.rules})


def add_rule(workspace: Workspace, written: JsonObject) -> Rule:
    workspace.refresh()
    rule_id = free_rule_id(workspace)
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
