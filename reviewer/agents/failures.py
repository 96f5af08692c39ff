"""The ways in which a call can go wrong."""

from reviewer.basics.errors import UserError


class NoAnswer(Exception):
    """No whole answer came for this call. Other calls may still succeed."""


class Invalid(Exception):
    """A whole answer came, and it is a refusal or not in the shape that was asked for."""


class Fatal(UserError):
    """No call can succeed until the user changes something."""


class ServerError(Exception):
    """An error as the server sent it, in place of a stream or inside one."""

    def __init__(self, body: object, status: int | None = None, retry_after: float | None = None) -> None:
        error = _unwrapped(body)
        fields = error if isinstance(error, dict) else {}
        message = fields.get("message") or fields.get("error") or fields.get("detail") or error or "no reason given"
        super().__init__(str(message))
        self.code = str(fields.get("code"))
        self.status = status or _as_status(self.code)
        self.retry_after = retry_after
        self.failed_generation = fields.get("failed_generation")  # what the model wrote, where Groq turned it down
        # The text to search for the cause, which each server names in a different field.
        self.clues = _lower_text(message, *map(fields.get, ("code", "type", "param", "metadata")))


def _unwrapped(body: object) -> object:
    """The error itself, which may come first in a list, or under the key `error`, or both."""
    error = body[0] if isinstance(body, list) and body else body
    if isinstance(error, dict) and isinstance(error.get("error"), dict):
        return error["error"]
    return error


def _as_status(code: str) -> int | None:
    return int(code) if len(code) == 3 and code.isdecimal() else None


def _lower_text(*values: object) -> str:
    return " ".join(str(value)[:4000] for value in values if value).lower()


class Unreachable(Exception):
    """No connection could be made."""

    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(reason)
        self.advice = advice


class Dropped(Exception):
    """The connection broke."""


def stalled(seconds: float) -> str:
    return f"The agent stalled: nothing came for {seconds:g} s. Run it again, or allow longer with --timeout."
