"""A client to one server, shared by all the calls of a batch: deadlines, retries and rate limits."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from time import monotonic
from typing import TYPE_CHECKING

from reviewer.agents.answers.answer import Answer
from reviewer.agents.failures import Dropped, Fatal, NoAnswer, ServerError, Unreachable, stalled
from reviewer.agents.transport import diagnosis
from reviewer.agents.transport.server_address import ServerAddress
from reviewer.agents.transport.sse import DONE, TORN, EventReader, TextReader
from reviewer.basics.records import JsonObject
from reviewer.model.live_run import LiveRun

if TYPE_CHECKING:
    from reviewer.agents.transport.connection import Connection

RETRIES = 3
BACKOFF_SECONDS = 0.5
RATE_LIMIT_SECONDS = 600  # how long a server may refuse every call before the batch stops
FAILURES_IN_A_ROW = 16  # after this many the server counts as down
TAIL_SECONDS = 2  # how long to wait for the token counts that follow a finished answer
CLOSING_SECONDS = 0.2  # and then for the body to end, so that the connection can be used again


class ServerClient:
    def __init__(self, address: ServerAddress, connection: "Connection", timeout: float) -> None:
        self.address = address
        self.connection = connection
        self._timeout = timeout
        self._progress_at = 0.0  # when any call last received something
        self._paused_until = 0.0
        self._limited_since: float | None = None
        self._failures = 0

    async def with_retries(self, attempt: Callable[[], Awaitable[Answer]], live: LiveRun, model: str | None) -> Answer:
        """Tries until an answer comes. Raises NoAnswer or Fatal."""
        retries = limits = 0
        while True:
            while (pause := self._paused_until - monotonic()) > 0:
                await _wait(live, "Rate limited", pause * random.uniform(1, 1.1))
            try:
                answer = await attempt()
            except (ServerError, Unreachable, Dropped) as error:
                said = diagnosis.quote(error, self.address)
                asked = error.retry_after if isinstance(error, ServerError) else None
                if isinstance(error, ServerError):
                    if final := diagnosis.final(error, self.address, model):
                        raise final from None
                    if diagnosis.is_rate_limit(error):
                        self._slow_down(asked, limits, said)
                        limits += 1
                        continue
                self._check_worth_retrying(error, said, retries, started=live.arriving is not None)
                await _wait(live, "The server did not answer", min(asked or BACKOFF_SECONDS * 2**retries, 60))
                retries += 1
            except NoAnswer as error:
                raise NoAnswer(diagnosis.shown(error, self.address)) from None
            else:
                self._limited_since, self._failures = None, 0
                return answer

    def _slow_down(self, asked: float | None, earlier: int, said: str) -> None:
        """Holds back every call, not only the one that was refused."""
        now = monotonic()
        self._limited_since = self._limited_since or now
        pause = (
            max(asked, BACKOFF_SECONDS / 10) if asked is not None else min(BACKOFF_SECONDS * 2 ** min(earlier, 9), 30)
        )
        if not now + pause - self._limited_since <= RATE_LIMIT_SECONDS:
            raise Fatal(f"The server's rate limit is not lifting ({said}). Run again later to go on from here.")
        self._paused_until = max(self._paused_until, now + pause)

    def _check_worth_retrying(self, error: Exception, said: str, retries: int, started: bool) -> None:
        if isinstance(error, Unreachable):
            # A server that has answered before may only be restarting.
            if retries >= (RETRIES if self._progress_at else 0):
                raise diagnosis.unreachable(error, self.address)
        elif started:
            raise NoAnswer(f"The answer was cut short ({said}). Run it again.")
        elif retries >= RETRIES or (isinstance(error, ServerError) and not diagnosis.is_passing(error, self.address)):
            self._failures += 1
            if self._failures >= FAILURES_IN_A_ROW:
                raise Fatal(f"{self.address.url} fails every call ({said}). Check the server, then run again.")
            raise NoAnswer(f"The server gave no answer ({said}). Check the server and the settings, then run again.")

    async def receive(
        self,
        path: str,
        body: JsonObject,
        answer: Answer,
        read: Callable[[JsonObject], None],
        live: LiveRun,
        begin: Callable[[str], EventReader | TextReader],
    ) -> None:
        """Makes one request and hands each event to `read`, which fills in the answer.

        `begin` is called with the content type once the request is accepted, and says how to read the body.
        """
        live.arriving = None
        size, last, done = 0, monotonic(), False
        loop = asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def watch() -> None:
            # Keep-alives are no progress. A call that has not begun may be in a queue behind the ones that are moving.
            nonlocal timer
            left = (last if size else max(last, self._progress_at)) + self._timeout - monotonic()
            if left > 0:
                timer = loop.call_later(left, watch)
            elif not deadline.expired():
                deadline.reschedule(0)

        timer = loop.call_later(self._timeout, watch)
        try:
            async with asyncio.timeout(None) as deadline, self.connection.post(path, body) as response:
                events = begin(response.headers.get("content-type", ""))
                async for chunk in response.aiter_bytes():
                    done = read_events(events.feed(chunk), read)
                    if moved := answer.size != size:
                        size, live.arriving = answer.size, answer.arriving
                        last = self._progress_at = monotonic()
                    if done or (answer.finish and (moved or deadline.when() is None)):
                        deadline.reschedule(loop.time() + (CLOSING_SECONDS if done else TAIL_SECONDS))
                read_events(events.close(), read)
        except TimeoutError:
            if not (answer.finish or done):
                raise NoAnswer(stalled(self._timeout)) from None
        except Dropped:
            if not answer.finish:
                raise
        except (ServerError, NoAnswer):
            self.address = self.address.hiding_keys_in(body)  # the server's words may quote the request
            raise
        finally:
            timer.cancel()
            live.arriving = answer.arriving if answer.size else None


def read_events(events: list[JsonObject], read: Callable[[JsonObject], None]) -> bool:
    """Whether the stream said that it is over."""
    try:
        for event in events:
            if event is TORN:
                raise Dropped("it ended inside an event")
            if event is not DONE:
                read(event)
    except (AttributeError, TypeError, KeyError, ValueError, RecursionError):
        raise NoAnswer("The server's answer is not in the shape of this API. Check the address and --api.") from None
    return bool(events) and events[-1] is DONE


async def _wait(live: LiveRun, why: str, seconds: float) -> None:
    live.waiting = f"{why}: trying again in {max(seconds, 1):.0f} s"
    try:
        await asyncio.sleep(seconds)
    finally:
        live.waiting = ""


@asynccontextmanager
async def open_client(address: ServerAddress, timeout: float) -> AsyncIterator[ServerClient]:
    def connect() -> "Connection":
        from reviewer.agents.transport.connection import Connection

        return Connection(address)

    connection = await asyncio.to_thread(connect)
    try:
        yield ServerClient(address, connection, timeout)
    finally:
        await connection.close()
