"""Finds the JSON in what a model wrote."""

import json
import math
import re
from typing import Any

MAX_DEPTH = 64

_SURROGATE = re.compile("[\ud800-\udfff]")
_THINK = re.compile(r"\s*<(think|thinking)>")
_FENCE = re.compile(r"```[A-Za-z]*")


def mend(text: str) -> str:
    """Joins the halves of surrogate pairs, and replaces a lone half, which no file could hold."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def split_thinking(text: str) -> tuple[str, str]:
    """The reasoning in leading think tags, and the rest."""
    opening = _THINK.match(text)
    if not opening:
        return "", text
    thought, _, rest = text[opening.end() :].partition(f"</{opening[1]}>")
    return thought.strip(), rest.lstrip()


def parse(text: str) -> Any:
    """The one JSON value that the text is, in a code fence or not. Raises ValueError."""
    text = text.strip().removeprefix("\ufeff")
    if fence := _FENCE.match(text):
        text = text[fence.end() :].removesuffix("```")
    try:
        return storable(json.loads(text, strict=False))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def parse_loosely(text: str) -> Any:
    """As `parse`, but words around one object are let pass. Never for a turn, where they would go unseen."""
    try:
        return parse(text)
    except ValueError:
        return parse(text[text.find("{") : text.rfind("}") + 1])


def storable(value: Any, depth: int = 0) -> Any:
    """The value with its text mended. Raises ValueError if it could not be written as JSON and read back."""
    if isinstance(value, str):
        return mend(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} is no JSON number")
    if depth > MAX_DEPTH:
        raise ValueError("it is nested too deeply")
    if isinstance(value, dict):
        return {mend(key): storable(member, depth + 1) for key, member in value.items()}
    if isinstance(value, list):
        return [storable(member, depth + 1) for member in value]
    return value
