"""JSON text laid out for reading. Only spacing and escapes change, so 1.10 stays 1.10 and a repeated key stays."""

import json
import re
from functools import lru_cache
from typing import Any

from reviewer.basics.text import as_json

_MOST_LAID_OUT = 1_000_000  # characters
_DEEPEST_INDENT = 12
_MOST_LOOSE = 10  # lines with one value each, which is what a small terminal shows at once
_PACKED_WIDTH = 66  # with closing brackets, that fits a pane of 80 columns
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|\[\s*\]|\{\s*\}|[\[\]{},:]|[^\s\[\]{},:]+')


def parsed(text: str) -> Any:
    """The object, list or string that the text spells, with numbers as they were written. Else None."""
    if len(text) > _MOST_LAID_OUT or not text.lstrip().startswith(("{", "[", '"')):
        return None
    try:
        return json.loads(text, parse_float=Number, parse_int=Number)
    except (ValueError, RecursionError):
        return None


class Number(str):
    """A number of JSON, digit for digit."""


@lru_cache(maxsize=8192)
def readable(text: str) -> str:
    """Indented, and with letters in place of their escapes. Text that is not JSON stays as it is."""
    if parsed(text) is None:
        return text
    parts, depth = [], 0
    for token in _TOKEN.findall(text):
        if token in ("{", "["):
            depth += 1
            parts += [token, _new_line(depth)]
        elif token in ("}", "]"):
            depth -= 1
            parts += [_new_line(depth), token]
        elif token == ",":
            parts += [token, _new_line(depth)]
        elif token == ":":
            parts.append(": ")
        else:
            parts.append(as_json(json.loads(token)) if "\\" in token else token)
    lines = "".join(parts).split("\n")
    return "\n".join(_packed(lines) if len(lines) > _MOST_LOOSE else lines)


def _packed(lines: list[str]) -> list[str]:
    """Plain values in a row share a line. Each list and object still starts its own."""
    packed: list[str] = []
    has_room = False
    for line in lines:
        text = line.lstrip()
        opens, closes = text.endswith(("{", "[")), text.startswith(("}", "]"))
        if has_room and not opens and (closes or len(packed[-1]) + len(text) < _PACKED_WIDTH):
            packed[-1] += f" {text}"
        else:
            packed.append(line)
        has_room = not closes and (not opens or len(text) == 1)
    return packed


def _new_line(depth: int) -> str:
    return "\n" + "  " * min(depth, _DEEPEST_INDENT)
