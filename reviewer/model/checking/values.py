"""The JSON values that checks look at: how a path leads to one, and when two are the same."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from reviewer.basics.text import as_json


@lru_cache(maxsize=1024)
def steps(path: str) -> tuple[str, ...]:
    """The parts of a path, which may index a list as `skills[0]` or as `skills.0`."""
    return tuple(path.replace("[", ".").replace("]", "").split("."))


def inside(value: Any, way: Sequence[str]) -> Any:
    """What the steps lead to. Anything missing on the way reads as null."""
    for step in way:
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def same(left: Any, right: Any) -> bool:
    """Equal as JSON values, where true is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def alike(left: Any, right: Any) -> bool:
    """The same, or one is the other as text: order "7" is order 7, and `ok: yes` in YAML means true."""
    if isinstance(left, str) == isinstance(right, str):
        return same(left, right)
    text, value = (left, right) if isinstance(left, str) else (right, left)
    if isinstance(value, bool):
        return text.lower() in (("true", "yes") if value else ("false", "no"))
    return text == as_json(value)


def is_empty(value: Any) -> bool:
    return value is None or value in ("", [], {})
