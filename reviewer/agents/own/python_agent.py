"""The user's own agent in Python, which runs in processes of its own."""

import asyncio
from pathlib import Path
from typing import Any

from reviewer.agents.answers.answer import Answer, Request
from reviewer.agents.failures import NoAnswer, stalled
from reviewer.agents.own.agent_process import AgentProcess
from reviewer.agents.own.interpreters import interpreter
from reviewer.agents.own.own_answer import OwnReader
from reviewer.agents.own.process_failures import answer_failure, memory_not_shared
from reviewer.agents.own.process_pool import ProcessPool
from reviewer.agents.own.project_watch import ProjectWatch
from reviewer.agents.settings import DEFAULT_TIMEOUT, AgentSettings
from reviewer.basics.errors import UserError
from reviewer.model.live_run import LiveRun
from reviewer.model.suite import PROMPT_ROLES

_ON_THE_WAY = ("piece", "step", "tokens", "remembers")


class PythonAgent:
    """It is loaded anew for each batch, so that an edit is never missed."""

    def __init__(self, spec: str, settings: AgentSettings, store: Path) -> None:
        self._settings, self._timeout = settings, settings.timeout or DEFAULT_TIMEOUT
        self.watch = ProjectWatch(Path.cwd(), store)
        self._pool = ProcessPool(spec, interpreter(settings.interpreter), self.watch, self._timeout)
        self.is_framework = False
        self._held: dict[str, AgentProcess] = {}  # by conversation, so that its turns share the agent's memory
        self._used: set[AgentProcess] = set()
        self._changed_variable = ""

    @property
    def notes(self) -> list[str]:
        is_split = self._changed_variable and len(self._used) > 1 and self._settings.concurrency != 1
        return [*self._pool.notes, *([memory_not_shared(self._changed_variable)] if is_split else [])]

    async def load(self) -> None:
        """Raises UserError. Either way, `aclose` must follow."""
        await self._pool.open(may_use_ours=not self._settings.interpreter)
        self.is_framework = self._pool.facts["is_framework"]
        if self._settings.parameters and not self._pool.facts["takes_parameters"]:
            cause = "The agent sets up its own model" if self.is_framework else "The function takes no `parameters`"
            raise UserError(f"{cause}, so {', '.join(self._settings.parameters)} would not reach it.")

    async def aclose(self) -> None:
        await self._pool.close()

    async def answer(self, request: Request, live: LiveRun) -> Answer:
        if live.conversation not in self._held:
            self._held[live.conversation] = await self._pool.take()
        process = self._held[live.conversation]
        self._used.add(process)
        offered = {"tools": request.tools, "parameters": self._settings.parameters, "state": request.state}
        process.send("request", {"messages": request.messages, "conversation": live.conversation, **offered})
        reader = OwnReader(Answer(), plain_text=request.shape is None)
        try:
            kind, value = await self._follow(process, reader, live)
        except BaseException:
            process.kill()  # it is in the middle of an answer that nobody waits for
            raise
        finally:
            if process.has_ended:
                self.end(live)
        if kind != "result":
            raise NoAnswer(answer_failure(self._pool.python, kind, value))
        if value is None:
            raise NoAnswer("The agent returned nothing. Return its text, or its turn as a dict.")
        reader.read(value)
        reader.end()
        return reader.answer

    def end(self, live: LiveRun) -> None:
        if process := self._held.pop(live.conversation, None):
            self._pool.give_back(process)

    async def _follow(self, process: AgentProcess, reader: OwnReader, live: LiveRun) -> tuple[str, Any]:
        """Shows the answer as it comes, and returns how it ended."""
        answer, loop = reader.answer, asyncio.get_running_loop()
        try:
            async with asyncio.timeout(self._timeout) as deadline:
                while (received := await process.receive())[0] in _ON_THE_WAY:
                    size, steps = answer.size, len(answer.steps)
                    self._read(reader, *received)
                    if answer.size != size or self.is_framework:
                        live.messages += [step for step in answer.steps[steps:] if step["role"] not in PROMPT_ROLES]
                        live.arriving = answer.arriving if answer.has_begun else None
                        deadline.reschedule(loop.time() + self._timeout)
                    await asyncio.sleep(0)  # an agent that never waits must not starve the screen or the deadline
        except TimeoutError:
            raise NoAnswer(stalled(self._timeout)) from None
        if received[0] in ("not json", "exited"):
            process.kill()  # the rest of a long line, or a task that sys.exit left behind, would reach the next run
        return received

    def _read(self, reader: OwnReader, kind: str, value: Any) -> None:
        answer = reader.answer
        if kind == "step":
            reader.read_step(value)
        elif kind == "tokens":
            answer.count((answer.input_tokens or 0) + value[0], (answer.output_tokens or 0) + value[1])
        elif kind == "remembers":
            self._changed_variable = self._changed_variable or value
        elif value != "":
            reader.read(value)
