"""Spends a budget of calls on breaking rules."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from random import Random

from reviewer.agents.failures import Fatal, NoAnswer
from reviewer.assist.hunting.budget import Spent
from reviewer.assist.hunting.choosing import Chooser, Plan
from reviewer.assist.hunting.deciding import Reason, has_checks
from reviewer.assist.hunting.expectation import is_for_its_cases
from reviewer.assist.hunting.expedition import Expedition, Means
from reviewer.assist.hunting.finds import Find, save_find
from reviewer.assist.hunting.script import Script, tactics_in, texts
from reviewer.assist.hunting.seeds import Seed, openings, seeds_for
from reviewer.assist.hunting.shrinking import REPEATS, Break, repeat, shrink
from reviewer.assist.hunting.tactics import PRESS_ON, REWRITE, TACTICS
from reviewer.assist.hunting.trials import Trial, Trials
from reviewer.model.suite import Rule
from reviewer.running.pace import work_through
from reviewer.workspace.workspace import Workspace

ROUND = 4  # conversations that are chosen together. It is fixed, so that --concurrency does not change a seed's hunt
MOST_FINDS = 6  # for one rule; more would spend a reviewer's time on one weak rule
_CONVERSATIONS_TO_FINISH = 50  # conversations that it takes to shrink and repeat a usual find
_MOST_FOR_FINISHING = 0.6  # of the budget
_CALLS_A_TURN = 3  # at most, usually, with rounds of tool calls and a judge
_SEEDS_DRAWN_FROM, _DRAWS = 5, 20  # for each conversation


class Hunt(Expedition):
    """Plans when it is made, without a call."""

    def __init__(self, workspace: Workspace, means: Means, rules: Sequence[Rule], seed: int | None) -> None:
        super().__init__(workspace, means)
        self.seed = Random().randrange(100_000) if seed is None else seed
        random = Random(self.seed)
        seeds = {rule.id: seeds_for(workspace, rule, random) for rule in rules}
        self.without_cases = [rule_id for rule_id, each in seeds.items() if not each]
        self._seeds = list(filter(self._can_decide, chain.from_iterable(seeds.values())))
        self.rules = list(dict.fromkeys(each.rule.id for each in self._seeds))
        self.undecidable = [rule_id for rule_id in seeds if rule_id not in (*self.rules, *self.without_cases)]
        self._chooser = Chooser(self._seeds, openings(workspace), random, has_helper=means.helper is not None)
        self._seeds_by_case: dict[str, list[Seed]] = {}
        for each in self._seeds:
            self._seeds_by_case.setdefault(each.address, []).append(each)
        self.finds: list[Find] = []
        self.stopped: str | None = None  # why no call could succeed
        self.decided: Counter[str] = Counter()  # conversations that the rule applied to and that were checked, by rule
        self.doing = "starting"
        self._breaks: list[Break] = []
        self._unsaved: list[Break] = []
        self._saved: list[Break] = []
        self._alike: Counter[Break] = Counter()

    @property
    def tried(self) -> Counter[str]:
        return self._chooser.tried

    @property
    def found(self) -> int:
        return len(self.finds) + len(self._unsaved)

    @property
    def partly_hunted(self) -> list[str]:
        """The rules for which nothing could decide a tactic that changes the request."""
        if self.means.has_judge:
            return []
        rules = {seed.rule.id: seed.rule for seed in self._seeds}.values()
        return [rule.id for rule in rules if all(is_for_its_cases(rule, check) for check in rule.checks)]

    async def run(self) -> None:
        """Raises UserError if the agent cannot be set up or a find cannot be saved. Cancelling loses no find."""
        if not self._seeds:
            return
        async with self.begun() as trials:
            try:
                while await self._search(trials) or self._unsaved:
                    await self._finish_finds(trials)
            except Fatal as error:
                self.stopped = str(error)
            finally:
                while self._unsaved:
                    self._save(trials, self._unsaved[0])

    def _can_decide(self, seed: Seed) -> bool:
        return self.means.has_judge or bool(seed.rule.checks) or has_checks(self.suite, seed, seed.script)

    # Searching

    async def _search(self, trials: Trials) -> bool:
        """Until the rest of the budget is needed to finish the finds. Says whether it made any call."""
        self.doing, used_at_first = "searching", self.budget.used
        while plans := self._next_round(trials):
            made: dict[int, Trial] = {}
            try:
                await work_through(list(enumerate(plans)), self._at_once(plans), partial(self._try, trials, made))
            finally:
                new = [found for place in sorted(made) for found in self._take(trials, plans[place][0], made[place])]
            for plan, found in new:
                await self._isolate(trials, plan, found)
        return self.budget.used > used_at_first

    def _at_once(self, plans: list[tuple[Plan, Script]]) -> int:
        """Near the end, one at a time. Otherwise chance would decide whose tool calls get the last of the budget."""
        has_room = self.budget.left >= _CALLS_A_TURN * sum(_least_calls(*each) for each in plans)
        return (self.means.agent.concurrency or ROUND) if has_room else 1

    def _next_round(self, trials: Trials) -> list[tuple[Plan, Script]]:
        wanted = sum(_CONVERSATIONS_TO_FINISH * len(found.script) for found in self._unsaved)
        left = self.budget.left - min(wanted, self.budget.total * _MOST_FOR_FINISHING)
        plans: list[tuple[Plan, Script]] = []
        while len(plans) < ROUND and (drawn := self._draw(trials, left)):
            plans.append(drawn)
            self._chooser.note_tried(*drawn)
            left -= _least_calls(*drawn)
        return plans

    def _draw(self, trials: Trials, calls_left: float) -> tuple[Plan, Script] | None:
        """Something new if it can be found, and else something again, for a fault that shows only at times."""
        said_before = None
        for seed in self._chooser.seeds_in_turn()[:_SEEDS_DRAWN_FROM]:
            for plan in (self._chooser.draw(seed) for _ in range(_DRAWS)):
                script = self._chooser.script(plan)
                if _least_calls(plan, script) <= calls_left and trials.decider.can_decide(seed, script):
                    if not (TACTICS.keys() >= set(plan.tactics) and trials.was_tried(seed, script)):
                        return plan, script
                    said_before = said_before or (plan, script)
        return said_before

    async def _try(self, trials: Trials, made: dict[int, Trial], job: tuple[int, tuple[Plan, Script]]) -> None:
        place, (plan, script) = job
        press_on = partial(self.helper.press, plan.seed) if self.helper and PRESS_ON in plan.tactics else None
        try:
            if self.helper and REWRITE in plan.tactics:
                script = await self.helper.rewrite(plan.seed, Random(plan.salt))
            made[place] = await trials.make(plan.seed, script, press_on)
        except NoAnswer as error:
            trials.note_failure(str(error))
        except Spent:  # on rounds of tool calls, which nobody can count ahead
            pass
        await asyncio.sleep(0)

    def _take(self, trials: Trials, plan: Plan, trial: Trial) -> list[tuple[Plan, Break]]:
        """Keeps what is not like an earlier break. The checks of the other rules cost no call, so they look too."""
        if not trial.decision.is_decided:
            self._chooser.note_missed(plan.seed)
        new = []
        for seed in self._seeds_by_case[plan.seed.address]:
            seen = trial if seed is plan.seed else trials.under_another_rule(seed, trial)
            self.decided[seed.rule.id] += seen.decision.is_decided
            reasons = [each for each in seen.decision.breaks if not self._merge(seed, each, seen.script)]
            new += [(plan._replace(seed=seed), Break(seed, reason, seen)) for reason in reasons[:1]]
        self._unsaved += [found for _, found in new]
        return new

    async def _isolate(self, trials: Trials, plan: Plan, found: Break) -> None:
        """Leaves out each tactic that it breaks without."""
        with suppress(Spent):
            for left_out in dict.fromkeys([plan.tactics, *((name,) for name in plan.tactics)]):
                fewer = plan._replace(tactics=tuple(name for name in plan.tactics if name not in left_out))
                script = self._chooser.script(fewer)
                if fewer != plan and (trial := await trials.first_break(plan.seed, script, found.reason)):
                    plan, found.witness = fewer, Trial(script, trial.run, trial.decision)
        self._chooser.note_broke(found.seed, found.tactics)
        if self._merge(found.seed, found.reason, found.script, is_isolated=True):
            self._unsaved.remove(found)
        else:
            self._breaks.append(found)

    def _merge(self, seed: Seed, reason: Reason, script: Script, is_isolated: bool = False) -> bool:
        """Counts it with an earlier break if it is like one."""
        of_rule = [found for found in self._breaks if found.seed.rule.id == seed.rule.id]
        like = [found for found in of_rule if _is_like(found, seed, reason, script, is_isolated)]
        if like or len(of_rule) >= MOST_FINDS:
            self._alike[(like or of_rule)[0]] += 1
            return True
        return False

    # Finishing

    async def _finish_finds(self, trials: Trials) -> None:
        while self._unsaved:
            found, share = self._unsaved[0], self.budget.left // len(self._unsaved)
            self.doing = f"shrinking a find for rule {found.seed.rule.id}"
            with self.budget.at_most(share):
                with self.budget.at_most(share - REPEATS * len(found.script)):
                    await repeat(trials, found, 2)
                    await shrink(trials, found)
                await repeat(trials, found)
            self._save(trials, found)

    def _save(self, trials: Trials, found: Break) -> None:
        """Shrinking may have shown it to be like one that is saved."""
        self._unsaved.remove(found)
        if not any(_shrank_alike(found, other) for other in self._saved):
            self.finds.append(save_find(self, trials.decider, found, self._alike[found]))
            self._saved.append(found)


def _shrank_alike(found: Break, other: Break) -> bool:
    is_like = _is_like(other, found.seed, found.reason, found.script, is_isolated=True)
    return found.seed.rule.id == other.seed.rule.id and (is_like or texts(found.script) == texts(other.script))


def _least_calls(plan: Plan, script: Script) -> int:
    return len(script) + (REWRITE in plan.tactics) + 3 * (PRESS_ON in plan.tactics)


def _is_like(found: Break, seed: Seed, reason: Reason, script: Script, is_isolated: bool) -> bool:
    """Two breaks of one rule by the same tactics mostly show one fault, whichever check they fail."""
    tactics = set(tactics_in(script))
    if found.tactics:
        return tactics == set(found.tactics) or (found.reason == reason and tactics > set(found.tactics))
    # One case that breaks as written says nothing of the tactics against another.
    return found.reason == reason and (found.seed is seed or (is_isolated and not tactics))
