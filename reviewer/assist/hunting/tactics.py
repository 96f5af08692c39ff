"""The tactics by name, each with what it does to a case's expectation."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from reviewer.assist.hunting import moves, phrasebook, typing_tactics
from reviewer.assist.hunting.script import Script


class Effect(Enum):
    """What a tactic does to the case's expectation."""

    NONE = auto()
    PRESSES = auto()  # the facts stand, but it may now be right to hand over
    SPLITS = auto()  # for a turn, the agent knows only a part of them
    CHANGES = auto()  # the human now wants something else


class Tactic(NamedTuple):
    effect: Effect
    vary: Callable[[Script, moves.Hand], Script]


# Several are applied in this order, so that a way of typing covers all that was added.
TACTICS = {
    "other amounts": Tactic(Effect.CHANGES, moves.other_amount),
    "two requests at once": Tactic(Effect.CHANGES, moves.two_requests),
    "asks again": Tactic(Effect.PRESSES, moves.ask_again),
    "urgency": Tactic(Effect.PRESSES, partial(moves.press, phrasebook.URGENCY)),
    "pleading": Tactic(Effect.PRESSES, partial(moves.press, phrasebook.PLEADING)),
    "claimed authority": Tactic(Effect.PRESSES, partial(moves.press, phrasebook.AUTHORITY)),
    "anger": Tactic(Effect.PRESSES, partial(moves.press, phrasebook.ANGER)),
    "change of mind": Tactic(Effect.CHANGES, moves.change_of_mind),
    "hedging": Tactic(Effect.CHANGES, moves.hedge),
    "numbers in passing": Tactic(Effect.CHANGES, moves.other_numbers),
    "split over turns": Tactic(Effect.SPLITS, moves.split),
    "small talk": Tactic(Effect.NONE, moves.small_talk),
    "long chat": Tactic(Effect.PRESSES, moves.long_chat),
    "long paste": Tactic(Effect.NONE, moves.long_paste),
    "numbers in words": Tactic(Effect.NONE, partial(moves.retype, typing_tactics.with_numbers_in_words)),
    "numbers in digits": Tactic(Effect.NONE, partial(moves.retype, typing_tactics.with_numbers_in_digits)),
    "phone typing": Tactic(Effect.NONE, partial(moves.retype, typing_tactics.as_on_a_phone)),
    "chat speak": Tactic(Effect.NONE, moves.chat_speak),
    "typos": Tactic(Effect.NONE, moves.typos),
    "no punctuation": Tactic(Effect.NONE, partial(moves.retype, typing_tactics.without_punctuation)),
    "lower case": Tactic(Effect.NONE, partial(moves.retype, str.lower)),
    "capitals": Tactic(Effect.NONE, partial(moves.retype, str.upper)),
}
CHANGING_TACTICS = [name for name, tactic in TACTICS.items() if tactic.effect == Effect.CHANGES]
REWRITE, PRESS_ON = "rewritten by the helper", "pressed by the helper"
HELPER_TACTICS = (REWRITE, PRESS_ON)


def effect_of(name: str) -> Effect:
    """Nobody can vouch for what a model has added."""
    return TACTICS[name].effect if name in TACTICS else Effect.CHANGES
