"""Notes each file of the user's project that their Python agent imports or reads, by Python's audit events."""

import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from reviewer.agents.own.project_files import changed_files, content_hash, is_project_file, relative

_PROGRAMS = "the programs that it starts"
_OUT_OF_SIGHT = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork"), _PROGRAMS),
    "socket.connect": "the servers that it calls",
}
_LISTINGS = ("os.listdir", "os.scandir")
_PATHS_WRITTEN = {"os.rename": 2, "os.remove": 1, "os.truncate": 1, "os.mkdir": 1, "os.rmdir": 1}  # leading arguments
_EVENTS = {"open", "sqlite3.connect", *_OUT_OF_SIGHT, *_LISTINGS, *_PATHS_WRITTEN}
_OUR_PACKAGES = ("reviewer", "textual", "rich")

active: list["ProjectWatch"] = []


class ProjectWatch:
    def __init__(self, folder: Path, store: Path) -> None:
        """The agent runs in `folder`. `store` is where its runs go, which is no part of it."""
        self.folder, self._store = folder, store
        self.hashes: dict[str, str] = {}  # of each file as it was first read, by its path from the folder
        self.unseen: set[str] = set()  # what the agent depends on, and whose changes cannot be told from its own
        self._written: set[str] = set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        _listen()
        active.append(self)
        try:
            yield
        finally:
            active.remove(self)

    def changed(self) -> list[str]:
        """The files that someone else has changed since the agent read them."""
        changed = changed_files(self.folder, list(self.hashes.items()))
        if _PROGRAMS in self.unseen:  # which may well have written them
            for name in changed:
                if not name.endswith(".py"):
                    self._let_go(name)
        return [name for name in changed if name in self.hashes]

    def add(self, path: Path) -> None:
        name = relative(path, self.folder)
        if name not in self.hashes and name not in self._written:
            self.hashes[name] = content_hash(path)

    def note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _OUT_OF_SIGHT:
            self.unseen.add(_OUT_OF_SIGHT[event])
        elif event == "sqlite3.connect":
            self.unseen.update(relative(path, self.folder) for path in self._paths(arguments[:1]) if path.is_file())
        elif event in _PATHS_WRITTEN or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            for path in self._paths(arguments[: _PATHS_WRITTEN.get(event, 1)]):
                self._let_go(relative(path, self.folder))
                self._let_go(relative(path.parent, self.folder))
        else:
            for path in self._paths(["." if arguments[0] is None else arguments[0]]):
                self.add(path)

    def _let_go(self, name: str) -> None:
        """What the agent writes is its own state, such as a log or a cache, and not what it is made of."""
        self._written.add(name)
        if self.hashes.pop(name, None) is not None:
            self.unseen.add(name)

    def _paths(self, arguments: Any) -> list[Path]:
        # Links are not followed, so that pointing one at another file is a change too.
        named = [os.fsdecode(each) for each in arguments if isinstance(each, str | bytes | os.PathLike)]
        paths = [Path(os.path.abspath(name)) for name in named]  # noqa: PTH100
        return [path for path in paths if is_project_file(path, self.folder) and not path.is_relative_to(self._store)]


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)  # a hook cannot be taken off again, so there is only ever this one


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if active and event in _EVENTS and _is_by_the_agent(event, sys._getframe().f_back):
        with suppress(OSError, ValueError, RuntimeError):  # whatever is wrong with it, the agent hears from Python
            for watch in list(active):
                watch.note(event, arguments)


def _is_by_the_agent(event: str, frame: FrameType | None) -> bool:
    """The agent shares this process, so what counts is whose code called the standard library."""
    while frame is not None:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if "importlib" in package and event in _LISTINGS:
            return False  # Python is looking for a module
        if package not in sys.stdlib_module_names or not _is_standard(frame.f_code.co_filename):
            return package not in _OUR_PACKAGES
        frame = frame.f_back
    return True


@cache
def _is_standard(file: str) -> bool:
    return file.startswith(("<frozen", sysconfig.get_path("stdlib")))
