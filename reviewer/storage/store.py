"""A suite's `review` folder as a whole."""

from pathlib import Path

from reviewer.basics.errors import Problem, UserError
from reviewer.storage.anchor import Anchor
from reviewer.storage.judgement_store import JudgementStore
from reviewer.storage.run_store import RunStore
from reviewer.storage.stored_files import Clock
from reviewer.storage.verdict_store import VerdictStore

PARTS = ("runs", "verdicts", "suggestions")


class Store:
    def __init__(self, folder: Path, recorded: Path, clock: Clock | None = None) -> None:
        clock = clock or Clock()
        self.runs = RunStore(folder / "runs", clock, [] if recorded.is_symlink() else [recorded])
        self.verdicts = VerdictStore(folder / "verdicts", clock)
        self.judgements = JudgementStore(folder / "suggestions", clock)
        # Git may remove a suite's own `review` folder at any time, so then the anchor is the suite's folder.
        suite = recorded.parent
        self._anchor = Anchor(suite if folder == suite / "review" else folder)
        self.runs.journal.anchor = self.verdicts.anchor = self.judgements.journal.anchor = self._anchor
        self.catch_up()

    @property
    def problems(self) -> list[Problem]:
        return [*self.runs.journal.problems, *self.verdicts.problems, *self.judgements.journal.problems]

    def catch_up(self) -> bool:
        """Reads what other processes have added. False if files were taken away: then open a new Store."""
        if self._anchor.is_missing:
            return True  # a new Store would take it for a folder that is yet to be made
        if not self._anchor.holds():
            return False
        try:
            return self.runs.journal.catch_up() and self.verdicts.catch_up() and self.judgements.journal.catch_up()
        except OSError as error:
            raise UserError(f"{error.filename}: cannot be read ({error.strerror}). Check its permissions.") from error
