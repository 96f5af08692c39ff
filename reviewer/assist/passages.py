"""A prompt or policy cut into parts, and tests of what a model draws from it."""

import re
from collections import Counter
from collections.abc import Iterator
from textwrap import wrap

PART_SIZE = 1500  # characters, so that a part and all the rules that quote it fit in a small context
_ALIKE = 0.85  # the share of their words that two texts have in common
_HEADING = re.compile(r"#{1,6} .{1,200}")
_BULLET = re.compile(r"^\s*([-*+•]|[0-9]+[.)])\s+")
# Scripts that put no spaces between words are compared sign by sign.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|\w+(?:['’]\w+)?")
_CUTS = (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?] )|(?<=。)")  # after a paragraph, a line and a sentence
_DECISIVE = re.compile(r"no|not|never|cannot|without|\w+n['’]t|\w*[0-9]\w*")


def parts(text: str) -> list[str]:
    """Cut between paragraphs where it can be. A part that begins inside a section repeats the section's heading."""
    cut, heading = [""], ""
    for piece in _pieces(text):
        new_heading = _HEADING.match(piece)
        # A new section starts a new part once the last is half full. Other text does when it would not fit.
        room = PART_SIZE // 2 if new_heading else PART_SIZE - len(piece)
        if len(cut[-1]) > room and not _HEADING.fullmatch(cut[-1].strip()):
            cut.append("" if new_heading else f"{heading}\n\n")
        if new_heading:
            heading = new_heading[0]
        cut[-1] += piece
    return [part.strip() for part in cut if part.strip()]


class Policy:
    """The text that rules are drafted from."""

    def __init__(self, text: str) -> None:
        self._text = squeezed(text)
        self._lines = {squeezed(_BULLET.sub("", line)) for line in text.splitlines() if not _HEADING.match(line)}

    def quote_fault(self, quote: str) -> str | None:
        """Spaces and line breaks aside, a quote must be in the text letter for letter."""
        quote = squeezed(quote)
        if quote not in self._text:
            return "the quote is not in the file"
        fewest_words = 2 if quote in self._lines else 4  # a whole line, such as "Never swear.", may be short
        if len(_WORD.findall(quote)) < fewest_words:
            return "the quote is too short to show where the rule comes from"
        return None


def squeezed(text: str) -> str:
    return " ".join(text.split())


def words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.casefold()) or [text.strip()])


def alike(first: Counter[str], second: Counter[str]) -> bool:
    """Nearly the same words. Another number, or a "not", makes them differ however much else they share."""
    if 2 * (first & second).total() < _ALIKE * (first.total() + second.total()):
        return False
    return not any(_DECISIVE.fullmatch(word) for word in first.keys() ^ second.keys())


def _pieces(text: str, cuts: tuple[str, ...] = _CUTS) -> Iterator[str]:
    """Paragraphs, or where one is too long its lines, then its sentences."""
    if not cuts:
        yield from wrap(text, PART_SIZE, drop_whitespace=False, replace_whitespace=False)
        return
    for piece in re.split(cuts[0], text):
        if len(piece) <= PART_SIZE:
            yield piece
        else:
            yield from _pieces(piece, cuts[1:])
