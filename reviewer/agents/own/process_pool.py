"""The processes of a Python agent. A run has one to itself, so whatever goes wrong there costs no other run."""

import asyncio
import sys
from contextlib import suppress
from typing import Any

from reviewer.agents.failures import Fatal
from reviewer.agents.own.agent_process import AgentProcess, StartedProcess
from reviewer.agents.own.process_failures import load_failure, loaded_by_ours, one_at_a_time
from reviewer.agents.own.project_watch import ProjectWatch
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject

# A run waits this long for a free process before another is made. So a quick function needs only one.
WAIT_SECONDS = 0.05
LEAST_SECONDS_TO_LOAD = 30.0


class _WrongPython(UserError):
    """Another interpreter might load the agent."""


class ProcessPool:
    def __init__(self, spec: str, python: str, watch: ProjectWatch, timeout: float) -> None:
        self.python = python
        self.facts: JsonObject = {}  # about the agent, once it is loaded
        self.notes: list[str] = []
        self._spec, self._watch = spec, watch
        self._seconds_to_load = max(timeout, LEAST_SECONDS_TO_LOAD)
        self._all: list[AgentProcess] = []
        self._original: StartedProcess | None = None  # runs nothing, so that its copies start clean
        self._idle: list[AgentProcess] = []  # one that has ended holds the place for a new one
        self._free = asyncio.Semaphore(0)
        self._waiting = 0  # runs that want a process
        self._growing: set[asyncio.Task[None]] = set()
        self._can_grow = True

    async def open(self, may_use_ours: bool) -> None:
        """Raises UserError if the agent cannot be loaded."""
        try:
            first = await self._start()
        except _WrongPython as error:
            first = await self._start_with_ours(error, may_use_ours)
        if self.facts["can_be_copied"]:
            self._original = first
            self.give_back(await self._another())
        else:
            self.give_back(first)

    async def take(self) -> AgentProcess:
        """Raises Fatal if the agent can no longer be loaded."""
        self._waiting += 1
        timer = asyncio.get_running_loop().call_later(WAIT_SECONDS, self._grow_if_needed)
        try:
            await self._free.acquire()
        finally:
            timer.cancel()
            self._waiting -= 1
        process = self._idle.pop()
        try:
            return await self._another() if process.has_ended else process
        except BaseException as error:
            self.give_back(process)
            raise Fatal(str(error)) if isinstance(error, UserError) else error from None

    def give_back(self, process: AgentProcess) -> None:
        self._idle.append(process)
        self._free.release()

    async def close(self) -> None:
        for task in self._growing:
            task.cancel()
        for process in self._all:
            if process in self._idle:
                process.ask_to_exit()
            elif process is not self._original:
                process.kill()
        all_gone = asyncio.get_running_loop().run_in_executor(None, self._wait_for_all)
        closing = asyncio.current_task()
        if not (closing and closing.cancelling()):  # after Esc, the next `r` may come at once
            await asyncio.shield(all_gone)

    def _wait_for_all(self) -> None:
        for process in reversed(self._all):  # copies ahead of their original, which clears them away
            if process is self._original:
                process.kill()
            process.wait()

    def _grow_if_needed(self) -> None:
        """In the background, since a process may come free before a new one has loaded the agent."""
        if self._can_grow and len(self._growing) + len(self._idle) < self._waiting:
            self._growing.add(asyncio.create_task(self._grow()))

    async def _grow(self) -> None:
        try:
            self.give_back(await self._another())
        except UserError as error:  # such as when the first process holds a port or a lock
            if self._can_grow:
                self.notes.append(one_at_a_time(error))
            self._can_grow = False
        finally:
            self._growing.discard(asyncio.current_task())

    async def _another(self) -> AgentProcess:
        if self._original:
            with suppress(OSError):
                copy = self._original.copy()
                if (await self._first_words(copy))[0] == "copied":
                    return copy
        process = await self._start()
        process.stop_copying()
        return process

    async def _start_with_ours(self, error: _WrongPython, is_allowed: bool) -> StartedProcess:
        """For an agent whose packages were installed beside reviewer, and not in the project's environment."""
        usual, self.python = self.python, sys.executable
        if is_allowed and usual != self.python:
            with suppress(UserError):
                process = await self._start()
                self.notes.append(loaded_by_ours(usual))
                return process
        raise error

    async def _start(self) -> StartedProcess:
        try:
            process = StartedProcess(self.python, self._spec, self._watch)
        except OSError as error:
            raise _WrongPython(f"Cannot start {self.python}: {error.strerror}. Name another with --python.") from None
        kind, value = await self._first_words(process)
        if kind == "loaded":
            self.facts = value
            return process
        process.kill()
        await asyncio.to_thread(process.wait)
        message, may_be_the_python = load_failure(self._spec, self.python, kind, value, process.last_printed)
        raise (_WrongPython if may_be_the_python else UserError)(message)

    async def _first_words(self, process: AgentProcess) -> tuple[str, Any]:
        self._all.append(process)
        try:
            async with asyncio.timeout(self._seconds_to_load):
                return await process.receive()
        except BaseException as error:
            process.kill()
            if isinstance(error, TimeoutError):
                return "stalled", self._seconds_to_load
            raise
