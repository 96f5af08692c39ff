"""A conversation that a person types, from any point of a case or a run."""

import asyncio
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from reviewer.agents.failures import Invalid, NoAnswer
from reviewer.agents.settings import AgentSettings
from reviewer.agents.version import version_of
from reviewer.basics.errors import UserError
from reviewer.basics.garbage_collector import import_for_good
from reviewer.basics.records import JsonObject
from reviewer.model.address import CaseAddress
from reviewer.model.live_run import LiveRun
from reviewer.model.run import SIMULATED_BY, SIMULATED_FROM, Run
from reviewer.model.simulated import SIMULATED_UNTIL, simulated_by
from reviewer.model.suite import PROMPT_ROLES, Case, Message, Route, Rule
from reviewer.running.case_script import opening_messages
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.conversation import Agent


class Talk:
    """Starts from the conversation as it stood after a turn (0: before the first). Nothing of it is stored."""

    def __init__(
        self, workspace: Workspace, settings: AgentSettings, rule: Rule, case: Case, run: Run | None, after_turn: int
    ) -> None:
        self._suite, self._settings, self._case = workspace.suite, settings, case
        self._store = workspace.data
        self.agent = version_of(self._suite, settings)
        self._open: Agent | None = None
        self._closing = AsyncExitStack()
        self.said: list[str] = []  # what the person typed, and got an answer to
        opening = opening_messages(workspace, CaseAddress.of(rule.id, case.id))
        turns = run.turns[:after_turn] if run else []
        details: JsonObject = {}
        if run and turns:
            earlier = run.messages[: turns[-1].message + 1]
            # The run's own prompt gives way to the current one. A system message in the case's context stays.
            starts_with_prompt = earlier[0].get("role") in PROMPT_ROLES and earlier[:1] != case.context[:1]
            self._context = earlier[1:] if starts_with_prompt else earlier
            shift = len(opening) + len(self._context) - len(earlier)
            turns = [turn.model_copy(update={"message": turn.message + shift}) for turn in turns]
            details = _simulated_part(run, shift, len(earlier))
        else:
            self._context = case.context
        self.live = LiveRun(rule.id, case.id, 0, self._suite.plain_text, [*opening, *self._context], turns)
        self.live.details = details
        if settings.python and run and workspace.versions.agent(run.agent).source == "python":
            self.live.own_prompts = _own_prompts(self._context, case)

    async def say(self, text: str) -> None:
        """Raises UserError if no valid answer came. Then, or if cancelled, the conversation is as it was before."""
        if not text.strip():
            raise UserError("Type what the human says first.")
        before = (list(self.live.messages), list(self.live.turns), list(self.live.own_prompts))
        try:
            agent = await self._opened()
            await agent.take_turn(self.live, self._case, text, agent.new_tally())
            self.said.append(text)
        except BaseException as error:
            self.live.messages, self.live.turns, self.live.own_prompts = before
            if isinstance(error, Invalid):
                raise UserError(f"No valid turn: {error}.") from None
            if isinstance(error, NoAnswer):
                raise UserError(str(error)) from None
            raise
        finally:
            if not self._settings.python:
                await self.close()

    async def close(self) -> None:
        """Ends a Python agent's process, which lives on between turns so that the agent keeps its memory."""
        if self._open:
            self._open.end(self.live)
        self._open = None
        await self._closing.aclose()

    async def _opened(self) -> "Agent":
        if self._open and self._open.watch and self._open.watch.changed():
            await self.close()
        if self._open is None:
            opening = await asyncio.to_thread(import_for_good, "reviewer.agents.opening")
            agent = opening.open_agent(self._suite, self._settings, self._store)
            self._open = await self._closing.enter_async_context(agent)
        return self._open

    def as_case(self, id: str, expect: str, route: Route) -> Case:
        """A case that starts where the talk did, and says what the person said."""
        if not self.said:
            raise UserError("Say something first: a case needs at least one message.")
        return Case(
            id=id,
            written_by="person",
            context=self._context,
            turns=list(self.said),
            tool_results=self._case.tool_results,
            state=self._case.state,
            pinned=self._case.pinned,
            expect=expect,
            route=route,
        )


def _simulated_part(run: Run, shift: int, end: int) -> JsonObject:
    """The run's simulated words stay marked, and what the person types after them is not."""
    if not (author := simulated_by(run.details)):
        return {}
    return {SIMULATED_BY: author, SIMULATED_FROM: run.details[SIMULATED_FROM] + shift, SIMULATED_UNTIL: end + shift}


def _own_prompts(messages: list[Message], case: Case) -> list[Message]:
    """Those that the agent gave along the way, as after a hand-off. They are not sent back to it."""
    return [message for message in messages if message.get("role") in PROMPT_ROLES and message not in case.context]
