"""A suite together with its store: opens the two, writes to the store, and follows changes on disk."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from reviewer.basics.errors import BadInput, Problem, UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.records import digest
from reviewer.model.run import AgentVersion, AskedFor, Run
from reviewer.model.verdict import Event, Judgement
from reviewer.model.verdict_identity import Wording
from reviewer.storage.index.entries import Entries
from reviewer.storage.store import PARTS, Store
from reviewer.storage.stored_files import Clock
from reviewer.suites.load import fingerprint, load_suite
from reviewer.workspace.change_log import ChangeLog, Changes
from reviewer.workspace.contents import Contents
from reviewer.workspace.current_agent import CurrentAgent, counting, current_agent
from reviewer.workspace.failure_modes import FailureModes, failure_modes
from reviewer.workspace.groups import Groups
from reviewer.workspace.indexed_suite import indexed_suite
from reviewer.workspace.lookup import find_versions
from reviewer.workspace.retired_recordings import recordings_set_aside
from reviewer.workspace.reviewers import reviewer_name
from reviewer.workspace.saved_results import SavedResults
from reviewer.workspace.suggestions import Suggestions
from reviewer.workspace.suspects import SuspectSearch
from reviewer.workspace.totals import Totals


class Workspace(Contents):
    """Ask `suggestions`, `totals`, `groups` and `suspects` afresh each time: a change may replace them."""

    def __init__(
        self, folder: Path, data: Path | None = None, reviewer: str | None = None, index: Entries | None = None
    ) -> None:
        """Raises IndexLost if a finished `index` is of no use. See Store for one that is being written."""
        self.folder = folder.resolve()
        self.data = store_folder(self.folder, data)
        self.pinned: set[str] | None = None  # the agent versions that count, if not the one last asked for
        self.current: CurrentAgent | None = None
        self.suite_problems: list[Problem] = []  # why the files on disk are not the suite in use
        self.revision = 0  # rises with every change to the suite or the store
        self._modes: tuple[tuple[int, str | None], FailureModes] | None = None
        self._named_reviewer = (reviewer or "").strip()
        self._clock = Clock()  # outlasts a store, as files that git takes away may come back
        self._change_log = ChangeLog()
        self._fingerprint = fingerprint(self.folder)
        self._index = index
        with no_collection():
            if index is None or index.is_writable:
                super().__init__(load_suite(self.folder), self._open_store(index))
            else:
                suite = indexed_suite(index, self.folder, self._fingerprint)
                super().__init__(suite, self._open_store(index), SavedResults(index))
        self._start_afresh()
        self._recount()

    @classmethod
    def open(
        cls,
        folder: Path,
        data: Path | None = None,
        reviewer: str | None = None,
        agent: str | None = None,
        index: Entries | None = None,
    ) -> "Workspace":
        workspace = cls(folder, data, reviewer, index)
        if agent is not None:
            workspace.pin(find_versions(workspace, agent))
        return workspace

    @cached_property
    def reviewer(self) -> str:
        return self._spellings.of(self._named_reviewer or reviewer_name(self.folder))

    @property
    def suite_stamp(self) -> str | None:
        """The same in every process that has read the same files. None if the suite in use is not the one on disk."""
        return None if self.suite_problems else digest(repr(self._fingerprint))

    @property
    def is_index_lost(self) -> bool:
        """Until the next `refresh`."""
        return self._index is not None and self._index.is_lost

    def is_recorded(self, run_id: str) -> bool:
        return self.store.runs.is_recorded(self.summaries[run_id].place)

    def failure_modes(self, by: str | None = None) -> FailureModes:
        """With `by`, from that person's notes and tags alone."""
        if self._modes is None or self._modes[0] != (self.revision, by):
            self._modes = (self.revision, by), failure_modes(self, by)
        return self._modes[1]

    def changes(self) -> Changes:
        """From now on."""
        return Changes(self._change_log)

    def let_go(self) -> None:
        super().let_go()
        self._start_afresh()

    def pin(self, versions: set[str] | None) -> None:
        self.pinned = versions
        self._recount()

    def ask_for(self, agent: AgentVersion, asked: AskedFor) -> None:
        """Makes this the version whose runs count. A pin is widened, so that it does not hide them."""
        if self.versions.asked_for()[:1] != [asked] or self.agent(agent.version).name != agent.name:
            self.store.runs.add_asked_for(asked, agent)
        self.pin(self.pinned and self.pinned | {agent.version})

    def add_runs(self, runs: Iterable[Run], agents: Iterable[AgentVersion], sync: bool = True) -> None:
        versions_before = (len(self.versions.agents), len(self.store.runs.answered))
        self.store.runs.add(runs, agents, sync)
        self._take_what_is_new()
        if versions_before != (len(self.versions.agents), len(self.store.runs.answered)):
            self._recount()

    def add_events(self, events: list[Event], wordings: Iterable[Wording] = ()) -> None:
        """One action: on disk whole when this returns, or NotSaved."""
        if events:
            self.store.verdicts.add(events, wordings)
            self._take_what_is_new()

    def add_judgements(self, judgements: list[Judgement]) -> None:
        if judgements:
            self.store.judgements.add(judgements)
            self._start_afresh()

    def refresh(self) -> bool:
        """Picks up edits and other processes' work, and says whether there was any. A broken edit is not taken."""
        revision, judgements, problems = self.revision, self.store.judgements.taken, self.problems
        if self.is_index_lost:
            self._fingerprint = {}
        self._follow_the_suite()
        if (self.is_index_lost and self.store.index) or not self.store.catch_up():
            store, self._saved = self._open_store(), None
            self._take_store(store)
            self._start_afresh()
        if self.is_index_lost and not self.suite_problems:
            self._index = None
        self._take_what_is_new()
        self._recount()
        if self.store.judgements.taken != judgements or self.problems != problems:
            self._start_afresh()
        return self.revision != revision

    def _open_store(self, index: Entries | None = None) -> Store:
        return Store(self.data, self.folder / "recorded", self._clock, index)

    def _follow_the_suite(self) -> None:
        on_disk = fingerprint(self.folder)
        if on_disk == self._fingerprint:
            return
        self._fingerprint = on_disk
        try:
            self._take_suite(load_suite(self.folder))
        except BadInput as error:
            self.suite_problems = error.problems
            self.revision += 1
        else:
            self.suite_problems, self._saved = [], None
            self._start_afresh()

    def _take_what_is_new(self) -> None:
        changed = self._note_what_is_new()
        if changed:
            self._change_log.cases += changed & self.cases.keys()
            self.revision += 1

    def _recount(self) -> None:
        before = (self.current, self.counting)
        self.current = current_agent(self.store.runs, self.folder, self.prompt_hash, self.pinned)
        self.counting = counting(self.store.runs, self.current, self.pinned, recordings_set_aside(self))
        if (self.current, self.counting) != before:
            self._start_afresh()

    def _start_afresh(self) -> None:
        """Drops all that was worked out, since any of it may be wrong now."""
        self._change_log.has_ended = True
        self._change_log = ChangeLog()
        self._standings.clear()
        self.suggestions = Suggestions(self)
        self.totals = Totals(self, self.suggestions, self._change_log)
        self.groups = Groups(self.totals, self.suggestions)
        self.suspects = SuspectSearch(self, self.totals, self.suggestions, self.changes())
        self.revision += 1


def store_folder(suite: Path, data: Path | None) -> Path:
    if data:
        return data.resolve()
    store = suite / "review"
    for place in (store, *(store / part for part in PARTS)):
        if place.is_symlink():
            raise UserError(f"{place} is a link, and a suite cannot choose a place outside itself. Use --data DIR.")
    return store
