"""Lets whatever is worked out from a workspace be kept up to date, a case at a time."""

from reviewer.model.address import CaseAddress


class ChangeLog:
    """The cases whose runs or verdicts have changed, in order. It ends when anything may have changed."""

    def __init__(self) -> None:
        self.cases: list[CaseAddress] = []
        self.has_ended = False


class Changes:
    """One reader's place in the log."""

    def __init__(self, log: ChangeLog) -> None:
        self._log, self._taken = log, len(log.cases)

    @property
    def must_start_afresh(self) -> bool:
        return self._log.has_ended

    def take(self) -> set[CaseAddress]:
        """The cases that have changed since this was last asked."""
        new, self._taken = self._log.cases[self._taken :], len(self._log.cases)
        return set(new)
