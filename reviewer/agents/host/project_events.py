"""Turns Python's audit events into what the user's agent did: it read, listed or wrote a path, or went out of sight."""

import glob
import os
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any, Literal, NamedTuple

PROGRAMS = "the programs that it starts"
OUT_OF_SIGHT = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork"), PROGRAMS),
    "socket.connect": "the servers that it calls",
}
_FOLDER_LISTINGS = ("os.listdir", "os.scandir")
_GLOBS = ("glob.glob/2", "pathlib.Path.glob", "pathlib.Path.rglob")
_PATHS_WRITTEN = {"os.rename": 2, "os.remove": 1, "os.truncate": 1, "os.mkdir": 1, "os.rmdir": 1}  # leading arguments
EVENTS = {"open", "sqlite3.connect", *OUT_OF_SIGHT, *_FOLDER_LISTINGS, *_GLOBS, *_PATHS_WRITTEN}

_OUR_PACKAGES = ("reviewer", "_reviewer_host", "textual", "rich")
_ASK_ABOUT_THE_SYSTEM = ("platform", "uuid", "ctypes.util")  # by starting programs, as for every OpenAI client
_SEARCHES_FOR_MODULES = ("importlib._bootstrap", "_frozen_importlib", "importlib.metadata", "importlib_metadata")


class Access(NamedTuple):
    kind: Literal["module", "read", "write", "list", "database"]
    path: Path
    pattern: str = ""  # of the names that were listed in that folder


def accesses(event: str, arguments: tuple[Any, ...]) -> Iterator[Access]:
    if event == "open":
        yield from _opened(arguments[0], flags=arguments[2])
    elif event in _GLOBS:
        yield _globbed(event, arguments)
    elif event in _FOLDER_LISTINGS:
        yield from (Access("list", path, "*") for path in _paths(arguments[0] or "."))
    elif event in _PATHS_WRITTEN:
        yield from (Access("write", path) for path in _paths(*arguments[: _PATHS_WRITTEN[event]]))
    elif event == "sqlite3.connect":
        yield from (Access("database", path) for path in _paths(arguments[0]))


def is_by_the_agent(event: str, frame: FrameType | None) -> bool:
    """Our own code shares its process, so what counts is whose code called the standard library."""
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if event in _FOLDER_LISTINGS and _lists_for_another_end(module, frame.f_code.co_name):
            return False
        if event in OUT_OF_SIGHT and module in _ASK_ABOUT_THE_SYSTEM:
            return False
        package = module.partition(".")[0]
        if package not in sys.stdlib_module_names or not _is_standard(frame.f_code.co_filename):
            return package not in _OUR_PACKAGES
        frame = frame.f_back
    return True


def _opened(name: object, flags: int) -> Iterator[Access]:
    for path in _paths(name):
        if path.parent.name == "__pycache__" and path.suffix == ".pyc":
            yield Access("read", Path(source_from_cache(path)))
            continue
        if flags & (os.O_WRONLY | os.O_RDWR):
            yield Access("write", path)
        if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            yield Access("read", path)


def _globbed(event: str, arguments: tuple[Any, ...]) -> Access:
    if event == "glob.glob/2":
        pattern, _, folder, _ = arguments
    else:
        folder, pattern = arguments
    # The folder is the part before the first wildcard, wherever the caller put it.
    parts = Path(folder or ".", "**" if event.endswith("rglob") else "", os.fsdecode(pattern)).parts
    plain = next((place for place, part in enumerate(parts) if glob.escape(part) != part), len(parts) - 1)
    return Access("list", _absolute(Path(*parts[:plain])), "/".join(parts[plain:]))


def _lists_for_another_end(module: str, function: str) -> bool:
    """An import lists folders, and so does a glob, which has an event of its own that gives the pattern."""
    is_glob = module == "glob" or (module.startswith("pathlib") and function in ("glob", "rglob"))
    return is_glob or module.startswith(_SEARCHES_FOR_MODULES)


def _paths(*names: object) -> list[Path]:
    """A file may also be given as a number, which names no path."""
    return [_absolute(os.fsdecode(name)) for name in names if isinstance(name, str | bytes | os.PathLike)]


def _absolute(name: str | Path) -> Path:
    return Path(os.path.abspath(name))  # noqa: PTH100 (a link is not followed, so pointing it elsewhere is a change)


@cache
def _is_standard(file: str) -> bool:
    return file.startswith(("<frozen", sysconfig.get_path("stdlib")))
