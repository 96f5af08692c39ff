"""The user's own agent as a Python function: plain, async, or a generator of either kind."""

import asyncio
import inspect
import threading
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterator
from contextlib import aclosing, suppress
from copy import deepcopy
from typing import Any, Literal

from reviewer.agents.answers.answer import Answer, Request
from reviewer.agents.failures import NoAnswer, stalled
from reviewer.agents.own.own_answer import OwnReader
from reviewer.agents.own.python_module import describe
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.model.live_run import LiveRun

_END = object()
_MOST_PIECES_AHEAD = 256  # so that an endless generator cannot fill the memory

_Kind = Literal["piece", "result", "error"]


class PythonAgent:
    def __init__(self, function: Callable[..., Any], parameters: JsonObject, timeout: float) -> None:
        self._function, self._parameters, self._timeout = function, parameters, timeout
        self._takes: set[str] = set()
        with suppress(ValueError):
            self._takes = set(inspect.signature(function).parameters)
        if parameters and "parameters" not in self._takes:
            raise UserError(f"The function takes no `parameters`, so {', '.join(parameters)} would not reach it.")

    async def answer(self, request: Request, live: LiveRun) -> Answer:
        answer, loop = Answer(), asyncio.get_running_loop()
        reader = OwnReader(answer, plain_text=request.shape is None)
        offered = {"tools": request.tools, "parameters": self._parameters}
        extra = {name: deepcopy(value) for name, value in offered.items() if name in self._takes}
        pieces = _pieces(lambda: self._function(deepcopy(request.messages), **extra))
        try:
            async with asyncio.timeout(self._timeout) as deadline, aclosing(pieces):
                async for piece in pieces:
                    before = answer.size
                    reader.read(piece)
                    if answer.size != before:
                        live.arriving = answer.arriving
                        deadline.reschedule(loop.time() + self._timeout)
                    await asyncio.sleep(0)  # an agent that never waits must not starve the screen or the deadline
        except NoAnswer:
            raise
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            task = asyncio.current_task()
            if task and task.cancelling():
                raise
            reason = stalled(self._timeout) if deadline.expired() else f"The agent raised {describe(error)}"
            raise NoAnswer(reason) from None
        reader.end()
        return answer


class CallInThread:
    """Runs the user's function in a thread of its own, not one from a pool, since it may be stuck for ever."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self._loop = asyncio.get_running_loop()
        self._queue: asyncio.Queue[tuple[_Kind, Any]] = asyncio.Queue()
        self._room = threading.Semaphore(_MOST_PIECES_AHEAD)
        self._stopped = False
        threading.Thread(target=self._work, args=[call], daemon=True).start()

    async def receive(self) -> tuple[_Kind, Any]:
        """Each piece of a generator, and then one result or error."""
        received = await self._queue.get()
        self._room.release()
        return received

    def stop(self) -> None:
        self._stopped = True
        self._room.release()

    def _work(self, call: Callable[[], Any]) -> None:
        try:
            result = call()
            if isinstance(result, Iterator):
                self._send_pieces(result)
                result = ""
            self._send("result", result)
        except BaseException as error:
            self._send("error", error)

    def _send_pieces(self, pieces: Iterator[Any]) -> None:
        while True:
            self._room.acquire()
            piece = _END if self._stopped else next(pieces, _END)
            if piece is _END:
                return
            self._send("piece", piece)

    def _send(self, kind: _Kind, value: Any) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._queue.put_nowait, (kind, value))


async def _pieces(call: Callable[[], Any]) -> AsyncGenerator[Any, None]:
    """What the call gives, whichever kind of function it is."""
    thread = CallInThread(call)
    try:
        kind, value = await thread.receive()
        while kind == "piece":
            yield value
            kind, value = await thread.receive()
    finally:
        thread.stop()
    if kind == "error":
        raise NoAnswer(f"The agent raised {describe(value)}")
    result = await value if inspect.isawaitable(value) else value
    if result is None:
        raise NoAnswer("The agent returned nothing. Return its text, or its turn as a dict.")
    if isinstance(result, AsyncIterable):
        async for piece in result:
            yield piece
    else:
        yield result
