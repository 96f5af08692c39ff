"""When to stop waiting for the rest of a response."""

import asyncio
from dataclasses import dataclass
from time import monotonic

from reviewer.agents.answers.answer import Answer

TAIL_SECONDS = 2  # how long to wait for the token counts that follow a finished answer
CLOSING_SECONDS = 0.2  # and then for the body to end, so that the connection can be used again


@dataclass
class ServerActivity:
    last_at: float = 0.0  # when any call last received a part of its answer, or 0 if none has


class Deadline:
    """Ends `timeout` when the answer has not grown for `seconds`, or soon after it is over. Keep-alives don't count."""

    def __init__(self, seconds: float, server: ServerActivity) -> None:
        self.timeout = asyncio.timeout(None)
        self.stream_is_over = False
        self._seconds, self._server = seconds, server
        self._size, self._grew_at = 0, monotonic()
        self._loop = asyncio.get_running_loop()
        # One timer that looks now and then is much cheaper than moving the timeout at every token.
        self._timer = self._loop.call_later(seconds, self._end_if_stalled)

    def follow(self, answer: Answer, stream_is_over: bool) -> bool:
        """Comes after each chunk. Returns whether the answer grew."""
        self.stream_is_over = stream_is_over
        grew = answer.size != self._size
        if grew:
            self._size = answer.size
            self._grew_at = self._server.last_at = monotonic()
        if stream_is_over:
            self.timeout.reschedule(self._loop.time() + CLOSING_SECONDS)
        elif answer.finish and (grew or self.timeout.when() is None):
            self.timeout.reschedule(self._loop.time() + TAIL_SECONDS)
        return grew

    def cancel(self) -> None:
        self._timer.cancel()

    def _end_if_stalled(self) -> None:
        # A call that has not begun may be in the server's queue, behind others that are moving.
        active_at = self._grew_at if self._size else max(self._grew_at, self._server.last_at)
        seconds_left = active_at + self._seconds - monotonic()
        if seconds_left > 0:
            self._timer = self._loop.call_later(seconds_left, self._end_if_stalled)
        elif not self.timeout.expired():
            self.timeout.reschedule(0)
