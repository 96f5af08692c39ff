"""Runs cases, several at a time, and saves each run as it ends."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.agents.failures import Fatal
from reviewer.agents.own.project_files import in_words
from reviewer.agents.settings import DEFAULT_CONCURRENCY, AgentSettings
from reviewer.basics.garbage_collector import import_for_good
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run
from reviewer.running.conversing import Lines, as_run, converse
from reviewer.running.pace import Pace, duration, work_through
from reviewer.running.planning import Job, Plan
from reviewer.running.playing.player import Player
from reviewer.running.server_notes import server_notes
from reviewer.running.versioning import choose_version, files_read
from reviewer.storage.journal import sync_file
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.conversation import Agent


SYNC_SECONDS = 0.1
_FILES_UNKNOWN = (
    "An earlier release made this agent's runs, and did not note its files. So this is a new version, and verdicts "
    "carry over only to the same answers. `reviewer compare` shows the two side by side."
)


class Batch:
    """Plans when it is made, without a call. `settings` and `helper` are resolved ones."""

    def __init__(
        self,
        workspace: Workspace,
        settings: AgentSettings,
        cases: list[CaseAddress],
        runs: int | None = None,
        more: bool = False,
        concurrency: int | None = None,
        fresh: bool = False,
        helper: AgentSettings | None = None,
    ) -> None:
        self._workspace, self._settings = workspace, settings
        self._suite = workspace.suite  # an edit made meanwhile must not change what this version is told
        self._concurrency = concurrency or settings.concurrency or DEFAULT_CONCURRENCY
        self.agent, self._asked_for = choose_version(workspace, settings, fresh)
        self._helper = helper
        self._player: Player | None = None
        self.plan = Plan(workspace, self.agent.version, cases, runs or self._suite.runs, more, helper is not None)
        self._jobs = self.plan.jobs
        self.total = len(self._jobs)
        self.calls = self.plan.least_calls
        self.done = 0  # saved, whatever their status
        self.failed = 0
        self.invalid = 0
        self.input_tokens = 0
        self.output_tokens = 0
        self.live: list[LiveRun] = []
        self.stopped: str | None = None
        self.notes: list[str] = []  # such as ways in which the server did not do as it was asked
        if settings.python and self._asked_for.recipe in workspace.store.runs.answered and not workspace.current:
            self.notes.append(_FILES_UNKNOWN)
        self._written: set[Path] = set()
        self._pace = Pace(sum(job.case.most_turns for job in self._jobs))

    @property
    def seconds_left(self) -> int:
        return self._pace.seconds_left

    def helpers_part(self) -> str:
        if not (self._helper and self.plan.played_turns):
            return ""
        turns = count(self.plan.played_turns, "turn")
        return f"{self._helper.model} plays the human for up to {turns}. Each takes a call to it, and one to the agent."

    def progress(self) -> str:
        facts = [f"{self.done:,} of {count(self.total, 'run')}", f"{self.failed:,} failed" if self.failed else ""]
        facts += [str(self._pace), next((live.waiting for live in self.live if live.waiting), "")]
        return " · ".join(filter(None, facts))

    def summary(self) -> str:
        facts = [f"{self.done - self.failed:,} of {count(self.total, 'run')} done"]
        facts += [
            f"{number:,} {word}" for number, word in ((self.invalid, "invalid"), (self.failed, "failed")) if number
        ]
        if self.input_tokens or self.output_tokens:
            facts.append(f"{self.input_tokens:,} tokens in, {self.output_tokens:,} out")
        return " · ".join([*facts, duration(self._pace.seconds)])

    def ask_for_its_version(self) -> None:
        """Makes this version's runs the ones that count, which `run` does too."""
        self._workspace.ask_for(self.agent, self._asked_for)

    async def run(self, on_finished: Callable[[LiveRun, Run], None] = lambda live, run: None) -> None:
        """Raises UserError if the agent cannot be set up or a run cannot be saved. Cancelling loses no finished run."""
        self.ask_for_its_version()
        if not self._jobs:
            return
        opening = await asyncio.to_thread(import_for_good, "reviewer.agents.opening")
        try:
            async with AsyncExitStack() as stack:
                own = opening.open_agent(self._suite, self._settings, self._workspace.data)
                agent = await stack.enter_async_context(own)
                await self._open_player(stack)
                self._pace.start()
                with suppress(Fatal):  # `stopped` says why
                    self._note_files(agent)
                    await work_through(
                        self._jobs, self._concurrency, partial(self._do, agent, on_finished), self._keep_syncing
                    )
        finally:
            self._pace.stop()
            for path in self._written:
                sync_file(path)

    async def _open_player(self, stack: AsyncExitStack) -> None:
        if self._helper and self.plan.played_turns:
            ask = await asyncio.to_thread(import_for_good, "reviewer.agents.models.ask")
            asker = await stack.enter_async_context(ask.open_asker(self._helper))
            self._player = Player(asker, self._helper.model or "")

    async def _keep_syncing(self) -> None:
        """A run is written as it ends. Waiting for the disk takes milliseconds, so that is done off the event loop."""
        synced = 0
        while True:
            await asyncio.sleep(SYNC_SECONDS)
            if synced != self.done:
                synced = self.done
                for path in list(self._written):
                    await asyncio.to_thread(sync_file, path)

    async def _do(self, agent: "Agent", on_finished: Callable[[LiveRun, Run], None], job: Job) -> None:
        live = LiveRun(
            job.address.rule, job.case.id, job.repeat, self._suite.plain_text, [*job.opening, *job.case.context]
        )
        self.live.append(live)
        try:
            run = await self._attempt(agent, job, live)
        finally:
            self.live.remove(live)
        self._note_files(agent)
        self._save(run, job, agent.notes)
        on_finished(live, run)
        if self.stopped:
            raise Fatal(self.stopped)

    async def _attempt(self, agent: "Agent", job: Job, live: LiveRun) -> Run:
        case, tally = job.case, agent.new_tally()
        lines = self._player.lines(case, case.human, live, tally) if self._player and case.human else _each(case.turns)
        try:
            return await converse(agent, self.agent.version, live, case, lines, tally)
        except Fatal as cause:
            if self.stopped:  # one failed run says it for the whole batch
                raise
            self.stopped = str(cause)
            return as_run(self.agent.version, live, case, tally, "failed", self.stopped)

    def _note_files(self, agent: "Agent") -> None:
        """Stores what a Python agent has read, ahead of the run that read it. An edit meanwhile stops the batch."""
        if agent.watch is None:
            return
        if changed := agent.watch.changed(self._workspace.versions.file_hashes(self.agent.version)):
            self.stopped = (
                f"{in_words(changed[0])} changed meanwhile, so the runs under way were dropped. Run it again."
            )
            raise Fatal(self.stopped)
        self._workspace.store.runs.add_files(files_read(self.agent.version, agent.watch))

    def _save(self, run: Run, job: Job, notes: list[str]) -> None:
        self._workspace.add_runs([run], [self.agent], sync=False)
        self._written.add(self._workspace.store.runs.file_of(run.id))
        self.done += 1
        self.failed += run.status == "failed"
        self.invalid += run.status == "invalid"
        self.input_tokens += run.usage.input_tokens or 0
        self.output_tokens += run.usage.output_tokens or 0
        self._pace.advance(job.case.most_turns)
        notes = [*notes, *server_notes(run.details, self.agent.parameters)]
        self.notes += [note for note in notes if note not in self.notes]


async def _each(turns: list[str]) -> Lines:
    for text in turns:
        yield text
