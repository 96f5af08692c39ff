"""How sure the model was of its route, from the probabilities of the token that chose it."""

import math
import re
from typing import Any

_ROUTE = r'"route"\s*:\s*"(?={route}")'


def route_confidence(tokens: list[Any], route: str) -> float | None:
    """The chosen route's share of the probability of both routes, or None where the tokens do not tell."""
    try:
        return _share(tokens, route)
    except (KeyError, TypeError, AttributeError, OverflowError):  # a server's own idea of log-probabilities
        return None


def _share(tokens: list[Any], route: str) -> float | None:
    text = "".join([token["token"] for token in tokens])
    starts = [match.end() for match in re.finditer(_ROUTE.format(route=route), text)]
    if not starts:
        return None
    position = len(text)
    for token in reversed(tokens):
        position -= len(token["token"])
        if position <= starts[-1]:
            break
    lead = text[position : starts[-1]]  # a token may hold the opening quote as well
    listed = [(other["token"], math.exp(other["logprob"])) for other in token.get("top_logprobs") or []]
    if all(word != token["token"] for word, _ in listed):
        listed.append((token["token"], math.exp(token["logprob"])))

    def chance_of(name: str) -> float:
        whole = f'{lead}{name}"'
        return sum(p for word, p in listed if len(word) > len(lead) and whole.startswith(word[: len(whole)]))

    chosen, rival = chance_of(route), chance_of("person" if route == "agent" else "agent")
    if not rival:
        # The other route is not listed, so it had at most this much. Assuming none would overstate the confidence.
        alternatives = [math.exp(other["logprob"]) for other in token.get("top_logprobs") or []]
        rival = max(0.0, min([1 - sum(p for _, p in listed), *alternatives]))
        if rival > chosen:
            return None
    return round(chosen / (chosen + rival), 6) if 0 < chosen < math.inf and rival < math.inf else None
