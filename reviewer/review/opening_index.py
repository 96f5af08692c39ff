"""Opens a large suite from its index, and has that built anew in the background when it is due."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from reviewer.basics.errors import UserError
from reviewer.storage.index.entries import Entries, IndexLost
from reviewer.storage.index.opening_file import OpeningFile
from reviewer.storage.store import stored_files
from reviewer.suites.suite_files import rule_files
from reviewer.workspace.workspace import Workspace, store_folder

T = TypeVar("T")

LARGE_BYTES = 5_000_000  # about 2,500 short runs. Less is read about as quickly as the index is opened
_SLOWER_TO_READ = 10  # a byte of YAML, against one of the store
_MOST_BYTES_IN_DOUBT = 1_000_000  # these two limit what an opening has to read beside the index
_MOST_RUNS_CHANGED = 2000
_RUNS_IN_A_CASE = 5  # what reading a case costs, beside its runs


class OpeningIndex:
    def __init__(self, folder: Path, data: Path | None) -> None:
        self._folder = folder.resolve()
        self._data = store_folder(self._folder, data)
        self._file: OpeningFile | None = None
        self._builder: subprocess.Popen[bytes] | None = None
        with suppress(RuntimeError):  # there is no home folder
            self._file = OpeningFile(self._folder, self._data)

    def use(self, start: Callable[[Entries | None], T]) -> T:
        """Calls `start` with the index, or with None if there is none or it turns out to be of no use."""
        if self._file:
            with suppress(IndexLost):
                if index := self._file.open():
                    return start(index)
            self._file.remove()
        return start(None)

    @property
    def is_large(self) -> bool:
        size = sum(stamp.size for stamp in stored_files(self._data, self._folder / "recorded").values())
        with suppress(OSError):
            size += _SLOWER_TO_READ * sum(os.lstat(path).st_size for path in rule_files(self._folder))
        return size > LARGE_BYTES

    def build_if_due(self, workspace: Workspace) -> None:
        """The process that builds it finishes its work even if the app has ended by then."""
        if self._file is None or self.progress is not None:
            return
        places = str(self._folder), str(self._data)
        command = [sys.executable, "-P", "-m", "reviewer.review.index_building", *places]
        quiet = subprocess.DEVNULL
        with suppress(OSError, UserError):  # the second if nobody can tell who is reviewing
            if not self._is_due(workspace):
                return
            command.append(workspace.reviewer)
            self._builder = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)

    @property
    def progress(self) -> str | None:
        """In words, which may be none yet. None unless it is being built."""
        if self._file is None or self._builder is None or self._builder.poll() is not None:
            return None
        return self._file.progress

    @property
    def has_failed(self) -> bool:
        return bool(self._builder and self._builder.poll())

    def _is_due(self, workspace: Workspace) -> bool:
        saved = workspace.saved
        if workspace.pinned or workspace.store.has_retired:
            return False  # the index is of the runs that count with no pin, and holds no retired recording
        if saved is None or workspace.is_index_lost or saved.sums.reviewer != workspace.reviewer:
            return self.is_large
        changed = sum(workspace.store.runs.summaries.held_in(address) + _RUNS_IN_A_CASE for address in saved.changed)
        return changed > _MOST_RUNS_CHANGED or workspace.store.bytes_in_doubt > _MOST_BYTES_IN_DOUBT
