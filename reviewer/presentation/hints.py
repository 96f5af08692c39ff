"""Where in the human's words a profile value may have come from.

Only a hint: "three years ago" holds a 3 without asking for three years, and "Berlin" can imply "Germany".
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from reviewer.basics.number_words import NUMBER_OF_WORD
from reviewer.model.checking.matching import occurrences

Span = tuple[int, int]

_SCALES = {"dozen": 12, "decade": 10, "hundred": 100, "k": 1e3, "grand": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
_SPELLED = "|".join(word for word in (*NUMBER_OF_WORD, *_SCALES) if len(word) > 1)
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
    if not isinstance(value, str):
        return [(start, end) for start, end, readings in _numbers(words) if value in readings or -value in readings]
    spans = _text_sources(value, words)
    if not spans and value.isdecimal() and len(value) < 19:
        return sources(int(value), words)
    return spans


def _text_sources(value: str, words: str) -> list[Span]:
    if not value.strip() or len(value) > 500:
        start = words.find(value)
        return [(start, start + len(value))] if start >= 0 else []
    if whole := list(occurrences(value, words)):
        return whole
    spans: list[Span] = []
    for word in re.findall(r"[^\W_]+[+#]*", value.lower()):
        if word not in _FILLER:
            forms = _forms_of(word, words)
            if not forms:
                return []
            spans += forms
    return spans


def _forms_of(word: str, text: str) -> list[Span]:
    """Finds "on-site" for onsite, and "manages" for managing."""
    if len(word) < 5:
        return list(occurrences(word, text))
    stem = re.sub(r"(?<=\w{4})(ing|ed|es|s|e|ly)$", "", word)
    pattern = r"\b" + "[- ]?".join(map(re.escape, stem)) + r"(?:ing|ed|es|s|e|ly|ely)?\b"
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]


class _Number(NamedTuple):
    start: int
    end: int
    readings: set[float]  # all that it could mean: "1.500" is 1.5 or 1500


@lru_cache(maxsize=1024)
def _numbers(words: str) -> list[_Number]:
    numbers: list[_Number] = []
    for match in _NUMBER.finditer(words):
        last_word = (match["scale"] or match["words"] or "").lower().rpartition(" ")[2]
        # In "80 to 90k", the 80 is thousands too.
        if numbers and last_word in _SCALES and _RANGE.fullmatch(words, numbers[-1].end, match.start()):
            range_start = numbers[-1].readings
            range_start.update({reading * _SCALES[last_word] for reading in range_start})
        readings = {_read_words(match["words"])} if match["words"] else _read_digits(match["digits"], match["scale"])
        numbers.append(_Number(match.start(), match.end(), readings))
    return numbers


def _read_words(words: str) -> float:
    total = group = 0.0  # in "two thousand three hundred", the group is first 2 and then 300
    for word in re.split("[ -]", words.lower()):
        if word not in _SCALES:
            group += NUMBER_OF_WORD.get(word, 0)
        elif _SCALES[word] < 1000:
            group = (group or 1) * _SCALES[word]
        else:
            total += (group or 1) * _SCALES[word]
            group = 0
    return total + group


def _read_digits(digits: str, scale_word: str | None) -> set[float]:
    """A comma or a point may start the decimals, or separate thousands."""
    scale = _SCALES.get((scale_word or "").lower(), 1)
    readings = set()
    if re.fullmatch(r"\d+([.,]\d+)?", digits) and not re.fullmatch(r"\d+[.,]000", digits):
        readings.add(round(float(digits.replace(",", ".")) * scale, 9))
    if re.fullmatch(r"\d{1,3}(\D\d{3})+", digits):
        readings.add(float(re.sub(r"\D", "", digits)) * scale)
    return readings
