"""Whether a path such as profile.skills[0] can lead to a value in a turn."""

import re
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.model.checking.values import steps
from reviewer.model.suite import SuiteSettings
from reviewer.suites.validation.json_schema import as_list, resolve
from reviewer.suites.validation.mistake_wording import quoted, suggestion

_STARTS = ("profile", "reply", "route", "confidence")
_BRANCHES = ("allOf", "anyOf", "oneOf", "then", "else")
_SHAPING = {*_BRANCHES, "$ref", "properties", "patternProperties", "additionalProperties", "items", "prefixItems"}


def path_fault(path: str, settings: SuiteSettings | None) -> str | None:
    """Without settings, only the first step can be judged."""
    first, *rest = steps(path)
    root = settings.profile_schema if settings else {}
    if first not in _STARTS:
        fields = [f"profile.{name}" for name in _names(_alternatives(root, [root]))] if root else []
        advice = suggestion(f"profile.{first}" if f"profile.{first}" in fields else path, [*_STARTS, *fields])
        return f"{quoted(path)} is not in a turn. {advice}"
    if first != "profile":
        return f"{quoted(path)} is not in a turn: {first} has no parts. Write {quoted(first)}." if rest else None
    if root is None:
        return f'{quoted(path)} needs a profile, and the suite has none. Add "profile" to suite.yaml.'
    schemas: list[Any] = [root]
    for place, step in enumerate(rest):
        parts = _alternatives(root, schemas)
        if not step or not (schemas := _inner(parts, step)):
            before = ".".join([first, *rest[:place]])
            names = _names(parts)
            advice = suggestion(step, names, f"{before}.") if names else f"Did you mean {quoted(before)}?"
            return f"{quoted(path)} is not in the profile's schema. {advice}"
    return None


def _alternatives(root: JsonObject, schemas: list[Any]) -> list[JsonObject]:
    """These schemas, and all others that they apply to the same value."""
    found: dict[int, JsonObject] = {}
    waiting = list(schemas)
    while waiting:
        part = waiting.pop()
        part = {} if part is True else part
        if isinstance(part, dict) and id(part) not in found:
            found[id(part)] = part
            waiting += [branch for key in _BRANCHES for branch in as_list(part.get(key, []))]
            if target := resolve(root, part.get("$ref")):
                waiting.append(target[1])
    return list(found.values())


def _names(parts: list[JsonObject]) -> list[str]:
    return [name for part in parts for name in _by_name(part, "properties")]


def _by_name(part: JsonObject, keyword: str) -> JsonObject:
    """An older draft leaves parts of a schema unchecked, so they may hold anything."""
    return value if isinstance(value := part.get(keyword), dict) else {}


def _inner(parts: list[JsonObject], step: str) -> list[Any]:
    """The schemas one step down. An object that lists its properties has no others, unless it says that it does."""
    inner: list[Any] = []
    index = int(step) if re.fullmatch("[0-9]{1,9}", step) else None
    for part in parts:
        named = [schema for pattern, schema in _by_name(part, "patternProperties").items() if re.search(pattern, step)]
        if step in _by_name(part, "properties"):
            named.append(part["properties"][step])
        inner += named or [part.get("additionalProperties", False)]
        if index is not None:
            items = part.get("items", "array" in as_list(part.get("type")))
            leading = items if isinstance(items, list) else as_list(part.get("prefixItems", []))
            inner.append(leading[index] if index < len(leading) else not isinstance(items, list) and items)
        if "object" in as_list(part.get("type")) and not _SHAPING & part.keys():
            inner.append(True)
    if not any(part.keys() & {"type", "enum", "const", "properties", "items"} for part in parts):
        inner.append(True)
    return [schema for schema in inner if schema is not False]
