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
        error = body[0] if isinstance(body, list) and body else body
        if isinstance(error, dict) and isinstance(error.get("error"), dict):
            error = error["error"]
        fields = error if isinstance(error, dict) else {}
        message = fields.get("message") or fields.get("error") or fields.get("detail") or error or "no reason given"
        super().__init__(str(message))
        code = str(fields.get("code"))
        self.status = status or (int(code) if len(code) == 3 and code.isdecimal() else None)
        self.retry_after = retry_after
        self.code = code
        self.failed_generation = fields.get("failed_generation")  # what the model wrote, where Groq turned it down
        # Servers put the telling word in any of these.
        clues = (message, *(fields.get(key) for key in ("code", "type", "param", "metadata")))
        self.clues = " ".join(str(clue)[:4000] for clue in clues if clue).lower()


class Unreachable(Exception):
    """No connection could be made."""

    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(reason)
        self.advice = advice


class Dropped(Exception):
    """The connection broke."""


def stalled(seconds: float) -> str:
    return f"The agent stalled: nothing came for {seconds:g} s. Run it again, or allow longer with --timeout."
