"""The calls that a hunt or a shrink may still make: to the agent, the helper and a judging model alike."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

HUNT_CALLS, SHRINK_CALLS = 300, 500  # where the user names no budget


class Spent(Exception):
    """The next call would be one too many."""


class Budget:
    def __init__(self, calls: int) -> None:
        self.total, self.used = calls, 0
        self._ceiling = calls

    @property
    def left(self) -> int:
        return self._ceiling - self.used

    def require(self, calls: int) -> None:
        if calls > self.left:
            raise Spent

    def spend(self) -> None:
        """Comes before each call."""
        self.require(1)
        self.used += 1

    @contextmanager
    def at_most(self, calls: int) -> Iterator[None]:
        """The block ends quietly when it has spent these."""
        before, self._ceiling = self._ceiling, min(self._ceiling, self.used + calls)
        try:
            with suppress(Spent):
                yield
        finally:
            self._ceiling = before
