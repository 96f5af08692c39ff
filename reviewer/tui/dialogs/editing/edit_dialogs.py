"""Edits what is under the cursor, in a form or as YAML."""

from reviewer.basics.errors import BadInput, UserError
from reviewer.basics.records import JsonObject
from reviewer.review import suite_editing
from reviewer.tui.dialogs.common.dialog import Dialog
from reviewer.tui.dialogs.editing.source_editor import SourceEditor
from reviewer.tui.dialogs.editing.suite_forms import case_form, rule_form
from reviewer.tui.state.session import Session


def edit_dialog(session: Session) -> Dialog:
    rule, result = session.rule, session.result
    if rule is None:
        return source_dialog(session)
    form_edit = suite_editing.FormEdit(session.workspace, rule, result.case if result else None)

    def save(changes: JsonObject) -> None:
        form_edit.save(changes)
        session.say("Saved." if changes else "Nothing was changed.", "kept")

    if result is None:
        return rule_form(f"Edit rule {rule.id}", rule, save)
    return case_form(f"Edit case {result.address}", result.case, save)


def source_dialog(session: Session) -> SourceEditor:
    path, before, line = suite_editing.source(session.workspace, session.cursor.rule, session.cursor.case)

    def save(after: str) -> None:
        nonlocal before
        on_disk = suite_editing.text_on_disk(session.workspace, path)
        if on_disk != before:
            before = on_disk  # so the next save goes through
            raise suite_editing.ChangedMeanwhile(
                f"Not saved: {path.name} changed on disk meanwhile. Ctrl+S replaces that with your text."
            )
        try:
            suite_editing.save_source(session.workspace, path, before, after)
        except BadInput as error:
            raise UserError(session.within_suite(error)) from error
        session.say(f"Saved {path.name}.", "kept")

    return SourceEditor(path, before, line, save, busy=bool(session.batches))
