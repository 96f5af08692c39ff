"""How sure the model was of its route, from the probabilities of the token that chose it."""

import math
import re
from typing import Any, NamedTuple

_ROUTE = r'"route"\s*:\s*"(?={route}")'


class _Candidate(NamedTuple):
    """A token that the model could have chosen."""

    text: str
    chance: float

    @classmethod
    def of(cls, token: Any) -> "_Candidate":
        return cls(token["token"], math.exp(token["logprob"]))


def route_confidence(tokens: list[Any], route: str) -> float | None:
    """The chosen route's share of the probability of both routes, or None where the tokens do not tell."""
    try:
        return _measure(tokens, route)
    except (KeyError, TypeError, AttributeError, OverflowError):  # a server's own idea of log-probabilities
        return None


def _measure(tokens: list[Any], route: str) -> float | None:
    text = "".join([token["token"] for token in tokens])
    starts = [match.end() for match in re.finditer(_ROUTE.format(route=route), text)]
    if not starts:
        return None
    route_start, token_start = starts[-1], len(text)
    for token in reversed(tokens):
        token_start -= len(token["token"])
        if token_start <= route_start:
            return _share(token, route, lead=text[token_start:route_start])
    return None


def _share(token: Any, route: str, lead: str) -> float | None:
    """`lead` is what the token holds before the route, such as the opening quote."""
    top = [_Candidate.of(other) for other in token.get("top_logprobs") or []]
    candidates = top
    if token["token"] not in [candidate.text for candidate in top]:
        candidates = [*top, _Candidate.of(token)]
    chosen = _chance_of(route, lead, candidates)
    rival = _chance_of("person" if route == "agent" else "agent", lead, candidates)
    if not rival:
        # Taking the other route's chance for 0 would overstate the confidence.
        rival = _most_for_unlisted(candidates, top)
        if rival > chosen:
            return None
    measurable = 0 < chosen < math.inf and rival < math.inf
    return round(chosen / (chosen + rival), 6) if measurable else None


def _chance_of(route: str, lead: str, candidates: list[_Candidate]) -> float:
    whole = f'{lead}{route}"'
    return sum(chance for text, chance in candidates if len(text) > len(lead) and whole.startswith(text[: len(whole)]))


def _most_for_unlisted(candidates: list[_Candidate], top: list[_Candidate]) -> float:
    """No more than what the candidates leave over, and no more than the least of the top ones."""
    left_over = 1 - sum(candidate.chance for candidate in candidates)
    return max(0.0, min([left_over, *(candidate.chance for candidate in top)]))
