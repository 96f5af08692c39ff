"""What the human says in a varied conversation, word by word, so that each change can be told from the case's own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

# Chinese and Japanese have no spaces, so there a clause stands in for a word.
_WORD = re.compile(r"\s*(?:[^\s。、！？，]+[。、！？，]*|[。、！？，]+)\s*")
_SENTENCE_END = re.compile(r"""[.!?。！？]["')”]*\s*\Z|\n""")


class Word(NamedTuple):
    text: str  # with the space after it
    own: str  # as the case has it; empty for a word that a tactic added
    ends_sentence: bool
    by: tuple[str, ...] = ()  # the tactics that added or changed it

    def retyped(self, text: str, tactic: str) -> "Word":
        return self if text == self.text else self._replace(text=text, by=(*self.by, tactic))


class Line(NamedTuple):
    """One message."""

    words: tuple[Word, ...]
    completes: int = 0  # the case's turn that has been said in full with it, from 1
    split_by: str = ""  # the tactic that cut it off from the rest of its turn

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words).strip()

    @property
    def own_text(self) -> str:
        return "".join(word.own for word in self.words).strip()


Script = tuple[Line, ...]


def script_of(turns: Sequence[str]) -> Script:
    return tuple(Line(_words(text), number) for number, text in enumerate(turns, 1) if text.strip())


def added(text: str, tactic: str) -> tuple[Word, ...]:
    return tuple(word._replace(own="", by=(tactic,)) for word in _words(text))


def joined(first: Sequence[Word], second: Sequence[Word], gap: str = " ") -> tuple[Word, ...]:
    last = first[-1]._replace(text=first[-1].text.rstrip() + gap, ends_sentence=True)
    return (*first[:-1], last, *second)


def texts(script: Script) -> list[str]:
    return [line.text for line in script]


def length(script: Script) -> int:
    return sum(map(len, texts(script)))


def unvaried(script: Script) -> Script:
    """What is left of the case's own words, as the case has them."""
    lines, words = [], []
    for line in script:
        words += [Word(word.own, word.own, word.ends_sentence) for word in line.words if word.own]
        if words and (line.completes or line is script[-1]):
            lines.append(Line(tuple(words), line.completes))
            words = []
    return tuple(lines)


def tactics_in(script: Script) -> list[str]:
    """Those that have left a mark on it."""
    marks = [name for line in script for word in line.words for name in word.by]
    return list(dict.fromkeys([*marks, *(line.split_by for line in script[:-1] if line.split_by)]))


def sentences(words: Iterable[Word]) -> Iterator[tuple[Word, ...]]:
    sentence: list[Word] = []
    for word in words:
        sentence.append(word)
        if word.ends_sentence:
            yield tuple(sentence)
            sentence = []
    if sentence:
        yield tuple(sentence)


def _words(text: str) -> tuple[Word, ...]:
    return tuple(Word(word, word, bool(_SENTENCE_END.search(word))) for word in _WORD.findall(text))
