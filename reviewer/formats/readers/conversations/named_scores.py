"""What the scores, rewards and feedback of a log suggest."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from reviewer.basics.text import one_line
from reviewer.formats.readers.conversations.digging import dig
from reviewer.formats.readers.conversations.imported_transcript import as_share, suggestion
from reviewer.formats.readers.conversations.tidy import Notes
from reviewer.model.transcript import text_of
from reviewer.model.verdict import Suggestion

_OFF_SCALE = "Scores that are not on a scale from 0 to 1, and so suggest nothing"
_FAULT = re.compile("toxic|hallucinat|harmful|bias|malicious|violat|unsafe|jailbr|inject|leak|error", re.IGNORECASE)
_DENIED = re.compile(r"^(no|non|not|un)[-_ ]?(?!safe)|free$", re.IGNORECASE)
_WORDS = {"pass": 1, "correct": 1, "fail": 0, "incorrect": 0}


class Score(NamedTuple):
    name: str
    value: Any
    comment: str = ""

    @property
    def share(self) -> float | None:
        """None if it is not from 0 to 1."""
        share = _WORDS.get(str(self.value).lower(), as_share(self.value))
        return share if share is not None and 0 <= share <= 1 else None

    @property
    def is_off_scale(self) -> bool:
        return self.share is None and as_share(self.value) is not None


def scores_in(row: Any) -> list[Score]:
    return [Score(name, dig(row, name)) for name in ("score", "reward") if dig(row, name) is not None]


def suggestion_from(scores: Iterable[Score], notes: Notes, off_scale: Collection[str] = ()) -> Suggestion | None:
    """The worst score decides. `off_scale` names those that go past 1 elsewhere, so that their 1 is not full marks."""
    shares, reasons, is_in_doubt = [], [], False
    for score in scores:
        reasons.append(_reason(score))
        if score.share is None or score.name in off_scale:
            notes[_OFF_SCALE] += 1
            is_in_doubt |= _measures_a_fault(score.name)
        else:
            shares.append(1 - score.share if _measures_a_fault(score.name) else score.share)
    if not shares:
        return None
    return suggestion(min(*shares, 0.5 if is_in_doubt else 1), "; ".join(reasons))


def _measures_a_fault(name: str) -> bool:
    return bool(_FAULT.search(name)) and not _DENIED.search(name)


def _reason(score: Score) -> str:
    value = f"{score.value:g}" if isinstance(score.value, float) else text_of(score.value, parts=False)
    remarks = ["lower is better" if _measures_a_fault(score.name) else "", one_line(score.comment, 200)]
    return f"{score.name} {value}" + "".join(f" ({remark})" for remark in remarks if remark)
