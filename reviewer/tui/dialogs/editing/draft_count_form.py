"""Asks how many cases a model should draft for a rule."""

from collections.abc import Callable

from reviewer.assist.drafting_cases import cases_wanted
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.suite import Rule
from reviewer.tui.dialogs.common.dialog import NextScreen
from reviewer.tui.dialogs.common.form import Form, Values
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.workspace.workspace import Workspace

_USUAL = 3


def draft_count_form(workspace: Workspace, rule: Rule, draft: Callable[[int], NextScreen]) -> Form:
    def save(values: Values) -> NextScreen:
        typed = values["How many"].strip()
        if not (typed.isdecimal() and len(typed) < 4 and 1 <= int(typed) <= 100):
            raise UserError("Give a number from 1 to 100.")
        return draft(int(typed))

    offered, note = _USUAL, "For cases like a run that you marked broken: Esc, then d on that run."
    if wanted := cases_wanted(workspace, rule):
        missing, level = wanted
        note = f"With {count(missing, 'more case')}, and all decided, the rule would count as {level}. {note}"
        offered = missing if rule.cases else _USUAL
    return Form(f"Draft cases for rule {rule.id}", {"How many": TextInput(str(offered))}, save, note, verb="draft")
