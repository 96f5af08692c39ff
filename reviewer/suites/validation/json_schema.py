"""Checks a JSON Schema: that it is valid, stays within its file, and can be applied in reasonable time."""

import re
from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any
from urllib.parse import unquote

from reviewer.basics.records import JsonObject
from reviewer.basics.text import nearest, one_line, visible
from reviewer.suites.validation.mistake_wording import Mistake, Where, quoted, suggestion
from reviewer.suites.validation.patterns import schema_pattern_fault

MAX_BRANCHES = 10_000

_TYPES = ("string", "integer", "number", "boolean", "null", "array", "object")
_IN_PLACE = {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}
_BY_NAME = {"properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"}
_NESTING = {
    *_IN_PLACE, *_BY_NAME, "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
    "additionalProperties", "unevaluatedProperties", "propertyNames",
}  # fmt: skip
_KEYWORDS = {
    *_NESTING, "$ref", "$id", "$schema", "$anchor", "$comment", "type", "enum", "const", "required", "title",
    "description", "default", "example", "examples", "format", "pattern", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "minContains",
    "maxContains", "minProperties", "maxProperties", "dependentRequired",
}  # fmt: skip

# Importing jsonschema takes longer than reading a whole suite. A schema of only these keywords does without it.
_PLAINLY_VALID: dict[str, Callable[[Any], bool]] = {
    "type": lambda value: value in _TYPES or (_distinct_texts(value) and bool(value)),
    "properties": lambda value: isinstance(value, dict) and all(isinstance(part, dict) for part in value.values()),
    "items": lambda value: isinstance(value, dict),
    "additionalProperties": lambda value: isinstance(value, dict | bool),
    "required": lambda value: _distinct_texts(value),
    "enum": lambda value: isinstance(value, list),
    **dict.fromkeys(("title", "description", "format"), lambda value: isinstance(value, str)),
    **dict.fromkeys(("minimum", "maximum"), lambda value: type(value) in (int, float)),
    **dict.fromkeys(("minItems", "maxItems", "minLength", "maxLength"), lambda n: type(n) is int and n >= 0),
}


def schema_mistakes(root: JsonObject) -> Iterator[Mistake]:
    """For a schema that describes an object: a profile, or a tool's arguments."""
    parts = _parts(root)
    found = [((*where, *at), message) for where, part in parts.items() for at, message in _own(part, where, root)]
    yield from found
    if not all(_PLAINLY_VALID.get(key, _never)(value) for part in parts.values() for key, value in part.items()):
        reported = {where for where, _ in found}
        yield from (mistake for mistake in _against_standard(root, parts) if mistake[0] not in reported)
    yield from _endless(root, parts)
    if root and not found and ("object" not in as_list(root.get("type", "object")) or not _KEYWORDS & root.keys()):
        yield (
            ("type",),
            'This schema must describe an object. Write "type: object", with the fields under "properties".',
        )


def resolve(root: JsonObject, reference: Any) -> tuple[Where, Any] | None:
    """What a $ref within the schema points at."""
    if not isinstance(reference, str) or not (reference == "#" or reference.startswith("#/")):
        return None
    where: Where = ()
    target: Any = root
    for step in unquote(reference).split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(target, list) and re.fullmatch("[0-9]{1,9}", key) and int(key) < len(target):
            where, target = (*where, int(key)), target[int(key)]
        elif isinstance(target, dict) and key in target:
            where, target = (*where, key), target[key]
        else:
            return None
    return (where, target) if isinstance(target, dict | bool) else None


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _parts(root: JsonObject) -> dict[Where, JsonObject]:
    parts: dict[Where, JsonObject] = {}
    waiting: list[tuple[Where, Any]] = [((), root)]
    while waiting:
        where, part = waiting.pop()
        if isinstance(part, dict) and where not in parts:
            parts[where] = part
            waiting += _nested(root, where, part, _NESTING)
    return parts


def _nested(root: JsonObject, where: Where, part: JsonObject, keywords: set[str]) -> Iterator[tuple[Where, Any]]:
    for key, value in part.items():
        if key == "$ref" and (target := resolve(root, value)):
            yield target
        elif key in keywords and isinstance(value, list):
            yield from (((*where, key, place), item) for place, item in enumerate(value))
        elif key in keywords and key in _BY_NAME and isinstance(value, dict):
            yield from (((*where, key, name), item) for name, item in value.items())
        elif key in keywords:
            yield (*where, key), value


def _own(part: JsonObject, where: Where, root: JsonObject) -> Iterator[Mistake]:
    for key, value in part.items():
        if key == "$ref" and resolve(root, value) is None:
            fault = "points at nothing" if str(value).startswith("#") else "leaves this file"
            yield (key,), f'The $ref {quoted(str(value))} {fault}. Put the part under $defs, and write "#/$defs/NAME".'
        elif key in ("$dynamicRef", "$recursiveRef") or (key == "$id" and where):
            yield (key,), f'{key} is not supported here. Put the part under $defs, and write $ref: "#/$defs/NAME".'
        elif key == "type":
            for name in as_list(value):
                if name not in _TYPES:
                    yield (key,), f"{quoted(str(name))} is not a JSON Schema type. {suggestion(str(name), _TYPES)}"
        elif key in ("pattern", "patternProperties"):
            patterns = [value] if isinstance(value, str) else value if isinstance(value, dict) else []
            yield from (((key,), fault) for fault in map(schema_pattern_fault, patterns) if fault)
        # The standard ignores a keyword that it does not know, which would let a slip pass unseen.
        elif key not in _KEYWORDS and not key.startswith("x-") and (meant := nearest(key, _KEYWORDS, 0.8)):
            yield (key,), f"Unknown JSON Schema keyword {quoted(key)}. Did you mean {quoted(meant)}?"


def _against_standard(root: JsonObject, parts: dict[Where, JsonObject]) -> Iterator[Mistake]:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from jsonschema.validators import validator_for

    try:
        draft = validator_for({"$schema": str(root.get("$schema", ""))}, Draft202012Validator)
    except ValueError:
        yield ("$schema",), "$schema is not a valid address. Remove it."
        return
    standard = draft(draft.META_SCHEMA)
    # A $ref may point under a key that the standard does not look into.
    strays = [where for where in parts if where and where[0] not in _NESTING]
    for where in [(), *strays]:
        try:
            errors = [best_match([error]) or error for error in standard.iter_errors(parts[where])]
        except RecursionError:
            yield where, "This schema is nested too deeply. Move its inner parts to $defs."
            continue
        for error in errors:
            message = f"This is not valid JSON Schema: {visible(one_line(error.message, 160))}."
            yield (*where, *error.absolute_path), message


def _endless(root: JsonObject, parts: dict[Where, JsonObject]) -> Iterator[Mistake]:
    """Looks at the steps that apply another schema to the very same value."""
    steps = {where: [at for at, _ in _nested(root, where, part, _IN_PLACE)] for where, part in parts.items()}
    branches: dict[Where, int] = {}
    try:
        for where in TopologicalSorter(steps).static_order():
            branches[where] = 1 + sum(branches[at] for at in steps.get(where, ()))
            if branches[where] > MAX_BRANCHES:
                yield where, f"This schema branches more than {MAX_BRANCHES:,} ways for one value. Simplify it."
                return
    except CycleError as error:
        looping = next(where for where in error.args[1] if "$ref" in parts[where])
        yield (*looping, "$ref"), "This $ref leads back to itself, with no property or item between. Break the loop."


def _distinct_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value) and len(set(value)) == len(value)


def _never(value: Any) -> bool:
    return False
