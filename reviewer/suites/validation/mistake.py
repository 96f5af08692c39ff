"""A mistake in a suite's file, and the pieces that messages about mistakes share."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.basics.text import nearest, one_line, visible

Where = tuple[str | int, ...]  # the keys and list places that lead to a value, such as ("cases", 0, "turns")

_MAX_LISTED = 15


class Mistake(NamedTuple):
    where: Where
    message: str


def at(where: Where, fault: str | None) -> list[Mistake]:
    """The fault as a mistake in this place, if there is a fault."""
    return [Mistake(where, fault)] if fault else []


def under(start: Where, mistakes: Iterable[Mistake]) -> Iterator[Mistake]:
    """The mistakes of a part, placed in the whole that holds the part at `start`."""
    return (Mistake((*start, *where), message) for where, message in mistakes)


def duplicate_mistakes(list_key: str, name_key: str, names: Iterable[str]) -> Iterator[Mistake]:
    """For a list whose members must each have a name of their own, such as the `id` of each of the `cases`."""
    seen: set[str] = set()
    for place, name in enumerate(names):
        if name in seen:
            message = f"Two {list_key} have the {name_key} {quoted(name)}. Change one."
            yield Mistake((list_key, place, name_key), message)
        seen.add(name)


def quoted(text: str) -> str:
    return f'"{visible(one_line(text, 60))}"'


def suggestion(word: str, choices: Iterable[str], prefix: str = "") -> str:
    """Names the nearest choice, or all of them where none is near."""
    names = list(choices)
    if not names:
        return ""
    if close := nearest(word, names):
        return f"Did you mean {quoted(prefix + close)}?"
    listed = ", ".join(visible(prefix + name) for name in names[:_MAX_LISTED])
    ending = ", …" if len(names) > _MAX_LISTED else "."
    return f"Use one of: {listed}{ending}"
