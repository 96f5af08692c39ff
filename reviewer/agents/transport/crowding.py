"""Makes fewer calls at once to a server whose calls share one context, as those of llama.cpp and LM Studio do."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from reviewer.agents.answers.answer import Answer
from reviewer.agents.failures import ServerError
from reviewer.agents.transport.diagnosis import is_shared_context_full
from reviewer.model.live_run import LiveRun


@dataclass(eq=False)
class _OpenCall:
    most_at_once: int = 1  # the most calls that were open at any moment of this one, itself included


class CallLimit:
    """No limit at first. Each time that calls fill the context together, half as many are let in."""

    def __init__(self) -> None:
        self.limit: int | None = None
        self._open: list[_OpenCall] = []
        self._queue = asyncio.Lock()  # lets waiting calls in in the order in which they came
        self._one_ended = asyncio.Event()

    async def call(self, attempt: Callable[[], Awaitable[Answer]], live: LiveRun) -> Answer:
        """Tries again among fewer calls. The error of a call that had the server to itself is raised."""
        while True:
            call = await self._enter(live)
            try:
                return await attempt()
            except ServerError as error:
                if call.most_at_once == 1 or not is_shared_context_full(error):
                    raise
                half = call.most_at_once // 2
                self.limit = min(self.limit or half, half)
                live.arriving = None  # the answer starts again
            finally:
                self._open.remove(call)
                self._one_ended.set()

    async def _enter(self, live: LiveRun) -> _OpenCall:
        if self.limit:
            live.waiting = f"The server's context is shared: {self.limit} at a time"
        try:
            async with self._queue:
                while self.limit and len(self._open) >= self.limit:
                    self._one_ended.clear()
                    await self._one_ended.wait()
        finally:
            live.waiting = ""
        self._open.append(_OpenCall())
        for call in self._open:
            call.most_at_once = max(call.most_at_once, len(self._open))
        return self._open[-1]
