"""A suite's `review` folder as a whole."""

from pathlib import Path

from reviewer.basics.errors import Problem, UserError
from reviewer.storage.anchor import Anchor
from reviewer.storage.index.entries import Entries, IndexLost
from reviewer.storage.index.file_marks import FileMarks
from reviewer.storage.judgement_store import JudgementStore
from reviewer.storage.run_store import RunStore
from reviewer.storage.stored_files import Clock, Stamp, stamps_in
from reviewer.storage.verdict_store import VerdictStore

PARTS = ("runs", "verdicts", "suggestions")
RETIRED = "retired"  # under `recorded`: recordings that newer ones replaced, kept for those who reviewed them


class Store:
    def __init__(self, folder: Path, recorded: Path, clock: Clock | None = None, index: Entries | None = None) -> None:
        """With an `index` to write to, what is read goes there, and memory does not grow with the store.

        With a finished one, only what that lacks is read. Raises IndexLost if the files no longer bear it out.
        """
        self.index = index
        self.indexed_until = 0  # no clock in the index is later
        self.bytes_in_doubt = 0  # of the files that had to be read though there is an index
        self._clock = clock = clock or Clock()
        self.runs = RunStore(folder / "runs", clock, [] if recorded.is_symlink() else [recorded], index)
        self.verdicts = VerdictStore(folder / "verdicts", clock, index)
        self.judgements = JudgementStore(folder / "suggestions", clock, index)
        self.has_retired = False  # whether those were read
        self._retired = recorded / RETIRED
        # Git may remove a suite's own `review` folder at any time, so then the anchor is the suite's folder.
        suite = recorded.parent
        self._anchor = Anchor(suite if folder == suite / "review" else folder)
        self.runs.journal.anchor = self.verdicts.anchor = self.judgements.journal.anchor = self._anchor
        if index is None:
            self.catch_up()
        elif index.is_writable:
            self._marks = FileMarks(stored_files(folder, recorded))
            self.catch_up()
            self.let_go()
        elif not (self._go_on_from(index, stored_files(folder, recorded)) and self.catch_up()):
            raise IndexLost

    def save_progress(self, index: Entries) -> None:
        """How far the files were read, and all that came of that and is on no shelf."""
        runs, judgements = self.runs, self.judgements
        index.put("store", "files", (runs.journal.progress, self.verdicts.progress, judgements.journal.progress))
        index.put("store", "facts", (self._marks, self._clock.latest, runs.versions, runs.answered, judgements.taken))
        index.put("store", "could read retired", self._retired.is_dir())

    def _go_on_from(self, index: Entries, on_disk: dict[str, Stamp]) -> bool:
        if index.need("store", "could read retired") != self._retired.is_dir():
            return False
        runs, judgements = self.runs, self.judgements
        marks, self.indexed_until, runs.versions, runs.answered, judgements.taken = index.need("store", "facts")
        self._clock.saw(self.indexed_until)
        doubted = set(filter(marks.may_have_changed, on_disk))
        self.bytes_in_doubt = sum(on_disk[path].size for path in doubted)
        of_runs, of_verdicts, of_judgements = index.need("store", "files")
        self.verdicts.go_on_from(of_verdicts, doubted)
        return runs.journal.go_on_from(of_runs, doubted) and judgements.journal.go_on_from(of_judgements, doubted)

    @property
    def problems(self) -> list[Problem]:
        return [*self.runs.journal.problems, *self.verdicts.problems, *self.judgements.journal.problems]

    def let_go(self) -> None:
        """Frees the memory of all that is, or can be put, in an index that is being written."""
        runs, verdicts = self.runs, self.verdicts
        for shelf in (runs.summaries, runs.prompts, verdicts.events, verdicts.wordings, self.judgements.latest):
            shelf.let_go()

    def read_whole_index(self) -> None:
        """Before going through every case, as that is quicker than a case at a time."""
        if self.index and not self.index.is_writable:
            self.runs.summaries.whole()
            self.verdicts.events.whole()

    def catch_up(self) -> bool:
        """Reads what other processes have added. False if files were taken away: then open a new Store."""
        if self._anchor.is_missing:
            return True  # a new Store would take it for a folder that is yet to be made
        if not self._anchor.holds():
            return False
        try:
            whole = self.runs.journal.catch_up() and self.verdicts.catch_up() and self.judgements.journal.catch_up()
            return whole and self._read_retired_if_reviewed()
        except OSError as error:
            raise UserError(f"{error.filename}: cannot be read ({error.strerror}). Check its permissions.") from error

    def _read_retired_if_reviewed(self) -> bool:
        """Only for a verdict that lacks its run, so that nobody else meets them in a list or an export."""
        folder = self._retired
        if self.has_retired or not folder.is_dir() or folder.is_symlink() or folder.parent.is_symlink():
            return True
        events = self.verdicts.events
        judged = (event.run for address in events.changed for event in events.of_case(address) if event.run)
        if all(run_id in self.runs.summaries for run_id in judged):
            return True
        self.has_retired = True
        self.runs.recorded.append(folder)
        return self.runs.journal.catch_up()


def stored_files(folder: Path, recorded: Path) -> dict[str, Stamp]:
    files = stamps_in(folder / "verdicts", ".json")
    for journal in (recorded, folder / "runs", folder / "suggestions"):
        files |= stamps_in(journal, ".jsonl")
    return files
