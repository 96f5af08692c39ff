"""Pieces that the messages about a suite share."""

from collections.abc import Iterable

from reviewer.basics.text import nearest, one_line, visible

Where = tuple[str | int, ...]  # the keys and list places that lead to a value
Mistake = tuple[Where, str]

_MAX_LISTED = 15


def quoted(text: str) -> str:
    return f'"{visible(one_line(text, 60))}"'


def suggestion(word: str, choices: Iterable[str], prefix: str = "") -> str:
    """Names the nearest choice, or all of them where none is near."""
    names = list(choices)
    if close := nearest(word, names):
        return f"Did you mean {quoted(prefix + close)}?"
    listed = ", ".join(visible(prefix + name) for name in names[:_MAX_LISTED])
    return f"Use one of: {listed}{', …' if len(names) > _MAX_LISTED else '.'}" if names else ""
