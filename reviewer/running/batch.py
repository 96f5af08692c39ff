"""Runs cases, several at a time, and saves each run as it ends."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reviewer.agents.failures import Fatal, Invalid, NoAnswer
from reviewer.agents.own.project_files import in_words
from reviewer.agents.settings import DEFAULT_CONCURRENCY, AgentSettings
from reviewer.basics.garbage_collector import import_for_good
from reviewer.basics.text import count, listed
from reviewer.model.address import CaseAddress
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run, Status
from reviewer.model.suite import Case, Message
from reviewer.running.case_script import is_cut_short, opening_messages
from reviewer.running.pace import Pace, duration, work_through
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


class Job(NamedTuple):
    address: CaseAddress
    case: Case
    repeat: int
    opening: list[Message]


class Batch:
    """Plans when it is made, without a call. `settings` are resolved ones."""

    def __init__(
        self,
        workspace: Workspace,
        settings: AgentSettings,
        cases: list[CaseAddress],
        runs: int | None = None,
        more: bool = False,
        concurrency: int | None = None,
        fresh: bool = False,
    ) -> None:
        self._workspace, self._settings = workspace, settings
        self._suite = workspace.suite  # an edit made meanwhile must not change what this version is told
        self._concurrency = concurrency or settings.concurrency or DEFAULT_CONCURRENCY
        self.agent, self._asked_for = choose_version(workspace, settings, fresh)
        self.cut_short: list[CaseAddress] = []  # the imported cases that hold only the start of what the human said
        self._jobs = self._plan(cases, runs or self._suite.runs, more)
        self.total = len(self._jobs)
        self.calls = sum(len(job.case.turns) for job in self._jobs)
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
        self._pace = Pace(self.calls)

    @property
    def seconds_left(self) -> int:
        return self._pace.seconds_left

    def left_out(self) -> str:
        if not self.cut_short:
            return ""
        return (
            f"Not run: {count(len(self.cut_short), 'imported case')} ({listed(self.cut_short, 3)}). The human says "
            "more in the log than in the case, so a run would test a shorter conversation. Add the rest under `turns`."
        )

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
            async with opening.open_agent(self._suite, self._settings, self._workspace.data) as agent:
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
            agent.end(live)
        self._note_files(agent)
        self._save(run, job, agent.notes)
        on_finished(live, run)
        if self.stopped:
            raise Fatal(self.stopped)

    async def _attempt(self, agent: "Agent", job: Job, live: LiveRun) -> Run:
        tally = agent.new_tally()
        status: Status = "complete"
        error = None
        try:
            for text in job.case.turns:
                await agent.take_turn(live, job.case, text, tally)
        except Invalid as cause:
            status, error = "invalid", str(cause)
        except NoAnswer as cause:
            status, error = "failed", str(cause)
        except Fatal as cause:
            if self.stopped:  # one failed run says it for the whole batch
                raise
            status, error = "failed", str(cause)
            self.stopped = error
        return Run(
            id=live.conversation,
            rule=job.address.rule,
            case=job.case.id,
            input=job.case.input,
            agent=self.agent.version,
            repeat=job.repeat,
            status=status,
            error=error,
            messages=live.messages,
            turns=live.turns,
            usage=tally.usage(),
            details=tally.details,
        )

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
        self._pace.advance(len(job.case.turns))
        notes = [*notes, *server_notes(run.details, self.agent.parameters)]
        self.notes += [note for note in notes if note not in self.notes]

    def _plan(self, addresses: list[CaseAddress], runs: int, more: bool) -> list[Job]:
        """Case by case: repeats that follow each other share a server's prompt cache, and can be reviewed together."""
        jobs = []
        for address in addresses:
            _, case = self._workspace.cases[address]
            if not case.turns:
                continue
            if is_cut_short(self._workspace, address):
                self.cut_short.append(address)
            elif repeats := self._missing_repeats(address, case, runs, more):
                opening = opening_messages(self._workspace, address)
                jobs += [Job(address, case, repeat, opening) for repeat in repeats]
        return jobs

    def _missing_repeats(self, address: CaseAddress, case: Case, runs: int, more: bool) -> list[int]:
        """The lowest numbers that have no whole run yet."""
        whole = [
            run.repeat
            for run in self._workspace.runs_of(address)
            if run.agent == self.agent.version and run.input == case.input and run.status != "failed"
        ]
        taken = set(whole)
        wanted = runs if more else max(0, runs - len(whole))
        return [number for number in range(1, len(taken) + wanted + 1) if number not in taken][:wanted]
