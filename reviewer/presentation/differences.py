"""The words in which replies differ."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from reviewer.presentation.hints import Span

_MOST_WORDS = 400  # aligning is quadratic, so past this only the common start and end are set aside


def differences(texts: Sequence[str]) -> list[list[Span]]:
    """For the first text, the words that some other lacks. For each other, the words that the first lacks."""
    if len(texts) < 2:
        return [[] for _ in texts]
    words = [list(re.finditer(r"\w+|[^\w\s]", text)) for text in texts]
    first = [match[0] for match in words[0]]
    unshared: list[set[int]] = [set()]
    for other in words[1:]:
        in_first, in_other = _unshared(first, [match[0] for match in other])
        unshared[0] |= in_first
        unshared.append(in_other)
    return [_spans(matches, places) for matches, places in zip(words, unshared, strict=True)]


def _unshared(left: list[str], right: list[str]) -> tuple[set[int], set[int]]:
    start = _common_start(left, right)
    end = _common_start(left[start:][::-1], right[start:][::-1])
    ours, theirs = set(range(start, len(left) - end)), set(range(start, len(right) - end))
    if max(len(ours), len(theirs)) <= _MOST_WORDS:
        matcher = SequenceMatcher(None, left[start : len(left) - end], right[start : len(right) - end], autojunk=False)
        for here, there, size in matcher.get_matching_blocks():
            ours -= set(range(start + here, start + here + size))
            theirs -= set(range(start + there, start + there + size))
    return ours, theirs


def _common_start(left: list[str], right: list[str]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(left), len(right)))


def _spans(words: list[re.Match[str]], places: set[int]) -> list[Span]:
    spans: list[Span] = []
    for place in sorted(places):
        start = spans.pop()[0] if place - 1 in places else words[place].start()
        spans.append((start, words[place].end()))
    return spans
