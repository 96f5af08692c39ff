"""Why a run did not pass a check."""

from typing import NamedTuple


class Failure(NamedTuple):
    why: str
    turn: int | None = None
    path: str | None = None  # in the turn, such as profile.role
    call: int | None = None  # the place of the call at fault among all the calls in the run's messages, from 0
    quote: str = ""  # the words or the call at fault
    certain: bool = True  # False where the run lacks what the check looks at, so that it neither passes nor fails
    is_about_form: bool = False  # it might pass but for how a value is written, such as "500" for 500
    check: int | str = ""  # its place among the case's checks and then the rule's, or "route" or "invalid"
    others: tuple["Failure", ...] = ()  # the same check's failures on other calls


def worst(failures: list[Failure]) -> Failure | None:
    """The first that is certain, or else the first."""
    return min(failures, key=lambda failure: not failure.certain, default=None)
