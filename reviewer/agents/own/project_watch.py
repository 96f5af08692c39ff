"""Notes each file of the user's project that their Python agent depends on, as it first was."""

import glob
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from reviewer.agents.own.project_events import EVENTS, OUT_OF_SIGHT, PROGRAMS, Access, accesses, is_by_the_agent
from reviewer.agents.own.project_files import (
    LISTING,
    changed_files,
    current_hash,
    is_project_file,
    matching_names,
    relative,
)

active: list["ProjectWatch"] = []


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
        _listen()
        active.append(self)
        try:
            yield
        finally:
            active.remove(self)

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

    def add(self, path: Path) -> None:
        self._hash(relative(path, self.folder))

    def note(self, access: Access) -> None:
        if not is_project_file(access.path, self.folder) or access.path.is_relative_to(self._store):
            return
        name = relative(access.path, self.folder)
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


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)  # a hook cannot be taken off again, so there is only ever this one


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if not (active and event in EVENTS and is_by_the_agent(event, sys._getframe().f_back)):
        return
    for watch in list(active):
        if event in OUT_OF_SIGHT:
            watch.unseen.add(OUT_OF_SIGHT[event])
        with suppress(OSError, ValueError, TypeError, RuntimeError):  # Python tells the agent what is wrong
            for access in accesses(event, arguments):
                watch.note(access)
