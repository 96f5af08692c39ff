"""Checks a JSON Schema: that it is valid, stays within its file, and can be applied in reasonable time."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.basics.text import nearest, one_line, visible
from reviewer.suites.validation.mistake import Mistake, Where, quoted, suggestion
from reviewer.suites.validation.pattern_validation import schema_pattern_fault
from reviewer.suites.validation.schema_parts import NESTING, SAME_VALUE, all_parts, as_list, resolve, subschemas

MAX_BRANCHES = 10_000

_TYPES = ("string", "integer", "number", "boolean", "null", "array", "object")
_KEYWORDS = {
    *NESTING, "$ref", "$id", "$schema", "$anchor", "$comment", "type", "enum", "const", "required", "title",
    "description", "default", "example", "examples", "format", "pattern", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "minContains",
    "maxContains", "minProperties", "maxProperties", "dependentRequired",
}  # fmt: skip
# Common keywords that are valid with any value of these types.
_VALUE_TYPES: dict[str, tuple[type, ...]] = {
    "items": (dict,),
    "additionalProperties": (dict, bool),
    "enum": (list,),
    "title": (str,),
    "description": (str,),
    "format": (str,),
    "minimum": (int, float),
    "maximum": (int, float),
}


def schema_mistakes(root: JsonObject) -> Iterator[Mistake]:
    """For a schema that describes an object: a profile, or a tool's arguments."""
    parts = all_parts(root)
    in_keywords = list(_keyword_mistakes(root, parts))
    yield from in_keywords
    # Importing jsonschema takes longer than reading a whole suite, so a plain schema does without it.
    if not all(map(_is_plain, parts.values())):
        reported = {mistake.where for mistake in in_keywords}
        yield from (mistake for mistake in _mistakes_by_the_standard(root, parts) if mistake.where not in reported)
    yield from _runaway_mistakes(root, parts)
    if not in_keywords and not _describes_an_object(root):
        message = 'This schema must describe an object. Write "type: object", with the fields under "properties".'
        yield Mistake(("type",), message)


def _describes_an_object(root: JsonObject) -> bool:
    """One that has keys but no keyword is most likely a list of fields with "properties" left out."""
    if root and _KEYWORDS.isdisjoint(root):
        return False
    return "object" in as_list(root.get("type", "object"))


def _keyword_mistakes(root: JsonObject, parts: dict[Where, JsonObject]) -> Iterator[Mistake]:
    """Those that the standard allows, or words badly."""
    for where, part in parts.items():
        for key, value in part.items():
            for fault in _keyword_faults(root, key, value, nested=bool(where)):
                if fault:
                    yield Mistake((*where, key), fault)


def _keyword_faults(root: JsonObject, key: str, value: Any, nested: bool) -> list[str | None]:
    if key == "$ref":
        return [_reference_fault(root, value)]
    if key in ("$dynamicRef", "$recursiveRef") or (key == "$id" and nested):
        return [f'{key} is not supported here. Put the part under $defs, and write $ref: "#/$defs/NAME".']
    if key == "type":
        return [_type_fault(name) for name in as_list(value)]
    if key in ("pattern", "patternProperties"):
        return [schema_pattern_fault(pattern) for pattern in _patterns_in(value)]
    return [_misspelling_fault(key)]


def _reference_fault(root: JsonObject, reference: object) -> str | None:
    if resolve(root, reference) is not None:
        return None
    fault = "points at nothing" if str(reference).startswith("#") else "leaves this file"
    return f'The $ref {quoted(str(reference))} {fault}. Put the part under $defs, and write "#/$defs/NAME".'


def _type_fault(name: object) -> str | None:
    if name in _TYPES:
        return None
    return f"{quoted(str(name))} is not a JSON Schema type. {suggestion(str(name), _TYPES)}"


def _patterns_in(value: object) -> list[str]:
    if isinstance(value, str):
        return [value]
    return list(value) if isinstance(value, dict) else []


def _misspelling_fault(key: str) -> str | None:
    """The standard ignores a keyword that it does not know, which would let a typing error pass unseen."""
    if key in _KEYWORDS or key.startswith("x-"):
        return None
    meant = nearest(key, _KEYWORDS, 0.8)
    return f"Unknown JSON Schema keyword {quoted(key)}. Did you mean {quoted(meant)}?" if meant else None


def _is_plain(part: JsonObject) -> bool:
    """Whether it has only common keywords, with values that are clearly valid."""
    return all(_is_clearly_valid(key, value) for key, value in part.items())


def _is_clearly_valid(key: str, value: Any) -> bool:
    if key == "type":
        return value in _TYPES or (_are_distinct_texts(value) and bool(value))
    if key == "properties":
        return isinstance(value, dict) and all(isinstance(part, dict) for part in value.values())
    if key == "required":
        return _are_distinct_texts(value)
    if key in ("minItems", "maxItems", "minLength", "maxLength"):
        return type(value) is int and value >= 0
    return type(value) in _VALUE_TYPES.get(key, ())


def _are_distinct_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value) and len(set(value)) == len(value)


def _mistakes_by_the_standard(root: JsonObject, parts: dict[Where, JsonObject]) -> Iterator[Mistake]:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from jsonschema.validators import validator_for

    try:
        draft = validator_for({"$schema": str(root.get("$schema", ""))}, Draft202012Validator)
    except ValueError:
        yield Mistake(("$schema",), "$schema is not a valid address. Remove it.")
        return
    standard = draft(draft.META_SCHEMA)
    # A $ref may point under a key that the standard does not look into.
    strays = [where for where in parts if where and where[0] not in NESTING]
    for where in [(), *strays]:
        try:
            errors = [best_match([error]) or error for error in standard.iter_errors(parts[where])]
        except RecursionError:
            yield Mistake(where, "This schema is nested too deeply. Move its inner parts to $defs.")
            continue
        for error in errors:
            message = f"This is not valid JSON Schema: {visible(one_line(error.message, 160))}."
            yield Mistake((*where, *error.absolute_path), message)


def _runaway_mistakes(root: JsonObject, parts: dict[Where, JsonObject]) -> Iterator[Mistake]:
    """Schemas that apply further schemas to the same value can loop, or branch too many ways to be tried."""
    applies = {
        where: [inner.where for inner in subschemas(root, where, part, SAME_VALUE)] for where, part in parts.items()
    }
    branches: dict[Where, int] = {}
    try:
        for where in TopologicalSorter(applies).static_order():
            branches[where] = 1 + sum(branches[inner] for inner in applies.get(where, ()))
            if branches[where] > MAX_BRANCHES:
                message = f"This schema branches more than {MAX_BRANCHES:,} ways for one value. Simplify it."
                yield Mistake(where, message)
                return
    except CycleError as error:
        looping = next(where for where in error.args[1] if "$ref" in parts[where])
        message = "This $ref leads back to itself, with no property or item between. Break the loop."
        yield Mistake((*looping, "$ref"), message)
