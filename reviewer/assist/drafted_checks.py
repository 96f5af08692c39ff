"""Which of the checks that a model drafts are fit to keep."""

from typing import Any

from reviewer.agents.failures import Invalid
from reviewer.basics.records import JsonObject
from reviewer.model.check import Check
from reviewer.model.checking.values import steps
from reviewer.model.suite import Suite
from reviewer.suites.validation.check_validation import check_mistakes
from reviewer.suites.validation.declarations import Declarations


def usable_check(suite: Suite, drafted: JsonObject) -> Check | None:
    """None for a check that the suite would refuse, or that no good answer could be expected to pass."""
    path, operator, value = drafted["path"].strip(), drafted["operator"], drafted["value"]
    declared = Declarations(suite)
    if operator == "called":
        return Check(called=value) if value in declared.tools else None
    if isinstance(value, str):
        value = value.strip()
    if not _is_allowed_form(path, operator, value):
        return None
    check = Check.model_validate({"path": path, operator: value})
    if any(check_mistakes(check, declared)):
        return None
    if operator in ("is", "is_not") and not _fits_the_profile(suite, path, value):
        return None
    return check


def _is_allowed_form(path: str, operator: str, value: Any) -> bool:
    """A reply may only be searched for words. A field of the profile takes any operator."""
    if path == "reply":
        return operator in ("has", "lacks") and not isinstance(value, bool)
    if operator == "empty" and not isinstance(value, bool):
        return False
    return path.startswith("profile.")


def _fits_the_profile(suite: Suite, path: str, value: Any) -> bool:
    """Whether the profile's schema allows this value in one of its own fields. Deeper ones are let through."""
    from reviewer.agents.answers.schema_checker import SchemaChecker

    _, field, *deeper = steps(path)
    schema = {key: part for key, part in (suite.profile_schema or {}).items() if key != "required"}
    try:
        return bool(deeper) or SchemaChecker(schema, "profile").checked({field: value}) is not None
    except Invalid:
        return False
