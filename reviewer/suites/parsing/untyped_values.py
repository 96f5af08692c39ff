"""Reads the values whose type no model sets: schemas, chat messages, tool results and the values of checks."""

import json
import math
import re
from typing import Any, NamedTuple

from reviewer.suites.parsing.yaml_tree import Node, Pair
from reviewer.suites.validation.mistake import quoted

# Keys whose value is text even where it looks like a number: in a chat message, and in a JSON Schema.
MESSAGE_TEXT_KEYS = frozenset({"content", "text", "name", "id", "tool_call_id"})
SCHEMA_TEXT_KEYS = frozenset({"type", "title", "description", "pattern", "required"})
NO_TEXT_KEYS: frozenset[str] = frozenset()
# Under these keys is the user's own data, in which no key is special.
_DATA_KEYS = frozenset({"const", "default", "enum", "examples", "arguments", "input"})

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,300})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_CONSTANTS = {"": None, "null": None, "true": True, "false": False}


class LineMistake(NamedTuple):
    line: int
    message: str


def json_value(node: Node, mistakes: list[LineMistake], text_keys: frozenset[str] = NO_TEXT_KEYS, key: str = "") -> Any:
    """`key` is the one that the node stands under. Mistakes in keys are added to `mistakes`."""
    if node.text is not None:
        return _scalar(node.text, bool(node.style), text_keys, key)
    if node.items is not None:
        return [json_value(item, mistakes, text_keys, key) for item in node.items]
    members = {}
    for name, (_, value) in pairs_by_key(node, mistakes).items():
        holds_data = name in _DATA_KEYS and key != "properties"  # under "properties", it is only a field's name
        members[name] = json_value(value, mistakes, NO_TEXT_KEYS if holds_data else text_keys, name)
    return members


def search_words(node: Node, mistakes: list[LineMistake]) -> Any:
    """One value or a list, to be looked for in text. A number keeps its spelling: Python 3.10 is not Python 3.1."""

    def word(item: Node) -> Any:
        value = json_value(item, mistakes)
        return item.text if isinstance(value, float) and str(value) != item.text else value

    return word(node) if node.items is None else [word(item) for item in node.items]


def pairs_by_key(node: Node, mistakes: list[LineMistake]) -> dict[str, Pair]:
    """A mapping's pairs, with those that YAML's merge key << brings in."""
    own: dict[str, Pair] = {}
    merged: dict[str, Pair] = {}
    for pair in node.pairs or ():
        key, value = pair
        if key.text is None:
            mistakes.append(LineMistake(key.line, "A key must be text. Put quotes around text that starts with {{."))
        elif key.text == "<<" and _can_merge(key, value):
            for mapping in value.items or [value]:
                merged = pairs_by_key(mapping, mistakes) | merged
        elif key.text in own:
            first, _ = own[key.text]
            message = f"The key {quoted(key.text)} is also on line {first.line}. Remove one."
            mistakes.append(LineMistake(key.line, message))
        else:
            own[key.text] = pair
    return merged | own if merged else own


def _can_merge(key: Node, value: Node) -> bool:
    return not key.style and all(mapping.pairs for mapping in value.items or [value])


def _scalar(text: str, in_quotes: bool, text_keys: frozenset[str], key: str) -> Any:
    value = text if in_quotes else _unquoted(text)
    if key not in text_keys:
        return value
    if text_keys is SCHEMA_TEXT_KEYS:
        if key == "type" and text:  # null is the name of a type here
            return text.lower()
        if isinstance(value, bool):  # true and false are schemas too
            return value
    return None if value is None else text


def _unquoted(text: str) -> Any:
    """Only JSON's own spellings are anything but text."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    return json.loads(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else text
