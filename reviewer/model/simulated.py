"""Tells the words that a model or a hunt put in the human's mouth from a person's."""

from reviewer.basics.records import JsonObject
from reviewer.model.run import SIMULATED_BY, SIMULATED_FROM

SIMULATED_UNTIL = "simulated_until"  # in a talk's details: the place where a person took over
PLAYER_FAULTS = "player_faults"  # in a run's details: what the helper still did wrong after another try


def simulated_by(details: JsonObject, place: int | None = None) -> str:
    """What wrote the human's message at this place, or at any. Empty for a person."""
    first = details.get(SIMULATED_FROM)
    if not isinstance(first, int):
        return ""
    if place is not None and not first <= place < details.get(SIMULATED_UNTIL, place + 1):
        return ""
    return str(details.get(SIMULATED_BY) or "a model")


def human_label(details: JsonObject, place: int) -> str:
    author = simulated_by(details, place)
    if author == "hunt":
        return "Human (varied by hunt)"
    if author in ("", "a model"):
        return "Human (played by a model)" if author else "Human"
    return f"Human (played by a model: {author})"


def player_faults(details: JsonObject) -> list[str]:
    faults = details.get(PLAYER_FAULTS)
    return list(map(str, faults)) if isinstance(faults, list) else []
