"""The user's own agent as a Python function: plain, async, or a generator of either kind."""

import asyncio
import inspect
import threading
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterator
from contextlib import aclosing, suppress
from copy import deepcopy
from typing import Any

from reviewer.agents.answers.answer import Answer, Request
from reviewer.agents.failures import NoAnswer, stalled
from reviewer.agents.own.own_answer import OwnReader
from reviewer.agents.own.python_module import describe
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.model.live_run import LiveRun

_END = object()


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
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            reason = stalled(self._timeout) if deadline.expired() else f"The agent raised {describe(error)}"
            raise NoAnswer(reason) from None
        reader.end()
        return answer


async def _pieces(call: Callable[[], Any]) -> AsyncGenerator[Any, None]:
    """What the call gives. Plain code runs in a thread of its own, which a stuck function can keep for ever."""
    loop, wanted = asyncio.get_running_loop(), True
    queue: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()
    room = threading.Semaphore(256)  # so that an endless generator cannot run far ahead

    def send(kind: str, value: Any) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(queue.put_nowait, (kind, value))

    def work() -> None:
        try:
            result = call()
            if isinstance(result, Iterator):
                while room.acquire() and wanted and (piece := next(result, _END)) is not _END:
                    send("piece", piece)
                result = ""
            send("result", result)
        except BaseException as error:
            send("error", error)

    threading.Thread(target=work, daemon=True).start()
    try:
        kind, value = await queue.get()
        while kind == "piece":
            room.release()
            yield value
            kind, value = await queue.get()
    finally:
        wanted = False
        room.release()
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
