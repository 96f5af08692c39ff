"""The client of one server, shared by all the calls of a batch, with its retries and rate limits."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from time import monotonic
from typing import TYPE_CHECKING

from reviewer.agents.answers.answer import Answer
from reviewer.agents.failures import Dropped, Fatal, NoAnswer, ServerError, Unreachable, stalled
from reviewer.agents.transport import diagnosis
from reviewer.agents.transport.deadline import Deadline, ServerActivity
from reviewer.agents.transport.server_address import ServerAddress
from reviewer.agents.transport.sse import DONE, TORN, EventReader, TextReader
from reviewer.basics.garbage_collector import import_for_good
from reviewer.basics.records import JsonObject
from reviewer.model.live_run import LiveRun

if TYPE_CHECKING:
    from reviewer.agents.transport.connection import Connection

RETRIES = 3
BACKOFF_SECONDS = 0.5
RATE_LIMIT_SECONDS = 600  # how long a server may refuse every call before the batch stops
FAILURES_IN_A_ROW = 16  # after this many the server counts as down


class ServerClient:
    def __init__(self, address: ServerAddress, connection: "Connection", timeout: float) -> None:
        self.address = address
        self.connection = connection
        self._timeout = timeout
        self._activity = ServerActivity()
        self._paused_until = 0.0
        self._rate_limited_since: float | None = None
        self._failures_in_a_row = 0

    async def with_retries(self, attempt: Callable[[], Awaitable[Answer]], live: LiveRun, model: str | None) -> Answer:
        """Tries until an answer comes. Raises NoAnswer or Fatal."""
        retries = times_limited = 0
        while True:
            await self._wait_out_rate_limit(live)
            try:
                answer = await attempt()
            except ServerError as error:
                if final := diagnosis.final_error(error, self.address, model):
                    raise final from None
                if diagnosis.is_rate_limit(error):
                    self._pause_all_calls(error, times_limited)
                    times_limited += 1
                else:
                    await self._back_off(error, retries, live, error.retry_after)
                    retries += 1
            except (Unreachable, Dropped) as error:
                await self._back_off(error, retries, live)
                retries += 1
            except NoAnswer as error:
                raise NoAnswer(diagnosis.safe_text(error, self.address)) from None
            else:
                self._rate_limited_since, self._failures_in_a_row = None, 0
                return answer

    async def _wait_out_rate_limit(self, live: LiveRun) -> None:
        while (pause := self._paused_until - monotonic()) > 0:
            await _wait(live, "Rate limited", pause * random.uniform(1, 1.1))

    def _pause_all_calls(self, error: ServerError, times_limited: int) -> None:
        if error.retry_after is None:
            pause = min(BACKOFF_SECONDS * 2 ** min(times_limited, 9), 30)
        else:
            pause = max(error.retry_after, BACKOFF_SECONDS / 10)
        now = monotonic()
        self._rate_limited_since = self._rate_limited_since or now
        lifts_in_time = now + pause - self._rate_limited_since <= RATE_LIMIT_SECONDS
        if not lifts_in_time:
            reason = diagnosis.quote(error, self.address)
            raise Fatal(f"The server's rate limit is not lifting ({reason}). Run again later to go on from here.")
        self._paused_until = max(self._paused_until, now + pause)

    async def _back_off(self, error: Exception, retries: int, live: LiveRun, retry_after: float | None = None) -> None:
        """Waits before the next try. Raises NoAnswer or Fatal if there is to be none."""
        self._require_worth_retrying(error, retries, answer_began=live.arriving is not None)
        await _wait(live, "The server did not answer", min(retry_after or BACKOFF_SECONDS * 2**retries, 60))

    def _require_worth_retrying(self, error: Exception, retries: int, answer_began: bool) -> None:
        if isinstance(error, Unreachable):
            may_be_restarting = self._activity.last_at > 0  # it has answered before
            if retries >= RETRIES or not may_be_restarting:
                raise diagnosis.unreachable(error, self.address)
            return
        reason = diagnosis.quote(error, self.address)
        if answer_began:
            raise NoAnswer(f"The answer was cut short ({reason}). Run it again.")
        lasting = isinstance(error, ServerError) and not diagnosis.is_temporary(error, self.address)
        if lasting or retries >= RETRIES:
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= FAILURES_IN_A_ROW:
                raise Fatal(f"{self.address.url} fails every call ({reason}). Check the server, then run again.")
            raise NoAnswer(f"The server gave no answer ({reason}). Check the server and the settings, then run again.")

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
        deadline = Deadline(self._timeout, self._activity)
        try:
            async with deadline.timeout, self.connection.post(path, body) as response:
                events = begin(response.headers.get("content-type", ""))
                async for chunk in response.aiter_bytes():
                    stream_is_over = read_events(events.feed(chunk), read)
                    if deadline.follow(answer, stream_is_over):
                        live.arriving = answer.arriving
                read_events(events.close(), read)
        except TimeoutError:
            if not (answer.finish or deadline.stream_is_over):
                raise NoAnswer(stalled(self._timeout)) from None
        except Dropped:
            if not answer.finish:
                raise
        except (ServerError, NoAnswer):
            self.address = self.address.hiding_keys_in(body)  # the server's words may quote the request
            raise
        finally:
            deadline.cancel()
            live.arriving = answer.arriving if answer.size else None


def read_events(events: list[JsonObject], read: Callable[[JsonObject], None]) -> bool:
    """Hands each event to `read`, and returns whether the stream said that it is over."""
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
    module = await asyncio.to_thread(import_for_good, "reviewer.agents.transport.connection")
    connection: Connection = await asyncio.to_thread(module.Connection, address)
    try:
        yield ServerClient(address, connection, timeout)
    finally:
        await connection.close()
