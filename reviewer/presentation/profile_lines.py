"""A profile as lines of JSON, with what changed since the turn before."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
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
        previous = _blank_like(value) if old is None else old.get(key, _ABSENT)
        line = ProfileLine(" ", depth, f"{path}.{key}", f"{as_json(key)}: ", "")
        yield from _field(line, previous, value, "" if last else ",", unfinished and last)
    if old and not unfinished:
        for key, value in old.items():
            if key not in new:
                yield ProfileLine("-", depth, f"{path}.{key}", f"{as_json(key)}: ", as_json(value))


def _blank_like(value: Any) -> list[Any] | None:
    return [] if isinstance(value, list) else None


def _field(line: ProfileLine, old: Any, new: Any, comma: str, unfinished: bool) -> Iterator[ProfileLine]:
    """`line` holds the field's place and key."""
    changed = not same(old, new) and not (old is None and new == {})
    if _fits_on_one_line(new, changed, unfinished):
        yield _marked(line, old, changed, as_json(new) + comma, new)
        return
    opening, closing = "{}" if isinstance(new, dict) else "[]"
    inner = list(_inner_lines(line, old, new, unfinished))
    # The opening line shows only a change that the inner lines cannot: a new type, or a new order.
    if type(old) is not type(new):
        yield _marked(line, old, not is_empty(old), opening)
    else:
        yield _marked(line, old, changed and not unfinished and _none_marked(inner), opening)
    yield from inner
    if not unfinished:
        yield line._replace(key="", text=closing + comma)


def _fits_on_one_line(value: Any, changed: bool, unfinished: bool) -> bool:
    if not isinstance(value, dict | list):
        return True
    if unfinished:
        return False
    return not value or (isinstance(value, list) and not changed)


def _marked(line: ProfileLine, old: Any, changed: bool, text: str, value: Any = None) -> ProfileLine:
    if old is _ABSENT:
        return line._replace(mark="+", text=text, value=value)
    if changed:
        return line._replace(mark="~", text=text, value=value, was=one_line(as_json(old), 400))
    return line._replace(text=text, value=value)


def _none_marked(lines: list[ProfileLine]) -> bool:
    return all(line.mark == " " for line in lines)


def _inner_lines(parent: ProfileLine, old: Any, new: JsonObject | list[Any], unfinished: bool) -> Iterator[ProfileLine]:
    if isinstance(new, list):
        return _items(parent, old if isinstance(old, list) else [], new, unfinished)
    earlier = old if old is None or isinstance(old, dict) else {}
    return _members(earlier, new, parent.path, parent.depth + 1, unfinished)


def _items(parent: ProfileLine, old: list[Any], new: list[Any], unfinished: bool) -> Iterator[ProfileLine]:
    unmatched: dict[str, list[Any]] = {}  # the old items, by their JSON
    for item in old:
        unmatched.setdefault(json.dumps(item, sort_keys=True), []).append(item)
    for place, item in enumerate(new, 1):
        mark: Mark = "+"
        if matches := unmatched.get(json.dumps(item, sort_keys=True)):
            matches.pop()
            mark = " "
        text = as_json(item)
        if place < len(new):
            text += ","
        elif unfinished and isinstance(item, dict | list):
            text = text.rstrip("]}")  # more of it may be on the way
        yield ProfileLine(mark, parent.depth + 1, parent.path, "", text, item)
    if not unfinished:
        for item in chain.from_iterable(unmatched.values()):
            yield ProfileLine("-", parent.depth + 1, parent.path, "", as_json(item))
