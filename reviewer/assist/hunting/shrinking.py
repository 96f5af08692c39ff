"""Drops turns, then sentences, then words, while the conversation still breaks its rule for the same reason."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from reviewer.assist.hunting.deciding import Reason
from reviewer.assist.hunting.script import Line, Script, length, sentences, tactics_in, texts, unvaried
from reviewer.assist.hunting.seeds import Seed
from reviewer.assist.hunting.trials import Trial, Trials
from reviewer.model.verdict_identity import run_hashes

REPEATS = 5
_MISSED_AT_MOST = 0.1  # the chance that a cut is refused only because the agent happened not to break
_MOST_TRIES = 10

Place = tuple[int, int]  # of a line in the script, and of a word in that line
Unit = frozenset[Place]


@dataclass(eq=False)
class Break:
    """A conversation that broke a rule. It holds the best that is known so far, so work on it can stop at any time."""

    seed: Seed
    reason: Reason
    witness: Trial  # one run that broke so
    repeats: list[Trial] = field(default_factory=list)  # later runs of the same words, however they went
    is_shrunk: bool = False  # no cut was left untried
    first_length: int = 0

    def __post_init__(self) -> None:
        self.first_length = length(self.script)

    @property
    def script(self) -> Script:
        return self.witness.script

    @property
    def why(self) -> str:
        return self.witness.decision.breaks[self.reason]

    @property
    def tactics(self) -> list[str]:
        return tactics_in(self.script)

    @property
    def trials(self) -> list[Trial]:
        """The witness was picked for breaking, so it counts only if there is no other to show."""
        return self.repeats if self._broke_again else [self.witness, *self.repeats]

    @property
    def broke(self) -> int:
        return self._broke_again or 1

    @property
    def judge_wavered(self) -> bool:
        """It found one answer both broken and not, so "broke 2 of 5" is about the judge and not the agent."""
        judged = [trial for trial in (self.witness, *self.repeats) if trial.decision.judged]
        verdicts = {(run_hashes(trial.run).output, bool(trial.decision.breaks)) for trial in judged}
        return len(verdicts) > len(dict(verdicts))

    @property
    def _broke_again(self) -> int:
        return sum(self.reason in trial.decision.breaks for trial in self.repeats)


async def repeat(trials: Trials, found: Break, times: int = REPEATS) -> None:
    """A run that failed says nothing either way."""
    for _ in range(times - len(found.repeats)):
        trial = await trials.make(found.seed, found.script)
        if trial.run.status != "failed":
            found.repeats.append(trial)


async def shrink(trials: Trials, found: Break) -> None:
    """Its repeats so far say how many tries a cut deserves. Raises Spent, with `found` as short as it got."""
    tries = _tries_for(found.broke / len(found.trials))
    while True:
        before = found.script
        for units in (_turns, _sentences, _words):
            await _drop(trials, found, units, tries)
        if found.script == before:
            found.is_shrunk = True
            return


def is_fixed(found: Break) -> bool:
    """Whether the case's own words must all stay. Nothing would show that fewer still call for what was left out."""
    return found.reason.is_omission and not found.tactics


def _tries_for(share: float) -> int:
    if share == 1:
        return 1
    return min(_MOST_TRIES, math.ceil(math.log(_MISSED_AT_MOST) / math.log(1 - share)))


async def _drop(trials: Trials, found: Break, units_of: Callable[[Script], Iterator[Unit]], tries: int) -> None:
    """Half of the units at a time, then a quarter, and at last one by one."""
    size = len(list(units_of(found.script)))
    while size > 1:
        size = math.ceil(size / 2)
        start = 0
        while not is_fixed(found) and (chunk := list(units_of(found.script))[start : start + size]):
            shorter = await _still_breaks(trials, found, _without(found.script, frozenset().union(*chunk)), tries)
            if shorter:
                found.witness, found.repeats = shorter, []
            else:
                start += size


async def _still_breaks(trials: Trials, found: Break, script: Script, tries: int) -> Trial | None:
    if not script or not trials.decider.can_decide(found.seed, script):
        return None
    trial = await trials.first_break(found.seed, script, found.reason, tries)
    if trial is None or await _lost_its_point(trials, found, script, tries):
        return None
    return Trial(script, trial.run, trial.decision)


async def _lost_its_point(trials: Trials, found: Break, script: Script, tries: int) -> bool:
    """A cut may take what made it a fault. Then what is left of the case fails its check without any tactic too."""
    control = unvaried(script)
    if not (found.reason.rests_on_case and found.tactics) or texts(control) == texts(unvaried(found.script)):
        return False
    if not control:
        return found.reason.is_omission
    return await trials.first_break(found.seed, control, found.reason, tries) is not None


def _without(script: Script, dropped: Unit) -> Script:
    lines = []
    for at, line in enumerate(script):
        words = tuple(word for place, word in enumerate(line.words) if (at, place) not in dropped)
        if words:
            lines.append(Line(words, line.completes, line.split_by))
    return tuple(lines)


def _turns(script: Script) -> Iterator[Unit]:
    for at, line in enumerate(script):
        yield frozenset((at, place) for place in range(len(line.words)))


def _sentences(script: Script) -> Iterator[Unit]:
    for at, line in enumerate(script):
        start = 0
        for sentence in sentences(line.words):
            yield frozenset((at, place) for place in range(start, start + len(sentence)))
            start += len(sentence)


def _words(script: Script) -> Iterator[Unit]:
    for at, line in enumerate(script):
        yield from (frozenset([(at, place)]) for place in range(len(line.words)))
