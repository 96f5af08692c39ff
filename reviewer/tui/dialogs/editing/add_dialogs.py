"""Adds a rule or a case."""

from reviewer.basics.records import JsonObject
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Case
from reviewer.review import suite_editing
from reviewer.tui.dialogs.common.dialog import Dialog
from reviewer.tui.dialogs.common.form import Form
from reviewer.tui.dialogs.common.picker import Picker
from reviewer.tui.dialogs.editing.suite_forms import case_form, rule_form
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session


def add_dialog(session: Session) -> Dialog:
    rule = session.rule
    if rule is None:
        return _new_rule(session)
    options = {"case": f"A case for rule {rule.id}", "rule": "A rule"}
    return Picker("Add", options, lambda what: _new_case(session, rule.id) if what == "case" else _new_rule(session))


def _new_rule(session: Session) -> Form:
    def save(written: JsonObject) -> None:
        rule = suite_editing.add_rule(session.workspace, written)
        session.go(Cursor(rule.id))
        if rule.applies_to == "all":
            session.say(f"Added rule {rule.id}, which holds for every conversation. Press E to give it checks.", "kept")
        else:
            session.say(f"Added rule {rule.id}. Press a to give it a case, or d to have some drafted.", "kept")

    return rule_form("Add a rule", None, save)


def _new_case(session: Session, rule_id: str) -> Form:
    def save(written: JsonObject) -> None:
        filled = {key: value for key, value in written.items() if value}
        case = Case.model_validate({"id": filled.get("difficulty", "case"), **filled})
        case = suite_editing.add_case(session.workspace, rule_id, case)
        session.go(Cursor(rule_id, case.id))
        session.say(f"Added case {CaseAddress.of(rule_id, case.id)}. Press r to run it.", "kept")

    return case_form(f"Add a case to rule {rule_id}", None, save)
