"""Whether a regular expression compiles, and finishes."""

import math
import re
import time
import warnings
from functools import lru_cache

from reviewer.model.checking.matching import MATCH_SECONDS

MAX_LENGTH = 5_000
MAX_REPEATS = 10_000

_RUNAWAY = "This regular expression can take too long to match. Avoid a repeat inside a repeat, as in (a+)+ or (a|aa)*."
# A repeated group, recursion, or six repeats in one pattern. Nothing else is probed.
_RISKY = re.compile(r"\)[*+{]|\(\?(?:[R&]|[-+]?[0-9]|P>)|(?:[*+?][^*+?]*){6}")
_COUNTED = re.compile(r"(\)?)\s*\{([0-9]+)")  # a repeat such as {3}, with the ) before it if it repeats a group
_PROBE_LENGTH = 48  # far too long for exponential time, and too short to trouble a pattern that is merely slow


@lru_cache(maxsize=4096)
def check_pattern_fault(pattern: str) -> str | None:
    """For `matches`, which the regex package runs."""
    import regex

    if fault := _size_fault(pattern):
        return fault
    try:
        compiled = regex.compile(pattern)
    except Exception as error:  # its parser lets several other kinds out, besides regex.error
        return _syntax_fault(error)
    try:
        for start, unit in _probes(pattern):
            compiled.search(f"{start}{unit * _PROBE_LENGTH}\0\n\0", timeout=MATCH_SECONDS)
    except (TimeoutError, MemoryError):
        return _RUNAWAY
    return None


@lru_cache(maxsize=4096)
def schema_pattern_fault(pattern: str) -> str | None:
    """For a JSON Schema's patterns. `re` runs those and cannot be stopped, so the probe grows a step at a time."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return _syntax_fault(error)
    if fault := check_pattern_fault(pattern):
        return fault
    for start, unit in _probes(pattern):
        for length in range(_PROBE_LENGTH):
            began = time.thread_time()
            compiled.search(f"{start}{unit * length}\0\n\0")
            if time.thread_time() - began > MATCH_SECONDS / 4:
                return _RUNAWAY
    return None


def _size_fault(pattern: str) -> str | None:
    """The regex package writes out counted repeats as it compiles, so (a{1000}){1000} costs a million steps."""
    if len(pattern) > MAX_LENGTH:
        return f"A regular expression may have {MAX_LENGTH:,} characters at most. Split it into several checks."
    counts = [(group, max(float(number), 1)) for group, number in _COUNTED.findall(pattern)]
    inner = max((number for group, number in counts if not group), default=1)
    if inner * math.prod(number for group, number in counts if group) > MAX_REPEATS:
        return f"The counted repeats in this regular expression multiply to over {MAX_REPEATS:,}. Use * or + instead."
    return None


def _probes(pattern: str) -> list[tuple[str, str]]:
    """Each is a start and a unit to repeat: text that nearly matches is what sets off backtracking."""
    # Drops flags such as (?i), and makes plain groups of (?: (?= and (?!
    body = re.sub(r"\(\?(?:[a-z]+\)|[:=!])", lambda match: "" if match[0].endswith(")") else "(", pattern)
    if not _RISKY.search(body):
        return []
    words = re.findall(r"[\w ,/@-]+", re.sub(r"\\.", "|", body))
    units = list(dict.fromkeys(["a", "A", "1", " ", "a ", *words, *"".join(words)]))[:24]
    return [(start, unit) for start in dict.fromkeys(["", *words[:1]]) for unit in units]


def _syntax_fault(error: Exception) -> str:
    return f"This is not a valid regular expression: {error}. Put a backslash before a sign that is meant as text."
