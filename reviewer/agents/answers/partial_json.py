"""What can be shown of JSON that is still arriving."""

import re
from typing import Literal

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
_LONGEST_ESCAPE = 12  # a surrogate pair
_NUMBER_CHARACTERS = "0123456789+-."


def partial_turn(text: str) -> JsonObject:
    """`reply` as far as it has come, and `profile` with only its finished values. A key is absent until it starts."""
    data = _prepared(text)
    profile, reply = _load(data, "on").get("profile"), _load(data, "trailing-strings").get("reply")
    shown: JsonObject = {}
    if isinstance(profile, dict):
        shown["profile"] = profile
    if isinstance(reply, str):
        shown["reply"] = reply
    return shown


def partial_object(text: str) -> JsonObject:
    """The finished values of an unfinished object."""
    return _load(_prepared(text), "on")


def _prepared(text: str) -> str:
    """The object alone, less any unfinished end that could be mistaken for something else."""
    if "\ud800" <= text[-1:] <= "\udbff":  # the first half of a surrogate pair
        text = text[:-1]
    _, text = split_thinking(mend(text))
    opening = _OPENING.match(text)
    if not opening:
        return ""
    text = text[opening.end() :]
    after_strings = 0
    ends_in_string = False

    def repaired(match: re.Match[str]) -> str:
        nonlocal after_strings, ends_in_string
        string = match[0]
        after_strings, ends_in_string = match.end(), not _is_closed(string)
        if ends_in_string:
            string = _without_open_escape(string)
        return _ESCAPE.sub(_repair, string) if "\\u" in string or not string.isprintable() else string

    whole = _STRING.sub(repaired, text)
    rest = text[after_strings:]
    if ends_in_string:
        return whole.removesuffix(rest)
    ends_in_number = rest.rstrip("eE").endswith(tuple(_NUMBER_CHARACTERS))  # which may have more digits to come
    return whole.rstrip(_NUMBER_CHARACTERS + "eE") if ends_in_number else whole


def _is_closed(string: str) -> bool:
    return len(string) > 1 and string.endswith('"') and not _escapes_what_follows(string[1:-1])


def _without_open_escape(string: str) -> str:
    for start in range(max(0, len(string) - _LONGEST_ESCAPE), len(string)):
        if _OPEN_ESCAPE.match(string, start) and not _escapes_what_follows(string[:start]):
            return string[:start]
    return string


def _escapes_what_follows(text: str) -> bool:
    backslashes = len(text) - len(text.rstrip("\\"))
    return backslashes % 2 == 1


def _repair(escape: re.Match[str]) -> str:
    """The parser takes neither half a surrogate pair nor a raw control character."""
    if escape["half"]:
        return "\\ufffd"
    if escape["raw"]:
        return f"\\u{ord(escape['raw']):04x}"
    return escape[0]


def _load(text: str, mode: Literal["on", "trailing-strings"]) -> JsonObject:
    try:
        value = storable(from_json(text.encode(), partial_mode=mode))
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
