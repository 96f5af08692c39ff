"""Where the index found a filter's words. What has changed since is not answered from here, but read."""

from dataclasses import dataclass, field

from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Suite
from reviewer.storage.store import Store
from reviewer.storage.stored_files import Stamp
from reviewer.workspace.workspace import Workspace


@dataclass
class SearchedFile:
    stamp: Stamp
    reached: int  # an offset
    hits: dict[str, set[int]] = field(default_factory=dict)  # by word, the offsets of the runs that have it


@dataclass
class FoundWords:
    files: dict[str, SearchedFile]  # by path
    cases: set[str] | None  # the addresses of those that have every word, in their own text or in a run's
    suite: Suite  # this and the next two are as they were when the search began
    store: Store
    runs: int

    def missing_from(self, workspace: Workspace, run: RunSummary, words: list[str]) -> list[str] | None:
        """None if the run was not searched."""
        self._follow_the_store(workspace)
        path, offset = run.place
        file = self.files.get(path)
        if file is None or offset >= file.reached:
            return None
        return [word for word in words if offset not in file.hits.get(word, ())]

    def likely_cases(self, workspace: Workspace) -> set[str] | None:
        """No other case can match. None if any may."""
        self._follow_the_store(workspace)
        if self.cases is None or workspace.suite is not self.suite or len(workspace.summaries) != self.runs:
            return None
        return self.cases.union(workspace.noted_cases)

    def _follow_the_store(self, workspace: Workspace) -> None:
        """It is opened afresh when a file is replaced or removed."""
        if workspace.store is not self.store:
            self.store, self.cases = workspace.store, None
            on_disk = workspace.store.runs.journal.stamps()
            self.files = {path: file for path, file in self.files.items() if on_disk.get(path) == file.stamp}
