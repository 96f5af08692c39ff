"""A hunt or a shrink as the app follows it: what it is doing, and how it ended."""

import asyncio
from abc import ABC, abstractmethod

from reviewer.assist.hunting.finds import Find
from reviewer.assist.hunting.hunt import Hunt
from reviewer.assist.hunting.run_shrink import RunShrink
from reviewer.basics.errors import UserError
from reviewer.presentation import hunt_text


class Outing(ABC):
    noun: str
    key: str  # that starts it, and that shows its ending

    def __init__(self, expedition: Hunt | RunShrink) -> None:
        self._expedition = expedition
        self.finds: list[Find] = []  # those that are saved
        self.has_ended = self._was_stopped = False
        self.failure = ""

    async def run(self) -> None:
        try:
            await self._work()
        except UserError as error:
            self.failure = str(error)
        except asyncio.CancelledError:
            self._was_stopped = True
            raise
        finally:
            self.failure = self.failure or self._expedition.stopped or ""
            self.has_ended = True

    @property
    def has_finds_waiting(self) -> bool:
        saved = {(find.rule, find.case.id) for find in self.finds}
        rules = self._expedition.workspace.suite.rules
        return any(case.draft and (rule.id, case.id) in saved for rule in rules for case in rule.cases)

    def ending(self) -> list[str]:
        """Paragraphs, the one that matters most first."""
        failure = [f"The {self.noun} could not go on: {self.failure}"] if self.failure else []
        if self._expedition.trials is None:
            return failure or [f"The {self.noun} was stopped before its first call."]
        first, *rest = self._summary()
        finds = ["\n".join(hunt_text.find_lines(find)) for find in self.finds]
        return [*failure, f"Stopped early. {first}" if self._was_stopped else first, *finds, *rest]

    @abstractmethod
    def progress(self) -> str: ...

    @abstractmethod
    async def _work(self) -> None: ...

    @abstractmethod
    def _summary(self) -> list[str]: ...


class HuntOuting(Outing):
    noun, key = "hunt", "U"

    def __init__(self, hunt: Hunt) -> None:
        super().__init__(hunt)
        self._hunt, self.finds = hunt, hunt.finds

    def progress(self) -> str:
        return f"Hunting: {hunt_text.hunt_progress(self._hunt)}"

    async def _work(self) -> None:
        await self._hunt.run()

    def _summary(self) -> list[str]:
        return [*hunt_text.hunt_summary(self._hunt), *hunt_text.left_out(self._hunt, hunt_text.A_JUDGE_IN_THE_APP)]


class ShrinkOuting(Outing):
    noun, key = "shrink", "X"

    def __init__(self, shrink: RunShrink) -> None:
        super().__init__(shrink)
        self._shrink = shrink

    def progress(self) -> str:
        return f"Shrinking: {hunt_text.shrink_progress(self._shrink)}"

    async def _work(self) -> None:
        try:
            await self._shrink.run()
        finally:
            if self._shrink.found:
                self.finds.append(self._shrink.save())

    def _summary(self) -> list[str]:
        return list(hunt_text.shrink_summary(self._shrink))
