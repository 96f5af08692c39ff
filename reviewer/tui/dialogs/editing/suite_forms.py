"""The forms for a rule and for a case."""

import re
from collections.abc import Callable

from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.model.suite import Case, Rule
from reviewer.presentation import phrases
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextBox, TextInput

ROUTES = {"agent": "Should not go to a person", "person": "Should go to a person"}
_HOLDS_FOR = {"cases": "Its own cases", "all": "Every conversation"}
_DIFFICULTIES = {"": "Not said", "easy": "Easy", "medium": "Medium", "hard": "Hard"}
_YAML_KEYS = {
    "Rule": "text",
    "Kind": "kind",
    "Title": "title",
    "Holds for": "applies_to",
    "Expected": "expect",
    "Human says": "turns",
    "Hand-over": "route",
    "Difficulty": "difficulty",
    "Situation": "situation",
}

Save = Callable[[JsonObject], None]


def rule_form(heading: str, rule: Rule | None, save: Save) -> Form:
    """`save` is given the YAML keys that changed, or all that are filled in for a new rule."""
    fields: dict[str, Field] = {
        "Rule": TextBox(rule.text if rule else ""),
        "Kind": Choice(phrases.KINDS, rule.kind if rule else None),
        "Title": TextInput(rule.title if rule else "", "Optional: a few words for the tree"),
        "Holds for": Choice(_HOLDS_FOR, rule.applies_to if rule else None),
    }
    note = "If you reword a rule, its verdicts stop counting until you put the words back." if rule else ""
    if rule and (rule.when or rule.checks):
        note += " To change its checks: Esc, then E."
    return _form(heading, fields, rule is None, save, note, needed="Rule")


def case_form(heading: str, case: Case | None, save: Save) -> Form:
    fields: dict[str, Field] = {
        "Expected": TextBox(case.expect if case else ""),
        "Human says": TextBox("\n---\n".join(case.turns) if case else ""),
        "Hand-over": Choice(ROUTES, case.route if case else None),
        "Difficulty": Choice(_DIFFICULTIES, case.difficulty if case else None),
        "Situation": TextInput(case.situation if case else "", "Optional: background that the agent never sees"),
    }
    if case is None:
        fields = {"Human says": fields["Human says"]} | fields  # a new case starts with its message
    note = "Put --- on a line between the human's messages. For checks: Esc, then E."
    if case and case.human:
        note = "“Human says” is the opening, and may be empty. For the goal and facts: Esc, then E."
        return _form(heading, fields, False, save, note, needed=None)
    return _form(heading, fields, case is None, save, note, needed="Human says")


def _form(heading: str, fields: dict[str, Field], new: bool, save: Save, note: str, needed: str | None) -> Form:
    at_first = {label: "" if new else field.value for label, field in fields.items()}

    def saved(values: Values) -> None:
        if needed and not values[needed].strip() and (new or at_first[needed]):
            raise UserError(f"“{needed}” cannot be empty.")
        changed = {_YAML_KEYS[label]: text for label, text in values.items() if text != at_first[label]}
        save({key: _yaml_value(key, text) for key, text in changed.items()})

    return Form(heading, fields, saved, note)


def _yaml_value(key: str, text: str) -> list[str] | str | None:
    if key != "turns":
        return text.strip() or None
    return [message.strip() for message in re.split(r"^---[ \t]*$", text, flags=re.MULTILINE) if message.strip()]
