"""Finds and imports what MODULE:NAME names."""

import os
import sys
import traceback
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NamedTuple

from .installed_files import is_library
from .project_import import import_afresh, project_modules
from .project_listening import tell_unseen


class NoSuchName(Exception):
    pass


class Raised(NamedTuple):
    """An exception from the user's code."""

    kind: str
    text: str
    place: str  # the last line of the user's own that it came through
    is_failed_import: bool
    environment: dict[str, str]  # the code may have added keys to it, which have to be hidden in `text`


def raised(error: BaseException) -> Raised:
    while len(getattr(error, "exceptions", ())) == 1 and type(error).__name__.endswith("ExceptionGroup"):
        error = error.exceptions[0]  # type: ignore[attr-defined]
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [f"{Path(file).name}:{line}" for file, line in frames if not (file[:1] == "<" or is_library(Path(file)))]
    text, place = str(error)[:20_000], own[-1] if own else ""
    return Raised(type(error).__name__, text, place, isinstance(error, ImportError), dict(os.environ))


def file_of(module: str) -> Path | None:
    """Found without running any of it. Where there is none, an editable install may still supply the module."""
    if module.endswith(".py"):
        return Path(module).expanduser().resolve()
    places, origin = [os.fspath(Path.cwd()), *sys.path], None
    for part in module.split("."):
        found = PathFinder.find_spec(part, places)
        if found is None:
            return None
        places, origin = list(found.submodule_search_locations or []), found.origin
    return Path(origin) if origin and origin.endswith(".py") else None


def import_named(spec: str) -> Any:
    module, _, name = spec.rpartition(":")
    path = file_of(module)
    named: Any
    if path and module.endswith(".py"):
        named = import_afresh(f"reviewer_agent_{path.stem}", path, path.parent)
    else:
        named = import_afresh(module, path, Path.cwd())
    if is_library(path.resolve()) if path else not project_modules():
        tell_unseen("its installed package")
    for part in name.split("."):
        named = getattr(named, part, None)
    if named is None:
        raise NoSuchName
    return named
