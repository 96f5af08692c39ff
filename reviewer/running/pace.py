"""What every batch of calls shares: working through jobs several at a time, and telling how long that takes."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from time import monotonic
from typing import TypeVar

from reviewer.basics.errors import UserError

Job = TypeVar("Job")


async def work_through(
    jobs: Sequence[Job],
    at_once: int,
    do: Callable[[Job], Awaitable[None]],
    meanwhile: Callable[[], Coroutine[None, None, None]] | None = None,
) -> None:
    """Starts the jobs in order, and ends `meanwhile` with the last. A UserError from either cancels all the rest."""
    waiting = iter(jobs)

    async def work() -> None:
        for job in waiting:
            await do(job)

    try:
        async with asyncio.TaskGroup() as group:
            beside = group.create_task(meanwhile()) if meanwhile else None
            await asyncio.wait([group.create_task(work()) for _ in range(min(at_once, len(jobs)))])
            if beside:
                beside.cancel()
    except ExceptionGroup as errors:
        first = errors.exceptions[0]
        if isinstance(first, UserError):
            raise first from None
        raise


class Pace:
    """The time that `total` steps have taken, and should still take."""

    def __init__(self, total: int) -> None:
        self._total, self._done = total, 0
        self._started: float | None = None
        self._ended: float | None = None
        self._expected = 0.0

    def start(self) -> None:
        self._started = monotonic()

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        self._expected = self.seconds * self._total / self._done

    def stop(self) -> None:
        self._ended = monotonic()

    @property
    def seconds(self) -> float:
        return 0.0 if self._started is None else (self._ended or monotonic()) - self._started

    @property
    def seconds_left(self) -> int:
        """0 where there is nothing to tell: before the first step, in the last second, and once it is overdue."""
        return max(0, int(self._expected - self.seconds))

    def __str__(self) -> str:
        left = self.seconds_left
        return f"{duration(self.seconds)} · about {duration(left)} left" if left else duration(self.seconds)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{round(seconds, 1 if seconds < 10 else 0):g} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
