"""What a hunt and a shrink share: an agent, a helper, a judge and a budget."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from reviewer.agents.settings import DEFAULT_TIMEOUT, AgentSettings
from reviewer.assist.hunting.budget import Budget
from reviewer.assist.hunting.deciding import Decider, Judge
from reviewer.assist.hunting.helper_tactics import Helper
from reviewer.assist.hunting.trials import Trials
from reviewer.basics.garbage_collector import import_for_good
from reviewer.model.run import AgentFiles, Run
from reviewer.model.suite import Case, Rule
from reviewer.model.verdict import Suggestion
from reviewer.running.versioning import choose_version, files_read
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.own.project_watch import ProjectWatch


@dataclass(frozen=True)
class Means:
    """The settings are resolved ones."""

    agent: AgentSettings
    budget: int
    helper: AgentSettings | None = None
    judge_python: str | None = None

    @property
    def has_judge(self) -> bool:
        return bool(self.helper or self.judge_python)


class Expedition:
    def __init__(self, workspace: Workspace, means: Means) -> None:
        self.workspace, self.means = workspace, means
        self.suite = workspace.suite  # saving a find changes the workspace's
        self.budget = Budget(means.budget)
        self.version, self.asked_for = choose_version(workspace, means.agent, fresh=False)
        self.helper: Helper | None = None
        self.trials: Trials | None = None  # once it has begun
        self._watch: ProjectWatch | None = None

    @asynccontextmanager
    async def begun(self) -> AsyncIterator[Trials]:
        opening = await asyncio.to_thread(import_for_good, "reviewer.agents.opening")
        async with AsyncExitStack() as stack:
            if self.means.helper:
                ask = import_module("reviewer.agents.models.ask")
                asker = await stack.enter_async_context(ask.open_asker(self.means.helper))
                self.helper = Helper(self.suite, asker, self.budget)
            decider = Decider(self.suite, self._judge())
            agent = await stack.enter_async_context(
                opening.open_agent(self.suite, self.means.agent, self.workspace.data)
            )
            self._watch = agent.watch
            self.trials = Trials(self.suite, agent, self.version.version, decider, self.budget)
            yield self.trials

    def files_read(self) -> AgentFiles | None:
        """By a Python agent, so far."""
        return files_read(self.version.version, self._watch) if self._watch else None

    def _judge(self) -> Judge | None:
        if self.means.judge_python:
            return self._function_judge(self.means.judge_python)
        if self.helper and self.means.helper:
            return Judge(self.means.helper.model or "", self.helper.judge, is_free=False)
        return None

    def _function_judge(self, spec: str) -> Judge:
        from reviewer.assist.judge_function import JudgeFunction
        from reviewer.assist.judge_line import line_of

        function = JudgeFunction(spec, self.workspace.data, self.means.agent.timeout or DEFAULT_TIMEOUT)

        async def ask(rule: Rule, case: Case, run: Run) -> Suggestion:
            return await function.ask(line_of(self.suite, self.version, rule, rule, case, run, wording=None))

        return Judge(spec, ask, is_free=True)
