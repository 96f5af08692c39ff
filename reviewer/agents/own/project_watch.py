"""Notes each file of the user's project that their Python agent depends on, as it first was."""

import glob
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewer.agents.host.project_events import PROGRAMS, Access
from reviewer.agents.host.project_listening import listeners, start_listening
from reviewer.agents.own.project_files import (
    LISTING,
    changed_files,
    current_hash,
    is_project_file,
    matching_names,
    relative,
)


class ProjectWatch:
    def __init__(self, folder: Path, store: Path) -> None:
        """The agent runs in `folder`. `store` is where its runs go, which is no part of it."""
        self.folder, self._store = folder, store
        self.hashes: dict[str, str] = {}  # by path from the folder
        self.unseen: set[str] = set()  # what the agent depends on, and whose changes cannot be told from its own
        self._written: set[str] = set()
        self._created: set[str] = set()
        self._listed: dict[str, set[str]] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """For code that runs in this process, as a judge does. An agent's process sends what it does to `note`."""
        start_listening()
        listeners.append(self)
        try:
            yield
        finally:
            listeners.remove(self)

    def changed(self, stored: Collection[tuple[str, str]] = ()) -> list[str]:
        """The files that someone else has changed. One that the agent changed itself is its state, and is let go."""
        hashes = {*self.hashes.copy().items(), *stored}
        by_others = []
        for name in changed_files(self.folder, (pair for pair in hashes if pair[0] not in self.unseen)):
            if self._may_have_changed(name):
                self._let_go(name, is_stored=any(name == known for known, _ in stored))
            else:
                by_others.append(name)
        return by_others

    def cannot_see(self, what: str) -> None:
        self.unseen.add(what)

    def note(self, access: Access) -> None:
        if access.kind == "module":
            self._hash(relative(access.path, self.folder))
        elif is_project_file(access.path, self.folder) and not access.path.is_relative_to(self._store):
            self._note_file(access, relative(access.path, self.folder))

    def _note_file(self, access: Access, name: str) -> None:
        if access.kind == "read":
            self._hash(name)
        elif access.kind == "list":
            self._hash(LISTING + Path(glob.escape(name), access.pattern).as_posix())
        elif access.kind == "write":
            self._written.add(name)
            if not access.path.exists():
                self._created.add(name)
        elif access.path.name != ":memory:":
            self._written.add(name)
            self.unseen.add(name)

    def _hash(self, name: str) -> None:
        if name not in self.hashes and name not in self.unseen:
            self.hashes[name] = current_hash(self.folder, name)
            if name.startswith(LISTING):
                self._listed[name] = matching_names(self.folder, name)

    def _may_have_changed(self, name: str) -> bool:
        if PROGRAMS in self.unseen and not name.endswith(".py"):
            return True
        if name in self._listed:
            return self._listed[name] ^ matching_names(self.folder, name) <= self._written
        return name in self._written

    def _let_go(self, name: str, is_stored: bool) -> None:
        self.hashes.pop(name, None)
        was_temporary = name in self._created and not (self.folder / name).exists()
        if is_stored or not was_temporary:
            self.unseen.add(name)
