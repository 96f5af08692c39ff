"""Walks a JSON Schema: the schemas nested in it, and those that its $refs point at."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from reviewer.basics.records import JsonObject
from reviewer.suites.validation.mistake import Where

# Keywords that hold further schemas: for the same value, under names, and all of them.
SAME_VALUE = {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}
_BY_NAME = {"properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"}
NESTING = {
    *SAME_VALUE, *_BY_NAME, "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
    "additionalProperties", "unevaluatedProperties", "propertyNames",
}  # fmt: skip


class Subschema(NamedTuple):
    where: Where
    schema: Any  # an object or a boolean, unless it was written wrongly


def all_parts(root: JsonObject) -> dict[Where, JsonObject]:
    """The root and every schema object that can be reached from it, each under its place."""
    parts: dict[Where, JsonObject] = {}
    waiting = [Subschema((), root)]
    while waiting:
        where, part = waiting.pop()
        if isinstance(part, dict) and where not in parts:
            parts[where] = part
            waiting += subschemas(root, where, part, NESTING)
    return parts


def subschemas(root: JsonObject, where: Where, part: JsonObject, keywords: set[str]) -> Iterator[Subschema]:
    """Those directly under these keywords of the part, and the one that its $ref points at."""
    for key, value in part.items():
        if key in keywords:
            yield from _held_by((*where, key), value)
        elif key == "$ref" and (target := resolve(root, value)):
            yield target


def resolve(root: JsonObject, reference: object) -> Subschema | None:
    """What a $ref within the schema points at.

    The `referencing` package gives the target without its place, which a mistake's line and the search for loops need.
    """
    if not isinstance(reference, str) or reference.partition("/")[0] != "#":
        return None
    where: Where = ()
    target: Any = root
    for escaped in unquote(reference).split("/")[1:]:
        step = _step_into(target, escaped.replace("~1", "/").replace("~0", "~"))
        if step is None:
            return None
        where, target = (*where, step), target[step]
    return Subschema(where, target) if isinstance(target, dict | bool) else None


def as_index(step: str) -> int | None:
    return int(step) if re.fullmatch("[0-9]{1,9}", step) else None


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _held_by(keyword_place: Where, value: Any) -> list[Subschema]:
    if isinstance(value, list):
        return [Subschema((*keyword_place, place), item) for place, item in enumerate(value)]
    if isinstance(value, dict) and keyword_place[-1] in _BY_NAME:
        return [Subschema((*keyword_place, name), item) for name, item in value.items()]
    return [Subschema(keyword_place, value)]


def _step_into(container: object, step: str) -> str | int | None:
    """The step as a key or an index of the container, or None if it has no such member."""
    if isinstance(container, dict):
        return step if step in container else None
    index = as_index(step)
    if isinstance(container, list) and index is not None and index < len(container):
        return index
    return None
