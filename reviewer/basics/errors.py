"""Errors that a user can act on. The app and the commands show these without a traceback."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """One mistake: where it is, and a message that says what to do about it."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class UserError(Exception):
    """Bad usage or input. The message is the whole explanation."""


class BadInput(UserError):
    """Every mistake found in some files."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


class NotSaved(UserError):
    """A write failed, and what was on disk before is unchanged."""

    def __init__(self, place: object, cause: OSError) -> None:
        super().__init__(
            f"Not saved: cannot write to {place} ({cause.strerror or cause}). "
            "Free some space or make it writable, then try again."
        )
