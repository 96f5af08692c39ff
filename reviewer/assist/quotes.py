"""Finds the words that a judge quotes in the run itself."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reviewer.basics.text import as_json
from reviewer.model.run import Run
from reviewer.model.transcript import entries

# What a model changes as it copies: spacing, quotation marks, emphasis, and the colon after a tool's name.
_IGNORED = re.compile(r"""[\s'"`*:\\‘’‚‛“”„‟«»‹›′ʼ\u00ad\u200b-\u200d\u2060\ufe0f\ufeff]""")
_DASH = re.compile("[\u2010-\u2015\u2212]")
_WORD = re.compile("[0-9A-Za-z]{2}")


class Quote(NamedTuple):
    words: str  # as the run has them
    turn: int | None  # where the agent said or did it. None for the human's words and a tool's result


class _Passage(NamedTuple):
    text: str
    turn: int
    is_agents: bool


def find_quote(quoted: str, run: Run, turn: int | None) -> Quote | None:
    """The agent's own words are searched first, and among them those of the `turn` that the judge blames."""
    passages = sorted(_passages(run), key=lambda passage: (not passage.is_agents, passage.turn != turn))
    for reading in _readings(quoted.strip()):
        for passage in passages:
            if words := _find(reading, passage.text):
                return Quote(words, passage.turn if passage.is_agents and passage.turn <= run.answers else None)
    return None


def _passages(run: Run) -> Iterator[_Passage]:
    """Not the system prompt or the reasoning, which differ between the runs that share a judgement."""
    for entry in entries(run.messages, run.turns):
        if entry.speaker == "call":
            yield _Passage(f"{entry.tool} {entry.text}", entry.turn, is_agents=True)
        elif entry.speaker in ("agent", "human", "result"):
            yield _Passage(entry.text, entry.turn, is_agents=entry.speaker == "agent")
    for number, turn in enumerate(run.turns, 1):
        if turn.profile is not None:
            yield _Passage(as_json(turn.profile), number, is_agents=True)


def _readings(quoted: str) -> list[str]:
    """As it is, then without the escapes of the judge's transcript, then without dots that round it off."""
    try:
        unescaped = json.loads('"' + quoted.strip('"') + '"', strict=False)
    except ValueError:
        unescaped = quoted
    return list(dict.fromkeys([quoted, unescaped, unescaped.strip(" .…\"“”'‘’")]))


def _find(quoted: str, text: str) -> str | None:
    for start, end in _spans(quoted, text):
        # "refund 10" is no quote from "refund 100".
        if not any(place > 0 and _WORD.match(text, place - 1) for place in (start, end)):
            return text[start:end]
    return None


def _spans(quoted: str, text: str) -> Iterator[tuple[int, int]]:
    """Exact matches, then those that differ only in how they are set."""
    wanted = _folded(quoted)
    if not wanted.strip(".-"):
        return
    yield from (match.span() for match in re.finditer(re.escape(quoted), text))
    origins = [place for place, sign in enumerate(text) for _ in _fold(sign)]
    for match in re.finditer(re.escape(wanted), _folded(text)):
        yield origins[match.start()], origins[match.end() - 1] + 1


def _folded(text: str) -> str:
    return "".join(map(_fold, text))


@lru_cache(maxsize=4096)
def _fold(sign: str) -> str:
    return _IGNORED.sub("", _DASH.sub("-", unicodedata.normalize("NFKD", sign).casefold()))
