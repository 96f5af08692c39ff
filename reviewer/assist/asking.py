"""A batch of calls: what judging and drafting have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Generic, TypeVar

from reviewer.agents.failures import NoAnswer
from reviewer.agents.settings import DEFAULT_CONCURRENCY, AgentSettings
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.model.suite import Message
from reviewer.running.pace import Pace, work_through
from reviewer.running.server_notes import server_notes

if TYPE_CHECKING:
    from reviewer.agents.models.ask import Asker

Job = TypeVar("Job")


class Calls(ABC):
    """Making one only plans the work. `run` makes the calls, and saves the answers as they arrive."""

    noun: str  # what `total` counts

    def __init__(self, total: int) -> None:
        self.total = total
        self.done = 0  # including those that failed or were dropped
        self.failures: list[str] = []  # why, for each call that gave no usable answer
        self.dropped: Counter[tuple[str, str]] = Counter()  # by what it was and why
        self._notes: list[str] = []
        self._pace = Pace(total)
        self._on_progress: Callable[[], None] = lambda: None

    async def run(self, on_progress: Callable[[], None] = lambda: None) -> None:
        """Raises UserError if no call can succeed or an answer cannot be saved. Cancelling loses no answer."""
        self._on_progress = on_progress
        await self._make_calls()

    def progress(self) -> str:
        done = f"{self.done:,} of {count(self.total, self.noun)}"
        dropped = f"{self.dropped.total():,} dropped" if self.dropped else ""
        return " · ".join(filter(None, [done, self._failed(), dropped, str(self._pace)]))

    def summary(self) -> list[str]:
        dropped = [f"Dropped {count(number, what)}: {why}." for (what, why), number in self.dropped.items()]
        return [" · ".join(filter(None, [self._outcome(), self._failed()])) + ".", *dropped, *self._notes]

    @abstractmethod
    async def _make_calls(self) -> None:
        """Calls `_advance` for each thing that `total` counts."""

    @abstractmethod
    def _outcome(self) -> str:
        """What was achieved, as the start of the summary."""

    def _advance(self) -> None:
        self.done += 1
        self._pace.advance()
        self._on_progress()

    def _failed(self) -> str:
        return f"{count(len(self.failures), 'call')} failed" if self.failures else ""


class Questions(Calls, Generic[Job]):
    """Calls to a model. `settings` must already be resolved."""

    def __init__(self, settings: AgentSettings, jobs: Sequence[Job], total: int) -> None:
        super().__init__(total)
        self._settings, self._jobs = settings, jobs

    async def _make_calls(self) -> None:
        if not self._jobs:
            return
        # In a thread, since importing openai would freeze the app for a moment.
        ask = await asyncio.to_thread(import_module, "reviewer.agents.models.ask")
        async with ask.open_asker(self._settings) as asker:
            self._pace.start()
            await work_through(self._jobs, self._settings.concurrency or DEFAULT_CONCURRENCY, partial(self._do, asker))

    @abstractmethod
    async def _do(self, asker: "Asker", job: Job, /) -> None:
        """Asks, saves what comes of it, and calls `_advance` for each thing that `total` counts."""

    async def _ask(self, asker: "Asker", messages: list[Message], schema: JsonObject) -> JsonObject | None:
        try:
            return await asker.ask(messages, schema)
        except NoAnswer as error:
            self.failures.append(str(error))
            return None
        finally:
            self._notes = list(server_notes(asker.details, self._settings.parameters))
