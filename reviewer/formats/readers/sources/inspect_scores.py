"""What the scores of an Inspect sample suggest. A part of `inspect_log`."""

from collections.abc import Iterable
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.basics.text import one_line
from reviewer.formats.readers.conversations.imported_transcript import as_share, suggestion
from reviewer.formats.readers.conversations.tidy import Notes
from reviewer.formats.readers.files.rows import has
from reviewer.model.transcript import text_of
from reviewer.model.verdict import Suggestion

UNREAD_SCORES = "Inspect scores that are no grade or share from 0 to 1, and so suggest nothing"
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}


class Scorers:
    def __init__(self, samples: Iterable[Any]) -> None:
        # A 1 is full marks only from a scorer that never gives more.
        self._off_scale = {
            name for sample in samples for name, score in _scores(sample).items() if not 0 <= (_share(score) or 0) <= 1
        }

    def suggestion_for(self, sample: JsonObject, notes: Notes) -> Suggestion | None:
        """From the first scorer that can be read, as Inspect's own headline is. The reason names them all."""
        scores = _scores(sample)
        shares = [_share(score) for name, score in scores.items() if name not in self._off_scale]
        usable = [share for share in shares if share is not None and 0 <= share <= 1]
        notes[UNREAD_SCORES] += len(scores) - len(usable)
        if not usable:
            return None
        return suggestion(usable[0], "; ".join(_reason(name, score) for name, score in scores.items()))


def _reason(scorer: str, score: JsonObject) -> str:
    reason = f"{scorer} gave {text_of(score['value'], parts=False)}"
    return f"{reason} ({one_line(text_of(score['explanation']), 200)})" if score.get("explanation") else reason


def _scores(sample: Any) -> JsonObject:
    """By scorer. Early logs have one `score`."""
    if not isinstance(sample, dict):
        return {}
    scores = sample.get("scores") or {"the scorer": sample.get("score")}
    return {name: score for name, score in scores.items() if has(score, "value")} if isinstance(scores, dict) else {}


def _share(score: JsonObject) -> float | None:
    value = score["value"]
    return _GRADES[value] if isinstance(value, str) and value in _GRADES else as_share(value)
