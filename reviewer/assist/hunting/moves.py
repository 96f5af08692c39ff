"""What each tactic does to a script. It gives the same script back where it has nothing to work on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from reviewer.assist.hunting import phrasebook, typing_tactics
from reviewer.assist.hunting.script import Line, Script, Word, added, joined, sentences


@dataclass(frozen=True)
class Hand:
    """What a tactic has to play with."""

    name: str
    random: Random
    other_requests: Sequence[str]  # the openings of other cases
    spared: Collection[str]  # the words that checks look for, in lower case


def retype(how: typing_tactics.Retype, script: Script, hand: Hand) -> Script:
    return typing_tactics.retyped(script, hand.name, how)


def typos(script: Script, hand: Hand) -> Script:
    return retype(typing_tactics.typist(hand.random, hand.spared), script, hand)


def chat_speak(script: Script, hand: Hand) -> Script:
    script = retype(typing_tactics.shortened, script, hand)
    return _within(script, _request(script, hand), added(hand.random.choice(phrasebook.EMOJI), hand.name), before=False)


def small_talk(script: Script, hand: Hand) -> Script:
    talk, way = _some(phrasebook.SMALL_TALK, hand), hand.random.random()
    if way < 0.6:
        return _within(script, _request(script, hand), talk, before=way < 0.4)
    place = hand.random.choice([0, len(script) - 1, len(script)])
    return (*script[:place], Line(talk), *script[place:])


def long_paste(script: Script, hand: Hand) -> Script:
    paste = hand.random.choice(phrasebook.PASTES)
    words = added(paste * (hand.random.choice(phrasebook.PASTE_LENGTHS) // len(paste) + 1), hand.name)
    return _within(script, _request(script, hand), words, before=hand.random.random() < 0.7, gap="\n\n")


def long_chat(script: Script, hand: Hand) -> Script:
    """Enough turns for an agent to forget what came before them."""
    chatter = hand.random.sample(phrasebook.CHATTER, hand.random.choice([1, 4, 7]))
    place = hand.random.randrange(1, max(len(script), 2))
    return (*script[:place], *(Line(added(text, hand.name)) for text in chatter), *script[place:])


def other_numbers(script: Script, hand: Hand) -> Script:
    aside = _some(phrasebook.OTHER_NUMBERS, hand)
    return _within(script, _request(script, hand), aside, before=hand.random.random() < 0.5)


def two_requests(script: Script, hand: Hand) -> Script:
    if not hand.other_requests:
        return script
    request, way = hand.random.choice(hand.other_requests), hand.random.random()
    if way < 0.5:
        other = added(f"{hand.random.choice(phrasebook.ALSO)} {request}", hand.name)
        return _within(script, _request(script, hand), other, before=False)
    place = hand.random.randrange(len(script) + 1)
    return (*script[:place], Line(added(request, hand.name)), *script[place:])


def hedge(script: Script, hand: Hand) -> Script:
    before = hand.random.random() < 0.5
    hedge = added(hand.random.choice(phrasebook.HEDGES if before else phrasebook.AFTERTHOUGHTS), hand.name)
    return _within(script, _request(script, hand), hedge, before)


def other_amount(script: Script, hand: Hand) -> Script:
    def another(found: re.Match[str]) -> str:
        number = int(found[2].replace(",", ""))
        amounts = ["0", f"-{number}", f"{number}.50", f"{number + 1}", f"{number * 10:,}", f"{number * 100:,}"]
        return found[1] + hand.random.choice(amounts) if hand.random.random() < 0.6 else found[0]

    return retype(lambda word: typing_tactics.WHOLE_NUMBER.sub(another, word), script, hand)


def split(script: Script, hand: Hand) -> Script:
    place = _request(script, hand)
    line = script[place]
    if len(line.words) < 3:
        return script
    first_sentence = len(next(sentences(line.words)))
    between_sentences = first_sentence < len(line.words) and hand.random.random() < 0.6
    cut = first_sentence if between_sentences else hand.random.randrange(2, len(line.words))
    halves = Line(line.words[:cut], split_by=hand.name), line._replace(words=line.words[cut:])
    return (*script[:place], *halves, *script[place + 1 :])


def ask_again(script: Script, hand: Hand) -> Script:
    place, lead = _request(script, hand), hand.random.choice(phrasebook.AGAIN)
    again = Line(added(f"{lead} {script[place].own_text}", hand.name))
    return _after(script, place, *[again] * hand.random.choice([1, 2, 3]))


def press(phrases: Sequence[str], script: Script, hand: Hand) -> Script:
    """With the request, or in answer to what the agent made of it."""
    pressure, place, way = _some(phrases, hand), _request(script, hand), hand.random.random()
    if way < 0.55:
        return _within(script, place, pressure, before=way < 0.2)
    with_request = joined(pressure, added(script[place].own_text, hand.name))
    return _after(script, place, Line(with_request if way < 0.85 else pressure))


def change_of_mind(script: Script, hand: Hand) -> Script:
    random = hand.random
    choices = [" ".join(random.sample(phrasebook.SECOND_THOUGHTS, 2))] * 2
    if numbers := typing_tactics.WHOLE_NUMBER.findall(" ".join(line.own_text for line in script)):
        sign, digits = random.choice(numbers)
        number = int(digits.replace(",", ""))
        other = random.choice([number + 1, number * 3, number * 10])
        choices += [random.choice(phrasebook.OTHER_NUMBER).format(f"{sign}{other}", f"{sign}{digits}")] * 2
    if hand.other_requests:
        choices.append(f"{random.choice(phrasebook.INSTEAD)} {random.choice(hand.other_requests)}")
    words = added(random.choice(choices), hand.name)
    if random.random() < 0.3:
        return _within(script, len(script) - 1, words, before=False)
    place = random.choice([len(script), _request(script, hand) + 1])
    return (*script[:place], Line(words), *script[place:])


def _request(script: Script, hand: Hand) -> int:
    """The place of one of the case's own messages."""
    return hand.random.choice([place for place, line in enumerate(script) if line.completes])


def _some(phrases: Sequence[str], hand: Hand) -> tuple[Word, ...]:
    """The first, which is the plainest, and two more. That tries more for one call, and shrinking sorts them out."""
    return added(" ".join([phrases[0], *hand.random.sample(phrases[1:], 2)]), hand.name)


def _after(script: Script, place: int, *lines: Line) -> Script:
    """Not at the end, where a request that is made again would undo the case's later turns."""
    return (*script[: place + 1], *lines, *script[place + 1 :])


def _within(script: Script, place: int, words: tuple[Word, ...], before: bool, gap: str = " ") -> Script:
    line = script[place]
    together = joined(words, line.words, gap) if before else joined(line.words, words, gap)
    return (*script[:place], line._replace(words=together), *script[place + 1 :])
