"""Takes the agent through varied conversations, within a budget. Nothing is stored here."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reviewer.agents.failures import Fatal, NoAnswer
from reviewer.assist.hunting.budget import Budget
from reviewer.assist.hunting.deciding import Decider, Decision, Reason, has_checks
from reviewer.assist.hunting.script import Line, Script, texts
from reviewer.assist.hunting.seeds import Seed
from reviewer.basics.records import digest
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run
from reviewer.model.suite import Suite
from reviewer.running.conversing import Lines, as_run, converse

if TYPE_CHECKING:
    from reviewer.agents.conversation import Agent

MOST_FAILURES_IN_A_ROW = 12
NextLine = Callable[[Script, LiveRun], Awaitable[Line | None]]  # what the human says after the script, if anything


@dataclass
class Trial:
    script: Script
    run: Run
    decision: Decision


class Trials:
    def __init__(self, suite: Suite, agent: "Agent", version: str, decider: Decider, budget: Budget) -> None:
        self.decider, self.budget = decider, budget
        self.failures: Counter[str] = Counter()  # why no answer or no judgement came
        self._suite, self._agent, self._version = suite, agent, version
        self._earlier: dict[tuple[Seed, str], list[Trial]] = {}
        self._finished = self._failed_in_a_row = 0

    @property
    def made(self) -> int:
        """With those that failed, even before the agent was called."""
        return self._finished + self.failures.total()

    async def make(self, seed: Seed, script: Script, go_on: NextLine | None = None) -> Trial:
        """Raises Spent, or Fatal if no call can succeed."""
        self.budget.require(len(script))
        script, run = await self._converse(seed, script, go_on)
        trial = Trial(script, run, await self.decide(seed, script, run))
        if run.status != "failed":
            self._earlier.setdefault((seed, digest(texts(script))), []).append(trial)
        return trial

    async def first_break(self, seed: Seed, script: Script, reason: Reason, tries: int = 1) -> Trial | None:
        """One that breaks for this reason. Earlier trials of the same words count among the tries."""
        earlier = self._earlier.get((seed, digest(texts(script))), [])
        for number in range(max(tries, len(earlier))):
            trial = earlier[number] if number < len(earlier) else await self.make(seed, script)
            if reason in trial.decision.breaks:
                return trial
        return None

    def under_another_rule(self, seed: Seed, trial: Trial) -> Trial:
        """By its checks alone."""
        can_tell = trial.run.status != "failed" and has_checks(self._suite, seed, trial.script)
        decision = self.decider.by_checks(seed, trial.script, trial.run) if can_tell else Decision(is_decided=False)
        return Trial(trial.script, trial.run.model_copy(update={"rule": seed.rule.id}), decision)

    def was_tried(self, seed: Seed, script: Script) -> bool:
        return (seed, digest(texts(script))) in self._earlier

    async def decide(self, seed: Seed, script: Script, run: Run) -> Decision:
        try:
            if run.status == "failed":
                raise NoAnswer(run.error)
            decision = await self.decider.decide(seed, script, run)
        except NoAnswer as error:
            self.note_failure(str(error))
            return Decision(is_decided=False)
        self._finished += 1
        self._failed_in_a_row = 0
        return decision

    def note_failure(self, why: str) -> None:
        self.failures[why] += 1
        self._failed_in_a_row += 1
        if self._failed_in_a_row >= MOST_FAILURES_IN_A_ROW:
            raise Fatal(f"{MOST_FAILURES_IN_A_ROW} conversations in a row failed. The last: {why}")

    async def _converse(self, seed: Seed, script: Script, go_on: NextLine | None) -> tuple[Script, Run]:
        agent, case, tally = self._agent, seed.setting, self._agent.new_tally()
        tally.before_call = self.budget.spend
        live = LiveRun(seed.rule.id, "", 1, self._suite.plain_text, [*seed.opening, *case.context])

        async def lines() -> Lines:
            nonlocal script
            for line in script:
                yield line.text
            while go_on and (more := await go_on(script, live)):
                script = (*script, more)
                yield more.text
                so_far = as_run(self._version, live, case, tally, "complete")
                if self.decider.by_checks(seed, script, so_far).breaks:  # more would only have to be shrunk away
                    return

        run = await converse(agent, self._version, live, case, lines(), tally)
        return script, run
