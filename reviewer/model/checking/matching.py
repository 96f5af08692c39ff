"""Finds words and patterns in text as a person reads it, however it was typeset."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING
from unicodedata import normalize

if TYPE_CHECKING:
    from regex import Pattern

MATCH_SECONDS = 0.25

_APOSTROPHES = dict.fromkeys(map(ord, "‘’‛ʼ′´"), "'")
_HYPHENS = dict.fromkeys(map(ord, "‐‑"), "-")
_PLAIN_SIGNS = {
    **_APOSTROPHES,
    **_HYPHENS,
    **dict.fromkeys(map(ord, "‒–—―−"), "-"),
    **dict.fromkeys(map(ord, "“”„‟"), '"'),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"), ""),  # these do not show
}
_LINK = re.compile(r"\[([^\[\]\n]{0,500})\]\([^()\s]{0,2000}\)")
_EMPHASIS = re.compile(r"[*`\\]|~~|(?<![^\W_])_++|(?<!_)_++(?![^\W_])|</?(?:b|i|u|em|strong)>")

# Only alphabets that put spaces between words have word edges to respect.
_LETTER = re.compile("[0-9A-Za-z\u00c0-\u052f]")
_THOUSANDS = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}(?:(?:[,'\u00a0\u2009\u202f][0-9]{3})++|(?: 000)++)(?![0-9])")
_NO_CENTS = re.compile(r"(?<![0-9.,])([0-9]++)[.,]00?(?![.,]?[0-9])")
_NUMBER_LIST = re.compile(r"(?<![0-9])[0-9]++(?:,[0-9]++){2,}")
_DOTTED_DATE = re.compile(r"(?<![0-9.])([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})(?![0-9])")
_NUMBER_GOES_ON = re.compile(r"(?<=[0-9])[.,][0-9]")
_NUMBER_BEGAN = re.compile(r"(?:(?<=[0-9][.,])|(?<=[\s$€£]\.))[0-9]")


def has_words(text: str, words: str) -> bool:
    """Whether a reader would say that the words are in the text."""
    wanted, first_word = _wanted(words)
    if not wanted:
        return bool(words.strip()) and words.strip() in text  # a check on a sign, such as —, means that very sign
    # Nearly always the first word is not there at all, which is quick to tell.
    for reading in _readings(text):  # noqa: SIM110 (a generator doubles the cost)
        if first_word in reading and any(occurrences(wanted, reading)):
            return True
    return False


def has_pattern(text: str, pattern: str) -> bool:
    """A `'` or `-` in the pattern matches its typographic forms too. Raises TimeoutError."""
    compiled, signs = _compiled(pattern)
    # The text is changed, not tried both ways, since a pattern may say what must not be there.
    if not text.isascii():
        text = normalize("NFC", text).translate(signs)
    return compiled.search(text, timeout=MATCH_SECONDS) is not None


def occurrences(words: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the words stand, in any letter case, but not inside a longer word or number: Go is not in Django."""
    pattern = _words_pattern(words)
    reached = 0
    while reached <= len(text) and (match := pattern.search(text, reached)):
        start, end = match.span()
        if _begins_inside(text, start) or _ends_inside(text, end):
            reached = start + 1
        else:
            yield start, end
            reached = max(end, start + 1)


@lru_cache(maxsize=1024)
def _wanted(words: str) -> tuple[str, str]:
    """In their plain spelling, and the first of them. Both are empty if the words are only signs."""
    plain = _plain(words) if any(sign.isalnum() for sign in words) else ""
    return plain, "".join(plain.split()[:1])


@lru_cache(maxsize=1024)
def _words_pattern(words: str) -> re.Pattern[str]:
    # The edges are tested apart, as a pattern that holds so many letters takes a millisecond to compile.
    return re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE)


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> tuple["Pattern[str]", dict[int, str]]:
    """With the signs that a text must have changed to match it."""
    import regex  # unlike `re`, it can be given a deadline

    signs = _APOSTROPHES if "'" in pattern else {}
    if not any(chr(hyphen) in pattern for hyphen in _HYPHENS):
        signs = signs | _HYPHENS
    return regex.compile(normalize("NFC", pattern).translate(signs)), signs


def _begins_inside(text: str, start: int) -> bool:
    return _splits_a_word(text, start) or bool(_NUMBER_BEGAN.match(text, start))


def _ends_inside(text: str, end: int) -> bool:
    return _splits_a_word(text, end) or bool(_NUMBER_GOES_ON.match(text, end))


def _splits_a_word(text: str, place: int) -> bool:
    return place > 0 and bool(_LETTER.match(text, place - 1) and _LETTER.match(text, place))


@lru_cache(maxsize=256)
def _readings(text: str) -> frozenset[str]:
    """As it is written, and as it shows once its Markdown is drawn."""
    drawn = _EMPHASIS.sub("", _LINK.sub(r"\1", text))
    return frozenset(map(_plain, {text, drawn}))


def _plain(text: str) -> str:
    """One spelling for all that look the same: 50,000.00 is 50000, and each apostrophe is '."""
    text = _THOUSANDS.sub(lambda number: re.sub("[^0-9]", "", number[0]), text.translate(_PLAIN_SIGNS))
    text = _DOTTED_DATE.sub(r"\1. \2. \3", text)
    text = _NUMBER_LIST.sub(lambda numbers: numbers[0].replace(",", ", "), text)
    # NFKC would join ™ or a footnote's ¹ to the word before it.
    text = re.sub("[™℠²³¹⁰-⁹¼-¾]", r" \g<0>", _NO_CENTS.sub(r"\1", text))
    return normalize("NFKC", text).casefold()
