"""What the machines suggest of a run under one rule, with the place of the fault."""

from reviewer.basics.records import JsonObject
from reviewer.model.checking.failure import worst
from reviewer.model.labelled import LabelledRun


def placed_suggestions(item: LabelledRun) -> list[JsonObject]:
    """Only a check can name a call."""
    failure = worst(item.checked.failures)
    call = failure.call if failure and failure.certain else None
    return [
        {
            "by": suggestion.by,
            "verdict": suggestion.verdict,
            "why": suggestion.why,
            "turn": suggestion.turn,
            "call": call if suggestion.by == "checks" else None,
            "quote": suggestion.quote,
        }
        for suggestion in item.suggestions
    ]
