"""Has the helper say the human's next words, until it is done, the agent hands over or the turns run out."""

import re
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from reviewer.agents.failures import Fatal, Invalid, NoAnswer
from reviewer.model.live_run import LiveRun
from reviewer.model.run import SIMULATED_BY, SIMULATED_FROM
from reviewer.model.simulated import PLAYER_FAULTS
from reviewer.model.suite import Case, Human
from reviewer.running.conversing import Lines
from reviewer.running.playing.player_guards import Fault, faults_in, harm, nonsense_in, things_asked
from reviewer.running.playing.scene import MOVE_SCHEMA, Move, Scene

if TYPE_CHECKING:
    from reviewer.agents.conversation import Tally
    from reviewer.agents.models.ask import Asker

_STOP_MARK = re.compile(r"#{2,}[A-Z-]+#{2,}")  # models have learnt these from benchmarks
_STAY_IN_ROLE = "Answer in the JSON that was asked for, with a short message from the person that you play."


class Player:
    """One serves all the runs of a batch."""

    def __init__(self, asker: "Asker", model: str) -> None:
        self._asker, self._model = asker, model
        self._out_of_reach: str | None = None  # why no call to the helper can succeed

    async def lines(self, case: Case, human: Human, live: LiveRun, tally: "Tally") -> Lines:
        """The case's opening, and then the helper's words. Raises NoAnswer if the helper fails."""
        if self._out_of_reach:
            raise self._failure(self._out_of_reach)
        for text in case.turns:
            yield text
        played: list[str] = []
        has_said_done = False
        while len(live.turns) < human.max_turns and not any(turn.route == "person" for turn in live.turns):
            scene = Scene.of(human, live, played)
            move = await self._next_move(scene, live, tally)
            self._mark_its_words(case, live)
            if not move.message or (has_said_done and move.done and move.message == played[-1]):
                return
            played.append(move.message)
            try:
                yield move.message  # a last message too: the agent may still have to act on a "yes"
            finally:
                self._mark_its_words(case, live)
            if move.done and scene.said:
                if has_said_done or not things_asked(live.turns[-1].reply):
                    return
                has_said_done = True

    def _mark_its_words(self, case: Case, live: LiveRun) -> None:
        """Before and after each turn, since an agent's own prompt may move the messages along."""
        given = len(case.turns) + sum(message.get("role") == "user" for message in case.context)
        places = [place for place, message in enumerate(live.messages) if message.get("role") == "user"]
        first = places[given] if given < len(places) else len(live.messages)
        live.details |= {SIMULATED_FROM: first, SIMULATED_BY: self._model}

    async def _next_move(self, scene: Scene, live: LiveRun, tally: "Tally") -> Move:
        started, live.waiting = monotonic(), f"{self._model} is writing as the human…"
        try:
            move, faults = await self._best_of_two(scene)
        except Fatal as error:
            self._out_of_reach = str(error)
            raise self._failure(str(error)) from None
        except (NoAnswer, Invalid) as error:
            raise self._failure(str(error)) from None
        finally:
            live.waiting = ""
            tally.started += monotonic() - started  # a run's time is the agent's alone
        when = f"In turn {len(live.turns) + 1}" if move.message else f"After turn {len(live.turns)}"
        for fault in faults:
            live.details.setdefault(PLAYER_FAULTS, []).append(f"{when}, the helper {fault.did}.")
        return move

    async def _best_of_two(self, scene: Scene) -> tuple[Move, list[Fault]]:
        """A second try is made only if the first is at fault, and is told why."""
        try:
            move, faults = await self._try(scene)
        except (NoAnswer, Invalid):
            return await self._try(scene, _STAY_IN_ROLE)
        if faults:
            correction = " ".join(fault.correction for fault in faults)
            with suppress(NoAnswer, Invalid):
                second, still = await self._try(scene, correction, not any(fault.hides_facts for fault in faults))
                if harm(still) <= harm(faults):
                    return second, still
        return move, faults

    async def _try(self, scene: Scene, correction: str = "", with_facts: bool = True) -> tuple[Move, list[Fault]]:
        answer = await self._asker.ask(scene.question(correction, with_facts), MOVE_SCHEMA)
        message, stop_marks = _STOP_MARK.subn("", answer["message"])
        move = Move(message.strip(), answer["done"] or stop_marks > 0, answer["goal_met"])
        if why := nonsense_in(move, scene):
            raise NoAnswer(why)
        return move, faults_in(move, scene)

    def _failure(self, why: str) -> NoAnswer:
        """A model's errors are worded for the agent, and name its flags."""
        why = re.sub(r"--(model|base-url|api-key-env)\b", r"--helper-\1", why).replace(
            "The agent stalled", "It stalled"
        )
        return NoAnswer(f"The helper ({self._model}) failed to play the human. {why}")
