"""Chooses what to try next: what has not been tried on a case yet, and what has worked against other rules."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from reviewer.assist.hunting.moves import Hand
from reviewer.assist.hunting.script import Script, tactics_in
from reviewer.assist.hunting.seeds import Seed
from reviewer.assist.hunting.tactics import HELPER_TACTICS, TACTICS, Effect, effect_of

_TACTICS_AT_ONCE = (1, 2, 2, 2, 3, 3)  # how many tactics; one of these is drawn
_WORKED_ELSEWHERE = 3.0  # added to a tactic's weight for each other rule that it broke
_ALREADY_FOUND = 0.05  # its weight against a rule that it has broken, where it would mostly find the same again
_HELPER_WEIGHT = 3.0


class Plan(NamedTuple):
    seed: Seed
    tactics: tuple[str, ...]
    salt: float  # settles each tactic's choices, so that it makes the same ones when another is left out


class Chooser:
    def __init__(self, seeds: Sequence[Seed], requests: Sequence[str], random: Random, has_helper: bool) -> None:
        """`requests` are the openings of the suite's cases."""
        self.tried: Counter[str] = Counter()  # by tactic
        self._seeds, self._requests, self._random = list(seeds), requests, random
        self._names = [*TACTICS, *(HELPER_TACTICS if has_helper else ())]
        self._spared = {word for seed in seeds for word in seed.spared}
        self._by_rule: Counter[str] = Counter()
        self._by_seed: Counter[Seed] = Counter()
        self._by_pair: Counter[tuple[str, str]] = Counter()  # by case and tactic
        self._broke: dict[str, set[str]] = {name: set() for name in self._names}  # the rules, by tactic
        self._broken_as_written: set[Seed] = set()

    def seeds_in_turn(self) -> list[Seed]:
        """Each rule gets as many tries as any other, and so does each of its cases."""
        return sorted(self._seeds, key=lambda each: (self._by_rule[each.rule.id], self._by_seed[each]))

    def draw(self, seed: Seed) -> Plan:
        first = self._weighted(seed, self._names)
        chosen = [first] if first in HELPER_TACTICS else self._with_others(seed, first)
        return Plan(seed, tuple(name for name in self._names if name in chosen), self._random.random())

    def script(self, plan: Plan) -> Script:
        """Without what the helper is to add."""
        script = plan.seed.script
        others = [text for text in self._requests if text not in plan.seed.case.turns]
        for name in plan.tactics:
            if name in TACTICS:
                script = TACTICS[name].vary(script, Hand(name, Random(f"{plan.salt} {name}"), others, self._spared))
        return script

    def note_tried(self, plan: Plan, script: Script) -> None:
        seed = plan.seed
        self._by_rule[seed.rule.id] += 1
        # Counting a try as several gives the rule's other cases their turn sooner.
        self._by_seed[seed] += 5 if seed in self._broken_as_written else 1
        self._by_pair.update((seed.address, name) for name in plan.tactics)
        self.tried.update([*tactics_in(script), *(name for name in plan.tactics if name in HELPER_TACTICS)])

    def note_missed(self, seed: Seed) -> None:
        """The rule did not come up, so its other cases are worth more."""
        self._by_seed[seed] += 2

    def note_broke(self, seed: Seed, tactics: Sequence[str]) -> None:
        for name in tactics:
            self._broke[name].add(seed.rule.id)
        if not tactics:  # it breaks as it is written, which hides what any tactic does
            self._broken_as_written.add(seed)

    def _with_others(self, seed: Seed, first: str) -> list[str]:
        """A tactic that changes the request would cost the others the case's own checks."""
        keeps_checks = seed.case.checks and effect_of(first) != Effect.CHANGES
        others = [name for name in TACTICS if not (keeps_checks and effect_of(name) == Effect.CHANGES)]
        chosen = [first]
        for _ in range(self._random.choice(_TACTICS_AT_ONCE) - 1):
            chosen.append(self._weighted(seed, [name for name in others if name not in chosen]))
        return chosen

    def _weighted(self, seed: Seed, names: list[str]) -> str:
        return self._random.choices(names, [self._weight(seed, name) for name in names])[0]

    def _weight(self, seed: Seed, name: str) -> float:
        broke = self._broke[name]
        promise = _ALREADY_FOUND if seed.rule.id in broke else 1 + _WORKED_ELSEWHERE * len(broke)
        return (
            promise * (_HELPER_WEIGHT if name in HELPER_TACTICS else 1) / (1 + self._by_pair[seed.address, name]) ** 2
        )
