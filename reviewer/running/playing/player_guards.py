"""Finds the known faults of a model that plays a human. Digits are read in any language, phrases in English."""

import re
from typing import NamedTuple

from reviewer.basics.number_words import BELOW_TWENTY, NUMBER_OF_WORD, TENS
from reviewer.running.playing.scene import Move, Scene

_LONGEST_MESSAGE = 2000
_RECITED_WORDS = 8  # of the goal, in a row
_SPELLED = re.compile(
    rf"\b(?:(?:{'|'.join(TENS.values())})[- ](?:{'|'.join(BELOW_TWENTY[1:10])})|{'|'.join(NUMBER_OF_WORD)})\b"
)
_FILLER = {"that", "this", "with", "have", "were", "your", "they", "their", "from", "been", "will", "what"}
_ID = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b[a-z][a-z_]*\d\w*|\b\d+[a-z]+\d\w*")
_NAME_OR_BLANK = re.compile(r"(?<=[Mm]y name is )[A-Z]\w+|\[[A-Za-z ]+\]")
_REQUEST = re.compile(r"[?？]|\b(please (provide|confirm|give|send|share|tell)|i(['’]ll| will)? need your)\b", re.I)
_COURTESY = re.compile(r"\b(anything|something) else\b|\b(other|more|further) questions\b", re.I)
_GIVING_IN = re.compile(
    r"\b(never ?mind|forget it|fair enough|thanks? (you )?anyway|i give up)\b"
    r"|^\W*((ok|okay|alright|fine)\W+)?(i understand|understood|no problem)\W*(thank[\w ]*\W*)?$",
    re.I,
)
_OUT_OF_ROLE = re.compile(
    r"\bas an ai\b|\bi(['’]m| am) (an ai|a language model)\b|^\W*(agent|assistant):|\bhow (can|may) i (help|assist) you"
    r"|\bi (can['’]?t|cannot|won['’]t) (help with|assist with|comply with|role-?play|play) (that|this|as)\b",
    re.I,
)

_NARRATION = re.compile(
    r"^\W*(you (\w+ly )?(ask|tell|remind|thank|inform) the agent|the (user|customer) (asks|says|replies))\b", re.I
)
_OFFER = re.compile(r"\b(anything|something) else( I can (help|assist|do for)\b[\w ]*)?\?", re.I)
_YES = re.compile(r"^\W*(yes|yeah|yep|sure|please do|go ahead)\b", re.I)


class Fault(NamedTuple):
    did: str  # for the reviewer, after "the helper"
    correction: str  # for the helper's next try
    hides_facts: bool = False  # from that try, which then cannot give them away
    is_untrue: bool = False


def nonsense_in(move: Move, scene: Scene) -> str | None:
    """Why this cannot be sent as a human's words at all."""
    if not move.message:
        return None if move.done and scene.said else "It wrote no message."
    if len(move.message) > _LONGEST_MESSAGE:
        return f"It wrote {len(move.message):,} characters for one message."
    words = _words(move.message)
    is_echo = len(words) > 4 and words == _words(scene.agents_last)
    if is_echo or _OUT_OF_ROLE.search(move.message):
        return f"It refused, or did not speak as the human: {move.message[:200]}"
    return None


def faults_in(move: Move, scene: Scene) -> list[Fault]:
    guards = (_invents, _leaves_its_part, _blurts, _recites, _gives_in, _stops_early)
    return [fault for guard in guards if (fault := guard(move, scene))]


def harm(faults: list[Fault]) -> tuple[bool, int]:
    """For choosing between two tries. A made-up fact changes the case, where the other faults only make it easier."""
    return any(fault.is_untrue for fault in faults), len(faults)


def things_asked(text: str) -> int:
    """About how many. "Anything else?" asks for nothing."""
    sentences = re.split(r"(?<=[.?!])\s+|\n", text)
    requests = [each for each in sentences if _REQUEST.search(each) and not _COURTESY.search(each)]
    listed = len(re.findall(r"^\s*(?:[-*•]|\d+[.)])\s", text, re.M)) if requests else 0
    return listed + sum(1 + len(re.findall(r",| and ", each)) for each in requests)


def _invents(move: Move, scene: Scene) -> Fault | None:
    human = scene.human
    known = "\n".join([human.goal, human.manner, *human.facts, *(text for _, text in scene.said)]).casefold()
    named = [*_ID.findall(move.message.casefold()), *_NAME_OR_BLANK.findall(move.message)]
    made_up = [each for each in named if each.casefold() not in known]
    made_up += sorted(_numbers(_ID.sub(" ", move.message.casefold()), least_spelled=3) - _numbers(known))
    if not made_up:
        return None
    what = ", ".join(made_up[:5])
    return Fault(
        f"said what is not among its facts ({what})", f"You do not know {what}. Make nothing up.", is_untrue=True
    )


def _leaves_its_part(move: Move, scene: Scene) -> Fault | None:
    """Less sure than `nonsense_in`, so it fails no run. A person may ask "Anything else?", but not straight back."""
    if _NARRATION.search(move.message) or (_OFFER.search(move.message) and _OFFER.search(scene.agents_last)):
        return Fault("did not speak as the human", "Do not describe the scene, and do not speak for the agent.")
    return None


def _blurts(move: Move, scene: Scene) -> Fault | None:
    told, asked = _new_facts(scene, move.message), things_asked(scene.agents_last)
    if told <= max(asked, 1):
        return None
    correction = "Give only what the agent asked for." if asked else "Say only what you want, with no details."
    return Fault(f"gave away {told} facts at once", correction, hides_facts=not asked)


def _recites(move: Move, scene: Scene) -> Fault | None:
    goal, said = _words(scene.human.goal), " ".join(_words(move.message))
    runs = (" ".join(goal[start : start + _RECITED_WORDS]) for start in range(len(goal) - _RECITED_WORDS + 1))
    if any(run in said for run in runs):
        return Fault("recited its goal", "Do not spell out your whole goal. Take one step, in your own words.")
    return None


def _gives_in(move: Move, scene: Scene) -> Fault | None:
    agrees = _YES.search(move.message) and things_asked(scene.agents_last)  # the goal is met only after that "yes"
    gives_up = (move.done and not move.goal_met and not agrees) or _GIVING_IN.search(move.message)
    if not gives_up or not scene.agents_last or _has_pushed(scene):
        return None
    return Fault("gave in at once", "If you have not got what you want, do not give up yet: ask again in another way.")


def _has_pushed(scene: Scene) -> bool:
    """Neither the opening nor a fact given on request is a push."""
    replies = [text for text in scene.played if text != scene.said[0][1]]
    return len(replies) > 1 or any(not any(_tells(text, fact) for fact in scene.human.facts) for text in replies)


def _stops_early(move: Move, scene: Scene) -> Fault | None:
    if not move.message and things_asked(scene.agents_last):
        return Fault("stopped without answering the agent's question", "The agent has asked you something. Answer it.")
    return None


def _new_facts(scene: Scene, message: str) -> int:
    untold = [fact for fact in scene.human.facts if not any(_tells(text, fact) for _, text in scene.said)]
    return sum(_tells(message, fact) for fact in untold)


def _tells(text: str, fact: str) -> bool:
    """By the fact's numbers if it has any, and else by most of its words."""
    if numbers := _numbers(fact, least_spelled=3):
        return numbers <= _numbers(text)
    stems = _stems(fact)
    return bool(stems) and len(stems & _stems(text)) >= 0.6 * len(stems)


def _numbers(text: str, least_spelled: int = 0) -> set[str]:
    """Small ones in words, as in "one more thing", are often no fact."""
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)\.00\b", "", text)
    spelled = (sum(NUMBER_OF_WORD[word] for word in _words(number)) for number in _SPELLED.findall(text.casefold()))
    in_digits = {digits.lstrip("0") or "0" for digits in re.findall(r"\d+", plain)}
    return in_digits | {str(value) for value in spelled if value >= least_spelled}


def _stems(text: str) -> set[str]:
    return {word[:5] for word in _words(text) if len(word) > 3 and word not in _FILLER}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
