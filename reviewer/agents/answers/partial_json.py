"""What can be shown of JSON that is still arriving."""

import re
from typing import Any

from jiter import from_json

from reviewer.agents.answers.json_text import mend, split_thinking, storable
from reviewer.basics.records import JsonObject

_OPENING = re.compile(r"\s*\ufeff?(?:```[A-Za-z]*\s*)?(?=\{)")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_ESCAPE = re.compile(
    r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(?P<half>\\u[dD][89a-fA-F]..)|\\.|(?P<raw>[\x00-\x1f])",
    re.DOTALL,
)
_OPEN_ESCAPE = re.compile(r"(?:\\u[dD][89abAB]..)?(?:\\(?:u[0-9a-fA-F]{0,3})?)?\Z")


def partial_turn(text: str) -> JsonObject:
    """`reply` as far as it has come, and `profile` with only its finished values. A key is absent until it starts."""
    data = _prepared(text)
    shown: JsonObject = {}
    if isinstance(profile := _load(data, "on").get("profile"), dict):
        shown["profile"] = profile
    if isinstance(reply := _load(data, "trailing-strings").get("reply"), str):
        shown["reply"] = reply
    return shown


def partial_object(text: str) -> JsonObject:
    """The finished values of an unfinished object."""
    return _load(_prepared(text), "on")


def _prepared(text: str) -> str:
    """The object alone, less any unfinished end that could be mistaken for something else."""
    text = split_thinking(mend(text[:-1] if "\ud800" <= text[-1:] <= "\udbff" else text))[1]
    if not (opening := _OPENING.match(text)):
        return ""
    text = text[opening.end() :]
    end = 0
    open_string = False

    def repaired(string: re.Match[str]) -> str:
        nonlocal end, open_string
        body = string[0]
        end, open_string = string.end(), not _is_closed(body)
        if open_string:
            body = _without_open_escape(body)
        return _ESCAPE.sub(_repair, body) if "\\u" in body or not body.isprintable() else body

    whole = _STRING.sub(repaired, text)
    if open_string:
        return whole[: len(whole) - (len(text) - end)]
    return whole.rstrip("0123456789+-.eE") if text[end:].rstrip("eE")[-1:] in tuple("0123456789+-.") else whole


def _is_closed(string: str) -> bool:
    inner = string[1:-1]
    return len(string) > 1 and string.endswith('"') and (len(inner) - len(inner.rstrip("\\"))) % 2 == 0


def _without_open_escape(string: str) -> str:
    for start in range(max(0, len(string) - 12), len(string)):
        before = string[:start] if string[start] == "\\" else None
        if before and (len(before) - len(before.rstrip("\\"))) % 2 == 0 and _OPEN_ESCAPE.match(string, start):
            return before
    return string


def _repair(escape: re.Match[str]) -> str:
    return "\\ufffd" if escape["half"] else f"\\u{ord(escape['raw']):04x}" if escape["raw"] else escape[0]


def _load(text: str, mode: Any) -> JsonObject:
    try:
        value = storable(from_json(text.encode(), partial_mode=mode))
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
