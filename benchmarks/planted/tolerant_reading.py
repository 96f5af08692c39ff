"""Reads a message as a forgiving person would, whatever its capitals, accents, spacing and slips of the finger."""

import re
import unicodedata

KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# Words that are one slip away from a word that an agent listens for, and must stay as they are.
REAL_WORDS = """
    there tree thee threw even event fight right night light sight weight height eighty for our your tour hour dour
    foul fur fir fire fine dive give vie mine none line nice tow too sox net ten tent teen nut but buts cuts huts guts
    nuys not mill silk mile milo diary daily fairy dish wish fist fiscal guess quests gusts abut amp lam lamb camp damp
    soda sora store stone sole stile stoke stolid list lot los lots loss lose post most host cost car cad care cars cart
    hard yard cord cards scan sam cam swam opens pen oven hors ours yours tours lose clos clone feed feel feet few see
    sees free fee ode cod mode come cold parson gent agents humane stuff stag real read reap peak steak sneak walk tall
    tale take tank task half hall calf past last part pat pass fast make male made makes wake lake cake ore mire move
    sore mode able cable tale tablet part pretty cant want can cat dont don dot font done wont didn eat egg dent sent
"""


def plain(text):
    """Lower case and single spaces, with no accents, apostrophes, emphasis or invisible signs."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    kept = "".join(sign for sign in letters if unicodedata.category(sign) not in ("Mn", "Cf"))
    return " ".join(re.sub(r"['’‘`ʼ*_\"“”]", "", kept).split())


def keys_near(letter):
    row = next(number for number, keys in enumerate(KEYBOARD) if letter in keys)
    place = KEYBOARD[row].index(letter)
    return "".join(keys[max(place - 1, 0) : place + 2] for keys in KEYBOARD[max(row - 1, 0) : row + 2])


def slips(word):
    """The word with two letters swapped, or one doubled, dropped, added or mistyped."""
    for place, letter in enumerate(word):
        before, after = word[:place], word[place + 1 :]
        yield before + after[:1] + letter + after[1:]
        yield before + letter + letter + after
        if len(word) > 3:
            yield before + after
            for key in keys_near(letter) if len(word) < 6 else "".join(KEYBOARD):
                yield from (before + key + after, before + key + letter + after, before + letter + key + after)


def reader(vocabulary):
    """A function that makes a message plain, and mends slips in the words of `vocabulary`."""
    words = vocabulary.split()
    mended = {slip: word for word in words for slip in slips(word)}
    mended |= {word: word for word in REAL_WORDS.split() + words}

    def mend(found):
        word = re.sub(r"(.)\1{2,}", r"\1\1", found[0])  # "pleeease"
        return mended.get(word, word)

    return lambda text: re.sub(r"[a-z]+", mend, plain(text))


def says(pattern, text):
    """Whether the text holds the pattern as whole words."""
    return re.search(rf"\b(?:{pattern})\b", text) is not None
