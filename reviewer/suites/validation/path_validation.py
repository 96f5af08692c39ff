"""Whether a path such as profile.skills[0] can lead to a value in a turn."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.model.checking.values import steps
from reviewer.suites.validation.mistake import quoted, suggestion
from reviewer.suites.validation.schema_parts import as_index, as_list, resolve

_TURN_FIELDS = ("profile", "reply", "route", "confidence")
_BRANCHES = ("allOf", "anyOf", "oneOf", "then", "else")
# Keywords that say what is inside a value, and those that limit what kind of value it is.
_ABOUT_CONTENTS = {
    *_BRANCHES, "$ref", "properties", "patternProperties", "additionalProperties", "items", "prefixItems",
}  # fmt: skip
_ABOUT_KIND = {"type", "enum", "const", "properties", "items"}


class UnknownStep(NamedTuple):
    place: int
    choices: list[str]  # the names that the schema has there


def path_fault(path: str, profile: JsonObject | None) -> str | None:
    """`profile` is the profile's schema, or None if the suite has no profile."""
    first, *rest = steps(path)
    if first not in _TURN_FIELDS:
        return f"{quoted(path)} is not in a turn. {_advice_on_first_step(path, first, profile or {})}"
    if first != "profile":
        return f"{quoted(path)} is not in a turn: {first} has no parts. Write {quoted(first)}." if rest else None
    if profile is None:
        return f'{quoted(path)} needs a profile, and the suite has none. Add "profile" to suite.yaml.'
    return _profile_field_fault(path, rest, profile)


def _advice_on_first_step(path: str, first: str, profile: JsonObject) -> str:
    fields = [f"profile.{name}" for name in _property_names(_alternatives(profile, [profile]))]
    meant = f"profile.{first}" if f"profile.{first}" in fields else path
    return suggestion(meant, [*_TURN_FIELDS, *fields])


def _profile_field_fault(path: str, field_steps: Sequence[str], profile: JsonObject) -> str | None:
    unknown = first_unknown_step(field_steps, profile)
    if unknown is None:
        return None
    reached = ".".join(["profile", *field_steps[: unknown.place]])
    advice = (
        suggestion(field_steps[unknown.place], unknown.choices, f"{reached}.") or f"Did you mean {quoted(reached)}?"
    )
    return f"{quoted(path)} is not in the profile's schema. {advice}"


def first_unknown_step(way: Sequence[str], root: JsonObject) -> UnknownStep | None:
    """Where the steps leave what the schema describes, if they do."""
    schemas: list[Any] = [root]
    for place, step in enumerate(way):
        parts = _alternatives(root, schemas)
        schemas = _one_step_down(parts, step) if step else []
        if not schemas:
            return UnknownStep(place, _property_names(parts))
    return None


def _alternatives(root: JsonObject, schemas: list[Any]) -> list[JsonObject]:
    """These schemas, and all others that they apply to the same value."""
    by_identity: dict[int, JsonObject] = {}
    waiting = list(schemas)
    while waiting:
        part = waiting.pop()
        if part is True:
            part = {}
        if isinstance(part, dict) and id(part) not in by_identity:
            by_identity[id(part)] = part
            waiting += [branch for key in _BRANCHES for branch in as_list(part.get(key, []))]
            if target := resolve(root, part.get("$ref")):
                waiting.append(target.schema)
    return list(by_identity.values())


def _one_step_down(parts: list[JsonObject], step: str) -> list[Any]:
    """The schemas that the value at this key or index may have. As in JSON Schema, True allows any value."""
    schemas: list[Any] = []
    index = as_index(step)
    for part in parts:
        schemas += _property_schemas(part, step)
        if index is not None:
            schemas.append(_item_schema(part, index))
        if "object" in as_list(part.get("type")) and _ABOUT_CONTENTS.isdisjoint(part):
            schemas.append(True)
    if all(_ABOUT_KIND.isdisjoint(part) for part in parts):
        schemas.append(True)
    return [schema for schema in schemas if schema is not False]


def _property_schemas(part: JsonObject, name: str) -> list[Any]:
    """Unlike in the standard, an object has only the properties that it lists, unless it says that it has others."""
    schemas = [schema for pattern, schema in _by_name(part, "patternProperties").items() if re.search(pattern, name)]
    if name in _by_name(part, "properties"):
        schemas.append(part["properties"][name])
    return schemas or [part.get("additionalProperties", False)]


def _item_schema(part: JsonObject, index: int) -> Any:
    items = part.get("items", "array" in as_list(part.get("type")))
    if isinstance(items, list):  # how older drafts write prefixItems
        leading, others = items, False
    else:
        leading, others = as_list(part.get("prefixItems", [])), items
    return leading[index] if index < len(leading) else others


def _property_names(parts: list[JsonObject]) -> list[str]:
    return [name for part in parts for name in _by_name(part, "properties")]


def _by_name(part: JsonObject, keyword: str) -> JsonObject:
    """An older draft leaves parts of a schema unchecked, so they may hold anything."""
    value = part.get(keyword)
    return value if isinstance(value, dict) else {}
