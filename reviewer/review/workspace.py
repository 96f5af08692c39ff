"""A suite together with its store: the one object that the app and every command work through."""

from collections.abc import Callable, Iterable, KeysView, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from reviewer.domain.errors import BadInput, Problem, UserError
from reviewer.domain.memory import no_collection
from reviewer.domain.prompt import brief
from reviewer.domain.run import AgentVersion, AskedFor, Run
from reviewer.domain.standing import UNREVIEWED, Standing, Standings, in_force, standings
from reviewer.domain.suite import Case, Rule
from reviewer.domain.summary import RunSummary
from reviewer.domain.verdict import Event, Judgement, Wording
from reviewer.review.current_agent import counting, current_agent
from reviewer.review.identity import Spellings, reviewer_name
from reviewer.store.agent_versions import AgentVersions
from reviewer.store.files import Clock
from reviewer.store.folder import PARTS, Store
from reviewer.suites.load import fingerprint, load_suite

T = TypeVar("T")
SUITE = ""  # the subject of a memo that lasts until the suite is read again


class Changes:
    """The cases whose runs or verdicts changed since this was last asked."""

    def __init__(self, log: list[str]) -> None:
        self._log, self._taken = log, len(log)

    def take(self) -> set[str]:
        new, self._taken = self._log[self._taken :], len(self._log)
        return set(new)


class Workspace:
    def __init__(self, folder: Path, data: Path | None = None, reviewer: str | None = None) -> None:
        self.folder = folder.resolve()
        self.data = data.resolve() if data else self.folder / "review"
        for place in () if data else (self.data, *(self.data / part for part in PARTS)):
            if place.is_symlink():
                raise UserError(f"{place} is a link, and a suite cannot choose a place outside itself. Use --data DIR.")
        self.pinned: set[str] | None = None  # the agent versions that count, if not the one last asked for
        self.suite_problems: list[Problem] = []  # why the files on disk are not the suite in use
        self.revision = 0  # rises with every change to the suite or the store
        self._named_reviewer = (reviewer or "").strip()
        self._memos: dict[str, dict[object, Any]] = {}
        self._clock = Clock()  # outlasts a store, as files that git takes away may come back
        self._spellings = Spellings()
        with no_collection():
            self._read_suite()
            self._read_store()
        self.current = current_agent(self.store.runs, self.folder, self.brief, None)
        self.counting = counting(self.store.runs, self.current, None)

    @classmethod
    def open(
        cls, folder: Path, data: Path | None = None, reviewer: str | None = None, agent: str | None = None
    ) -> "Workspace":
        workspace = cls(folder, data, reviewer)
        if agent is not None:
            workspace.pin(workspace.versions_named(agent))
        return workspace

    # What is there

    @cached_property
    def reviewer(self) -> str:
        return self._spellings.of(self._named_reviewer or reviewer_name(self.folder))

    @property
    def problems(self) -> list[Problem]:
        """Stored files that could not be read in full."""
        return self.store.problems

    @property
    def summaries(self) -> dict[str, RunSummary]:
        return self.store.runs.summaries

    def run(self, run_id: str) -> Run:
        return self.store.runs.load(run_id)

    def runs_of(self, rule_id: str, case_id: str) -> list[RunSummary]:
        """Of every agent version, and of every way that the case was ever written."""
        return list(self._runs.get(f"{rule_id}/{case_id}", {}).values())

    @property
    def addresses(self) -> KeysView[str]:
        """Of every case that has runs, in the suite or not."""
        return self._runs.keys()

    @property
    def events(self) -> Iterable[Event]:
        return chain.from_iterable(self._events.values())

    def events_of(self, address: str) -> list[Event]:
        """All that people did to a case and its runs, undone or not."""
        events = self._events.get(address, [])
        if address not in self.cases or not (self.counting.logs or self.counting.import_names):
            return events
        return [self._under_todays_wording(event) for event in events]

    def _under_todays_wording(self, event: Event) -> Event:
        """An imported run holds what it was told, so an edit to its case's messages leaves its verdicts standing."""
        run, today = self.summaries.get(event.run), self.wording_id(event.case, event.rule)
        if run is None or event.wording == today or not self.counting.is_imported(run):
            return event
        judged = self.store.verdicts.wording(event.wording)
        if judged is None or replace(judged, input=self.cases[event.case][1].input).id != today:
            return event
        return replace(event, wording=today)

    def is_of_case(self, run: RunSummary) -> bool:
        """Whether it is a run of its case as that now stands in the suite."""
        pair = self.cases.get(run.address)
        return pair is not None and (pair[1].input == run.input or self.counting.is_imported(run))

    @property
    def versions(self) -> AgentVersions:
        return self.store.runs.versions

    def agent(self, version: str) -> AgentVersion:
        return self.versions.agent(version)

    def is_recorded(self, run_id: str) -> bool:
        return self.store.runs.file_of(run_id).parent == self.folder / "recorded"

    def versions_named(self, name: str) -> set[str]:
        """The agent versions with this name, or whose hash starts like this."""
        agents = self.versions.agents
        found = self.versions.names.get(name) or {v for v in agents if len(name) >= 4 and v.startswith(name)}
        if not found:
            known = ", ".join(agent.label for agent in agents.values())
            raise UserError(
                f"No runs by an agent named {name!r}. " + (f"There are: {known}." if known else "There are no runs.")
            )
        return found

    def wording(self, address: str, rule_id: str) -> Wording | None:
        """What a run of this case is now judged against under this rule. None if either is gone."""
        if address not in self.cases or rule_id not in self.rules:
            return None
        rule, case = self.cases[address]
        return Wording.of(rule, case) if rule.id == rule_id else Wording.of_other_rule(self.rules[rule_id], case)

    def wording_id(self, address: str, rule_id: str) -> str | None:
        if (address, rule_id) not in self._wording_ids:
            wording = self.wording(address, rule_id)
            self._wording_ids[address, rule_id] = wording.id if wording else None
        return self._wording_ids[address, rule_id]

    def standings(self, address: str, only: Sequence[RunSummary] | None = None) -> Standings:
        """With `only`, it is true of those runs alone, which spares the work for all other agent versions."""
        if address not in self._events:
            return {}
        runs = self._runs.get(address, {})

        def of(events: list[Event]) -> Standings:
            wording_of = partial(self.wording_id, address)
            return standings(in_force(events), list(runs.values()), wording_of, self.counting.asked_for or ())

        if only is None or len(only) == len(runs):
            return self.memo(address, "standings", lambda: of(self.events_of(address)))
        outputs = {run.output for run in only}
        alike = {run.id for run in runs.values() if run.output in outputs}
        return of([event for event in self.events_of(address) if event.run in alike or event.type == "undo"])

    def standing(self, run: RunSummary, rule_id: str | None = None) -> Standing:
        return self.standings(run.address).get(rule_id or run.rule, {}).get(run.id, UNREVIEWED)

    def other_standings(self, run: RunSummary) -> dict[str, Standing]:
        """Under each rule but that of its case, where someone has judged it so."""
        by_rule = self.standings(run.address).items()
        return {rule_id: by_run[run.id] for rule_id, by_run in by_rule if rule_id != run.rule and run.id in by_run}

    def memo(self, subject: str, key: object, work_out: Callable[[], T]) -> T:
        """Remembers a value until its subject changes: a case's address, or SUITE."""
        memos = self._memos.setdefault(subject, {})
        if key not in memos:
            memos[key] = work_out()
        value: T = memos[key]
        return value

    def changes(self) -> Changes:
        """For keeping a SUITE memo up to date."""
        return Changes(self._changed)

    # Changing it

    def pin(self, versions: set[str] | None) -> None:
        self.pinned = versions
        self._recount()

    def ask_for(self, agent: AgentVersion, asked: AskedFor) -> None:
        """Makes this the version whose runs count. A pin is widened, so that it does not hide them."""
        if self.versions.asked_for()[:1] != [asked] or self.agent(agent.version).name != agent.name:
            self.store.runs.add_asked_for(asked, agent)
        self.pin(self.pinned and self.pinned | {agent.version})

    def add_runs(self, runs: Iterable[Run], agents: Iterable[AgentVersion], sync: bool = True) -> None:
        known = (len(self.versions.agents), len(self.store.runs.answered))
        self.store.runs.add(runs, agents, sync)
        self._index()
        if known != (len(self.versions.agents), len(self.store.runs.answered)):
            self._recount()

    def add_events(self, events: list[Event], wordings: Iterable[Wording] = ()) -> None:
        """One action: on disk whole when this returns, or NotSaved."""
        if events:
            self.store.verdicts.add(events, wordings)
            self._index()

    def add_judgements(self, judgements: list[Judgement]) -> None:
        if judgements:
            self.store.judgements.add(judgements)
            self._forget_all()

    def refresh(self) -> bool:
        """Picks up edits and other processes' work, and says whether there was any. A broken edit is not taken."""
        before, judged, problems = self.revision, self.store.judgements.taken, self.problems
        if fingerprint(self.folder) != self._fingerprint:
            try:
                self._read_suite()
            except BadInput as error:
                self.suite_problems = error.problems
                self.revision += 1
        if not self.store.catch_up():
            self._read_store()
        self._index()
        self._recount()
        if self.store.judgements.taken != judged or self.problems != problems:
            self._forget_all()
        return self.revision != before

    def _recount(self) -> None:
        before = (self.current, self.counting)
        self.current = current_agent(self.store.runs, self.folder, self.brief, self.pinned)
        self.counting = counting(self.store.runs, self.current, self.pinned)
        if (self.current, self.counting) != before:
            self._forget_all()

    def _read_suite(self) -> None:
        self._fingerprint = fingerprint(self.folder)
        self.suite = load_suite(self.folder)
        self.brief = brief(self.suite)
        self.rules: dict[str, Rule] = {rule.id: rule for rule in self.suite.accepted}
        self.cases: dict[str, tuple[Rule, Case]] = {
            f"{rule.id}/{case.id}": (rule, case) for rule in self.rules.values() for case in rule.cases
        }
        self.suite_problems = []
        self._wording_ids: dict[tuple[str, str], str | None] = {}
        self._forget_all()

    def _read_store(self) -> None:
        self.store = Store(self.data, self.folder / "recorded", self._clock)
        self._runs: dict[str, dict[str, RunSummary]] = {}
        self._events: dict[str, list[Event]] = {}
        self._index()
        self._forget_all()

    def _index(self) -> None:
        changed = set()
        for run in self.store.runs.fresh:
            changed.add(address := run.address)
            self._runs.setdefault(address, {})[run.id] = run
        for run in self.store.runs.dropped:
            changed.add(run.address)
            if self._runs[run.address].get(run.id) is run:
                del self._runs[run.address][run.id]
        for event in self._spellings.unified(self.store.verdicts.fresh):
            changed.add(event.case)
            self._events.setdefault(event.case, []).append(event)
        self.store.runs.fresh.clear()
        self.store.runs.dropped.clear()
        self.store.verdicts.fresh.clear()
        for address in changed:
            self._memos.pop(address, None)
        self._changed += changed & self.cases.keys()
        self.revision += bool(changed)

    def _forget_all(self) -> None:
        self._memos.clear()
        self._changed: list[str] = []
        self.revision += 1
