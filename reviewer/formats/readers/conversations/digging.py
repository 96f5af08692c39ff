"""Finds values in other tools' JSON, which spells and nests the same field in several ways."""

import re
from functools import cache
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.files.json_rows import parse_or_keep
from reviewer.formats.readers.files.rows import BadRow, shown
from reviewer.model.transcript import text_of


def dig(value: Any, *paths: str) -> Any:
    """The value at the first path that has one. "a.b_c" finds {"a.b_c": 1}, {"a": {"b_c": 1}} and {"a": {"bC": 1}}."""
    if isinstance(value, dict):
        for path in paths:
            for spelling in _spellings(path):
                found = _at(value, spelling)
                if found is not None and found != "":
                    return found
    return None


def dig_text(value: Any, *paths: str) -> str:
    return text_of(dig(value, *paths), parts=False)


def dig_count(value: Any, *paths: str) -> int | None:
    digits = dig_text(value, *paths).removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 16 else None


def as_list(value: Any) -> list[Any]:
    value = unpacked(value)
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def objects(value: Any) -> list[JsonObject]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def only_objects(value: Any, what: str) -> list[JsonObject]:
    """For a list of which no item may be passed over."""
    items = as_list(value)
    for item in items:
        if not isinstance(item, dict):
            raise BadRow(f"One of the {what} is {shown(item)}, but should be an object.")
    return items


def unpacked(value: Any) -> Any:
    """Tracing tools keep lists and objects as JSON text, at times twice over."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"{', '"[')):
        parsed = parse_or_keep(value)
        return parsed if parsed == value else unpacked(parsed)
    return value


def unquoted(value: Any) -> Any:
    """Plain text, too, may be kept as JSON."""
    value = unpacked(value)
    return parse_or_keep(value) if isinstance(value, str) and value.startswith('"') else value


def without(fields: JsonObject, *names: str) -> JsonObject:
    gone = {spelling for name in names for spelling in _spellings(name)}
    return {key: value for key, value in fields.items() if key not in gone}


@cache
def _spellings(path: str) -> tuple[str, ...]:
    camel = re.sub("_([a-z])", lambda match: match[1].upper(), path)
    return (path,) if camel == path else (path, camel)


@cache
def _splits(path: str) -> list[tuple[str, str]]:
    return [(path[: dot.start()], path[dot.end() :]) for dot in re.finditer(r"\.", path)]


def _at(fields: JsonObject, path: str) -> Any:
    if path in fields:
        return fields[path]
    for head, rest in _splits(path):
        if isinstance(fields.get(head), dict) and (found := _at(fields[head], rest)) is not None:
            return found
    return None
