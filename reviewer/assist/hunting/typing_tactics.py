"""The ways in which people type the same thing."""

import re
from collections.abc import Callable, Collection
from random import Random

from reviewer.assist.hunting import phrasebook
from reviewer.assist.hunting.script import Script, Word
from reviewer.basics.number_words import BELOW_TWENTY, TENS

_DIGITS = {name: str(number) for number, name in enumerate(BELOW_TWENTY) if number > 1}
_CURRENCIES = {"$": " dollars", "€": " euros", "£": " pounds", "": ""}
# A whole number that stands alone: not a part of a time, a price with cents or a code, and with no leading zero.
WHOLE_NUMBER = re.compile(r"(?<!\S)([$€£]?)([1-9][0-9]{0,2}(?:,[0-9]{3})|[1-9][0-9]{0,5})(?=[.,!?;]?(?:\s|\Z))")
_PUNCTUATION = re.compile(r"""[.,!?;:。、！？，]+(?=\s*\Z)|(?<=\w)['’](?=\w)""")
_LETTERS = re.compile(r"(?<![\w@./-])[^\W\d_]{4,}(?![\w@/-])")
_SHARE_OF_TYPOS = 0.3

Retype = Callable[[str], str]


def retyped(script: Script, tactic: str, retype: Retype) -> Script:
    def changed(word: Word) -> Word:
        return word.retyped(retype(word.text), tactic)

    return tuple(line._replace(words=tuple(map(changed, line.words))) for line in script)


def without_punctuation(word: str) -> str:
    bare = _PUNCTUATION.sub("", word)
    return bare if bare.strip() else word


def with_numbers_in_words(word: str) -> str:
    """Amounts and counts. Nobody spells out what looks like the number of an order."""

    def spelt(found: re.Match[str]) -> str:
        number = int(found[2].replace(",", ""))
        is_amount = found[1] or number < 1000 or number % 100 == 0
        return in_words(number) + _CURRENCIES[found[1]] if is_amount else found[0]

    return WHOLE_NUMBER.sub(spelt, word)


def with_numbers_in_digits(word: str) -> str:
    """But for "one", which is often no number."""
    return re.sub(r"\A[A-Za-z]+(?![\w-])", lambda found: _DIGITS.get(found[0].lower(), found[0]), word)


def as_on_a_phone(word: str) -> str:
    """Curly apostrophes, a line for each sentence, and more marks than it needs."""
    curly = word.replace("'", "’").replace("?", "??").replace("!", "!!!")
    return re.sub(r"(?<=[.?!]) \Z", "\n", curly)


def in_words(number: int) -> str:
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if number >= size:
            return f"{in_words(number // size)} {name}" + (f" {in_words(number % size)}" if number % size else "")
    if number < 20:
        return BELOW_TWENTY[number]
    return TENS[number - number % 10] + (f"-{in_words(number % 10)}" if number % 10 else "")


def shortened(word: str) -> str:
    return re.sub(r"\A\w+(?![\w'’@])", lambda found: phrasebook.SHORT_FORMS.get(found[0].lower(), found[0]), word)


def typist(random: Random, spared: Collection[str]) -> Retype:
    """Slips in some words, but in no name or code, and in none of `spared`. A reader can still tell what was meant."""

    def slip(found: re.Match[str]) -> str:
        word = found[0]
        if not word[1:].islower() or word.lower() in spared or random.random() > _SHARE_OF_TYPOS:
            return word
        at = random.randrange(1, len(word) - 2)
        swapped, dropped = word[at + 1] + word[at], word[at + 1]
        return word[:at] + random.choice([swapped, swapped, dropped, word[at] + word[at : at + 2]]) + word[at + 2 :]

    return lambda word: _LETTERS.sub(slip, word)
