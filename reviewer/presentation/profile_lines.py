"""A profile as lines of JSON, with what changed since the turn before."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json, one_line
from reviewer.model.checking.values import is_empty, same
from reviewer.model.run import Turn
from reviewer.model.suite import Message

Mark = Literal[" ", "+", "~", "-"]  # unchanged, added, changed, removed
_ABSENT: Any = object()


class ProfileLine(NamedTuple):
    mark: Mark
    depth: int
    path: str  # such as profile.skills; a list's items have the list's path
    key: str  # with its quotes and colon, or empty
    text: str
    value: Any = None  # where the line holds a whole value
    was: str = ""  # the old value of a changed line


def profile_before(messages: Sequence[Message], turns: Sequence[Turn], number: int) -> JsonObject | None:
    """The profile as it stood before this turn. Before the first, a case's context may already hold one."""
    if number > 1:
        return next((turn.profile for turn in reversed(turns[: number - 1]) if turn.profile is not None), None)
    asked = messages[: turns[0].message] if turns else messages
    last_human = max((index for index, message in enumerate(asked) if message.get("role") == "user"), default=0)
    for message in reversed(asked[:last_human]):
        if message.get("role") == "assistant":
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                profile = json.loads(message["content"])["profile"]
                return profile if isinstance(profile, dict) else None
    return None


def profile_lines(before: JsonObject | None, after: JsonObject, unfinished: bool = False) -> list[ProfileLine]:
    """With no profile before, every field is taken to have been null or empty.

    An unfinished profile is left open at its end, and what has not arrived yet is not called removed.
    """
    lines = [ProfileLine(" ", 0, "profile", "", "{"), *_members(before, after, "profile", 1, unfinished)]
    return lines if unfinished else [*lines, ProfileLine(" ", 0, "profile", "", "}")]


def _members(old: JsonObject | None, new: JsonObject, path: str, depth: int, unfinished: bool) -> Iterator[ProfileLine]:
    for place, (key, value) in enumerate(new.items(), 1):
        last = place == len(new)
        previous = old.get(key, _ABSENT) if old is not None else [] if isinstance(value, list) else None
        line = ProfileLine(" ", depth, f"{path}.{key}", f"{as_json(key)}: ", "")
        yield from _field(line, previous, value, "" if last else ",", unfinished and last)
    for key, value in (old or {}).items():
        if key not in new and not unfinished:
            yield ProfileLine("-", depth, f"{path}.{key}", f"{as_json(key)}: ", as_json(value))


def _field(line: ProfileLine, old: Any, new: Any, comma: str, unfinished: bool) -> Iterator[ProfileLine]:
    nested = isinstance(new, dict | list)
    unchanged = same(old, new) or (old is None and new == {})
    if not nested or (not unfinished and (not new or (unchanged and isinstance(new, list)))):
        mark: Mark = "+" if old is _ABSENT else " " if unchanged else "~"
        was = one_line(as_json(old), 400) if mark == "~" else ""
        yield line._replace(mark=mark, text=as_json(new) + comma, value=new, was=was)
        return
    alike = type(old) is type(new)
    replaced = not alike and old is not _ABSENT and not is_empty(old)
    opening, closing = "{}" if isinstance(new, dict) else "[]"
    if isinstance(new, dict):
        earlier = old if alike else None if old is None else {}
        inner = list(_members(earlier, new, line.path, line.depth + 1, unfinished))
    else:
        inner = list(_items(line, old if alike else [], new, unfinished))
    reordered = alike and not unchanged and not unfinished and all(member.mark == " " for member in inner)
    mark = "+" if old is _ABSENT else "~" if replaced or reordered else " "
    yield line._replace(mark=mark, text=opening, was=one_line(as_json(old), 400) if mark == "~" else "")
    yield from inner
    if not unfinished:
        yield line._replace(key="", text=closing + comma)


def _items(parent: ProfileLine, old: list[Any], new: list[Any], unfinished: bool) -> Iterator[ProfileLine]:
    left: dict[str, list[Any]] = {}
    for item in old:
        left.setdefault(json.dumps(item, sort_keys=True), []).append(item)
    for place, item in enumerate(new, 1):
        matches = left.get(json.dumps(item, sort_keys=True))
        mark: Mark = " " if matches else "+"
        if matches:
            matches.pop()
        text = as_json(item)
        if unfinished and place == len(new) and isinstance(item, dict | list):
            text = text.rstrip("]}")  # more of it may be on the way
        yield ProfileLine(mark, parent.depth + 1, parent.path, "", text + ("," if place < len(new) else ""), item)
    for items in () if unfinished else left.values():
        for item in items:
            yield ProfileLine("-", parent.depth + 1, parent.path, "", as_json(item))
