"""The user's own agent as a function: plain, async, or a generator of either kind."""

import inspect
from collections.abc import AsyncIterable, Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from .module_memory import ModuleMemory

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Send = Callable[[str, Any], None]

_OFFERED = ("tools", "parameters", "conversation", "state")


@cache
def event_loop() -> "AbstractEventLoop":
    """The same for every call, since an async client keeps its connections on the loop that made them."""
    import asyncio

    return asyncio.new_event_loop()


class FunctionAgent:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        arguments: Mapping[str, inspect.Parameter] = {}
        with suppress(ValueError):  # a function that is not written in Python may not say what it takes
            arguments = inspect.signature(function).parameters
        names = list(arguments)
        # The first argument gets the messages even if it is called `conversation`, unless another is called `messages`.
        self._names_messages = "messages" in names[1:] and names[0] in _OFFERED
        self._takes = [name for name in names[0 if self._names_messages else 1 :] if name in _OFFERED]
        self._has_default_state = "state" in self._takes and arguments["state"].default is not inspect.Parameter.empty
        self.facts = {"is_framework": False, "takes_parameters": "parameters" in self._takes}
        # One that takes `conversation` keeps its memory run by run, and a run stays in one process.
        self._memory = None if "conversation" in self._takes else ModuleMemory()

    def answer(self, request: dict[str, Any], send: Send) -> None:
        result = self._call(request)
        if inspect.isawaitable(result):
            result = event_loop().run_until_complete(result)
        if isinstance(result, Iterator):
            for piece in result:
                send("piece", piece)
            result = ""
        elif isinstance(result, AsyncIterable):
            event_loop().run_until_complete(_send_each(result, send))
            result = ""
        self._tell_of_memory(send)
        send("result", result)

    def _tell_of_memory(self, send: Send) -> None:
        with suppress(RuntimeError):  # one of the agent's threads changed a container just then
            if self._memory and (name := self._memory.changed_variable()):
                self._memory = None
                send("remembers", name)

    def _call(self, request: dict[str, Any]) -> Any:
        given = {name: request[name] for name in self._takes}
        if self._has_default_state and given["state"] is None:
            del given["state"]
        if self._names_messages:
            return self._function(messages=request["messages"], **given)
        return self._function(request["messages"], **given)


async def _send_each(pieces: AsyncIterable[Any], send: Send) -> None:
    async for piece in pieces:
        send("piece", piece)
