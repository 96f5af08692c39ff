"""Writes values as YAML that reads back exactly, here and in any other YAML reader."""

import json
import re
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel

from reviewer.basics.records import JsonObject

# Text that needs no quotes: it starts with a letter, is no word that some readers take for a boolean or null, holds
# neither ": " nor " #", and does not end in a space.
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d_](?:[^:#]|:(?=\S)|(?<=\S)#)*(?<! )")
_FLOW_SIGNS = re.compile(r"[,\[\]{}?:]")
_TO_ESCAPE = re.compile(r'["\\]|[^ -~]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_LONGEST_KEY = 100  # a key of over 1,024 characters, escapes included, needs a ? before it
_WIDTH = 100  # a list or mapping that is longer than this on one line gets a line for each member


class _Field(NamedTuple):
    name: str
    key: str
    default: Any
    takes_any_value: bool


def as_written(model: BaseModel) -> JsonObject:
    """A model as a person would write it: under its YAML keys, and without the fields that say nothing."""
    data = {}
    for name, key, default, takes_any_value in _fields(type(model)):
        value = getattr(model, name)
        # `is: null` says something, though null is also what no `is` reads as.
        if value != default or (takes_any_value and name in model.model_fields_set):
            data[key] = _written_value(value)
    return data


def _written_value(value: Any) -> Any:
    if isinstance(value, list) and value and isinstance(value[0], BaseModel):
        return [as_written(item) for item in value]
    return as_written(value) if isinstance(value, BaseModel) else value


@cache
def _fields(model: type[BaseModel]) -> list[_Field]:
    return [
        _Field(name, info.alias or name, info.get_default(call_default_factory=True), info.annotation is Any)
        for name, info in model.model_fields.items()
    ]


def document(data: JsonObject) -> str:
    return "".join(f"{pair(key, value, 0)}\n" for key, value in data.items())


def pair(key: str, value: Any, column: int, compact: bool = False) -> str:
    return f"{inline(key)}:{after_key(key, value, column, compact)}"


def after_key(key: str, value: Any, column: int, compact: bool = False) -> str:
    """What follows the colon of a key in this column. The compact form is one line, which suits any surroundings."""
    margin = "\n" + " " * (column + 2)
    if compact:
        return " " + inline(value)
    if _is_block_list(key, value):
        return separator(key).join(margin + item(key, member, column + 2) for member in value)
    if _is_block_mapping(value, always=key == "profile"):
        return "".join(margin + pair(name, member, column + 2) for name, member in value.items())
    return " " + _leaf(value, margin)


def item(key: str, value: Any, column: int, compact: bool = False) -> str:
    """A member of the list under this key, with its dash in this column."""
    margin = "\n" + " " * (column + 2)
    if compact:
        return "- " + inline(value)
    if _is_block_mapping(value, always=key == "cases"):
        return "- " + margin.join(pair(name, member, column + 2) for name, member in value.items())
    return "- " + _leaf(value, margin)


def separator(key: str) -> str:
    """Cases have a blank line between them."""
    return "\n" if key == "cases" else ""


def inline(value: Any) -> str:
    if isinstance(value, str):
        return value if _is_plain(value) and not _FLOW_SIGNS.search(value) else _in_quotes(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_inline_key(key)}: {inline(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    return json.dumps(value)


def _inline_key(key: object) -> str:
    return f"? {inline(key)}" if len(str(key)) > _LONGEST_KEY else inline(key)


def _is_block_list(key: str, value: Any) -> bool:
    """Whether it is a list that gets a line for each member."""
    if not isinstance(value, list) or not value:
        return False
    return key in ("turns", "cases", "when", "checks") or len(inline(value)) > _WIDTH


def _is_block_mapping(value: Any, always: bool) -> bool:
    """Whether it is a mapping that gets a line for each key. With `always`, a short one does too."""
    if not isinstance(value, dict) or not value or any(len(str(key)) > _LONGEST_KEY for key in value):
        return False
    return always or len(inline(value)) > _WIDTH


def _leaf(value: Any, margin: str) -> str:
    if not isinstance(value, str):
        return inline(value)
    if _is_plain(value):
        return value
    lines = value.removesuffix("\n").split("\n")
    if "\n" not in value or not _survive_a_text_block(lines):
        return _in_quotes(value)
    header = "|" if value.endswith("\n") else "|-"
    return header + "".join(margin + line if line else "\n" for line in lines)


def _survive_a_text_block(lines: list[str]) -> bool:
    """A | block has no escapes, takes its indent from its first line, and drops blank lines at its end."""
    if not lines[0][:1].strip() or not lines[-1]:
        return False
    return all(line.isprintable() and not line.endswith(" ") for line in lines)


def _is_plain(text: str) -> bool:
    return text.isprintable() and _PLAIN.fullmatch(text) is not None


def _in_quotes(text: str) -> str:
    if text.isprintable() and "'" not in text and ("\\" in text or '"' in text):
        return f"'{text}'"
    return '"' + _TO_ESCAPE.sub(_escape, text) + '"'


def _escape(match: re.Match[str]) -> str:
    sign, code = match[0], ord(match[0])
    if sign in _ESCAPES or sign.isprintable():
        return _ESCAPES.get(sign, sign)
    # Two surrogates in the short form would be read as the one character that they spell.
    return f"\\u{code:04x}" if code < 0xD800 else f"\\U{code:08x}"
