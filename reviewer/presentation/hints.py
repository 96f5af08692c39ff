"""Where in the human's words a profile value may have come from.

Only a hint: "three years ago" holds a 3 without asking for three years, and "Berlin" can imply "Germany".
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from reviewer.model.checking.matching import occurrences

Span = tuple[int, int]

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve "
    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_UNITS.split())} | {w: 20 + 10 * n for n, w in enumerate(_TENS.split())}
_SCALES = {"dozen": 12, "decade": 10, "hundred": 100, "k": 1e3, "grand": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
_SPELLED = "|".join(word for word in (*_WORDS, *_SCALES) if len(word) > 1)
_NUMBER = re.compile(
    rf"(?<![\w.,])(?P<digits>\d{{1,3}}(?:[,. '\u202f]\d{{3}}){{1,5}}(?!\d)|\d{{1,18}}(?:[.,]\d{{1,9}})?)"
    rf"(?:\s?(?P<scale>{'|'.join(_SCALES)})\b)?"
    rf"|\b(?P<words>(?:{_SPELLED})(?:(?:[ -]|(?<=hundred) and )(?:{_SPELLED})){{0,8}})\b",
    re.IGNORECASE,
)
_RANGE = re.compile(r"\s*(?:-|–|to|and|or)\s*\W?", re.IGNORECASE)
_FILLER = frozenset(["a", "an", "and", "for", "in", "of", "on", "or", "our", "the", "to", "with"])


def can_trace(value: Any) -> bool:
    return isinstance(value, int | float | str) and not isinstance(value, bool) and value != ""


def sources(value: Any, words: str) -> list[Span]:
    """The stretches of `words` that hold the value."""
    if isinstance(value, str):
        number = value.isdecimal() and len(value) < 19
        return _text_sources(value, words) or (sources(int(value), words) if number else [])
    return [span for span, readings in _numbers(words) if value in readings or -value in readings]


def _text_sources(value: str, words: str) -> list[Span]:
    if not value.strip() or len(value) > 500:
        return [(start, start + len(value))] if (start := words.find(value)) >= 0 else []
    if whole := list(occurrences(value, words)):
        return whole
    spans: list[Span] = []
    for word in re.findall(r"[^\W_]+[+#]*", value.lower()):
        if word not in _FILLER:
            found = _loosely(word, words)
            if not found:
                return []
            spans += found
    return spans


def _loosely(word: str, text: str) -> list[Span]:
    """Finds "on-site" for onsite, and "manages" for managing."""
    if len(word) < 5:
        return list(occurrences(word, text))
    stem = re.sub(r"(?<=\w{4})(ing|ed|es|s|e|ly)$", "", word)
    pattern = r"\b" + "[- ]?".join(map(re.escape, stem)) + r"(?:ing|ed|es|s|e|ly|ely)?\b"
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]


@lru_cache(maxsize=1024)
def _numbers(words: str) -> list[tuple[Span, set[float]]]:
    """Each number in the text, with all that it could mean."""
    found: list[tuple[Span, set[float]]] = []
    for match in _NUMBER.finditer(words):
        last = (match["scale"] or match["words"] or "").lower().rpartition(" ")[2]
        # In "80 to 90k", the 80 is thousands too.
        if found and last in _SCALES and _RANGE.fullmatch(words, found[-1][0][1], match.start()):
            found[-1][1].update({reading * _SCALES[last] for reading in found[-1][1]})
        found.append((match.span(), set(_readings(match))))
    return found


def _readings(match: re.Match[str]) -> Iterator[float]:
    if match["words"]:
        total = group = 0.0
        for word in re.split("[ -]", match["words"].lower()):
            if _SCALES.get(word, 0) >= 1000:
                total, group = total + (group or 1) * _SCALES[word], 0
            else:
                group = (group or 1) * _SCALES[word] if word in _SCALES else group + _WORDS.get(word, 0)
        yield total + group
        return
    digits, scale = match["digits"], _SCALES.get((match["scale"] or "").lower(), 1)
    if re.fullmatch(r"\d+([.,]\d+)?", digits) and not re.fullmatch(r"\d+[.,]000", digits):
        yield round(float(digits.replace(",", ".")) * scale, 9)
    if re.fullmatch(r"\d{1,3}(\D\d{3})+", digits):
        yield float(re.sub(r"\D", "", digits)) * scale
