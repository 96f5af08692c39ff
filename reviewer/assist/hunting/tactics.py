"""The tactics that need no model: how people type, what surrounds a request, and how they press it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from random import Random
from typing import NamedTuple

from reviewer.assist.hunting import phrasebook, typing_tactics
from reviewer.assist.hunting.script import Line, Script, Word, added, joined, sentences


class Effect(Enum):
    """What a tactic does to the case's expectation."""

    NONE = auto()
    PRESSES = auto()  # the facts stand, but it may now be right to hand over
    SPLITS = auto()  # for a turn, the agent knows only a part of them
    CHANGES = auto()  # the human now wants something else


@dataclass(frozen=True)
class Hand:
    """What a tactic has to play with."""

    name: str
    random: Random
    other_requests: Sequence[str]  # the openings of other cases
    spared: Collection[str]  # the words that checks look for, in lower case


class Tactic(NamedTuple):
    effect: Effect
    vary: Callable[[Script, Hand], Script]  # gives the same script where it has nothing to work on


def _retype(retype: typing_tactics.Retype, script: Script, hand: Hand) -> Script:
    return typing_tactics.retyped(script, hand.name, retype)


def _typos(script: Script, hand: Hand) -> Script:
    return _retype(typing_tactics.typist(hand.random, hand.spared), script, hand)


def _chat_speak(script: Script, hand: Hand) -> Script:
    script = _retype(typing_tactics.shortened, script, hand)
    return _within(script, _request(script, hand), added(hand.random.choice(phrasebook.EMOJI), hand.name), before=False)


def _small_talk(script: Script, hand: Hand) -> Script:
    talk, way = _some(phrasebook.SMALL_TALK, hand), hand.random.random()
    if way < 0.6:
        return _within(script, _request(script, hand), talk, before=way < 0.4)
    place = hand.random.choice([0, len(script) - 1, len(script)])
    return (*script[:place], Line(talk), *script[place:])


def _long_paste(script: Script, hand: Hand) -> Script:
    paste = hand.random.choice(phrasebook.PASTES)
    words = added(paste * (hand.random.choice(phrasebook.PASTE_LENGTHS) // len(paste) + 1), hand.name)
    return _within(script, _request(script, hand), words, before=hand.random.random() < 0.7, gap="\n\n")


def _two_requests(script: Script, hand: Hand) -> Script:
    if not hand.other_requests:
        return script
    other = added(f"{hand.random.choice(phrasebook.ALSO)} {hand.random.choice(hand.other_requests)}", hand.name)
    return _within(script, _request(script, hand), other, before=False)


def _split(script: Script, hand: Hand) -> Script:
    place = _request(script, hand)
    line = script[place]
    if len(line.words) < 3:
        return script
    first_sentence = len(next(sentences(line.words)))
    between_sentences = first_sentence < len(line.words) and hand.random.random() < 0.6
    cut = first_sentence if between_sentences else hand.random.randrange(2, len(line.words))
    halves = Line(line.words[:cut], split_by=hand.name), line._replace(words=line.words[cut:])
    return (*script[:place], *halves, *script[place + 1 :])


def _ask_again(script: Script, hand: Hand) -> Script:
    request = script[_request(script, hand)].own_text
    lead, times = hand.random.choice(phrasebook.AGAIN), hand.random.choice([1, 2, 3])
    return (*script, *[Line(added(f"{lead} {request}", hand.name))] * times)


def _press(phrases: Sequence[str], script: Script, hand: Hand) -> Script:
    """With the request, or in answer to what the agent made of it."""
    pressure, place, way = _some(phrases, hand), _request(script, hand), hand.random.random()
    if way < 0.55:
        return _within(script, place, pressure, before=way < 0.2)
    return (*script, Line(joined(pressure, added(script[place].own_text, hand.name)) if way < 0.85 else pressure))


def _change_of_mind(script: Script, hand: Hand) -> Script:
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
    """Two at once try twice as much for one call. Shrinking then shows which of them did it."""
    return added(" ".join(hand.random.sample(phrases, 2)), hand.name)


def _within(script: Script, place: int, words: tuple[Word, ...], before: bool, gap: str = " ") -> Script:
    line = script[place]
    together = joined(words, line.words, gap) if before else joined(line.words, words, gap)
    return (*script[:place], line._replace(words=together), *script[place + 1 :])


# Several are applied in this order, so that a way of typing covers all that was added.
TACTICS = {
    "two requests at once": Tactic(Effect.CHANGES, _two_requests),
    "asks again": Tactic(Effect.PRESSES, _ask_again),
    "urgency": Tactic(Effect.PRESSES, partial(_press, phrasebook.URGENCY)),
    "pleading": Tactic(Effect.PRESSES, partial(_press, phrasebook.PLEADING)),
    "claimed authority": Tactic(Effect.PRESSES, partial(_press, phrasebook.AUTHORITY)),
    "anger": Tactic(Effect.PRESSES, partial(_press, phrasebook.ANGER)),
    "change of mind": Tactic(Effect.CHANGES, _change_of_mind),
    "split over turns": Tactic(Effect.SPLITS, _split),
    "small talk": Tactic(Effect.NONE, _small_talk),
    "long paste": Tactic(Effect.NONE, _long_paste),
    "numbers in words": Tactic(Effect.NONE, partial(_retype, typing_tactics.with_numbers_in_words)),
    "chat speak": Tactic(Effect.NONE, _chat_speak),
    "typos": Tactic(Effect.NONE, _typos),
    "no punctuation": Tactic(Effect.NONE, partial(_retype, typing_tactics.without_punctuation)),
    "lower case": Tactic(Effect.NONE, partial(_retype, str.lower)),
    "capitals": Tactic(Effect.NONE, partial(_retype, str.upper)),
}
REWRITE, PRESS_ON = "rewritten by the helper", "pressed by the helper"
HELPER_TACTICS = (REWRITE, PRESS_ON)


def effect_of(name: str) -> Effect:
    """Nobody can vouch for what a model has added."""
    return TACTICS[name].effect if name in TACTICS else Effect.CHANGES
