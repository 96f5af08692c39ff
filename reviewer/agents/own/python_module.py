"""Finds and loads the function that --agent-python or --judge-python names."""

import hashlib
import os
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.agents.answers.json_text import mend
from reviewer.agents.own.project_files import is_library
from reviewer.agents.own.project_import import import_afresh
from reviewer.agents.own.project_watch import ProjectWatch
from reviewer.agents.transport.server_address import hide, keys_in_environment
from reviewer.basics.errors import UserError
from reviewer.basics.text import one_line


class Loaded(NamedTuple):
    function: Callable[..., Any]
    watch: ProjectWatch


class Role(NamedTuple):
    """What the function is for, in the words of the messages about it."""

    flag: str
    examples: str
    if_packages_are_missing: str


AGENT = Role(
    "--agent-python",
    "my_agent:answer or agents/mine.py:answer",
    "Install reviewer beside your agent's packages, or use --agent-url.",
)
JUDGE = Role(
    "--judge-python", "my_judge:judge or judges/mine.py:judge", "Install reviewer beside your judge's packages."
)

_latest: dict[tuple[object, ...], Loaded] = {}  # at most one, since loading another replaces the project's modules


def source_of(spec: str, role: Role = AGENT) -> str | None:
    """A hash of the module's file, found without running any of it."""
    path = _find(spec, role)[0]
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest() if path and path.is_file() else None


def load(spec: str, store: Path, fresh: bool, role: Role = AGENT) -> Loaded:
    """After a change to any file that it read, all the project's modules are loaded anew, so old and new never mix."""
    key = (spec, _find(spec, role)[0], Path.cwd(), store)
    if fresh or key not in _latest or _latest[key].watch.changed():
        _latest.clear()
        watch = ProjectWatch(Path.cwd(), store)
        with watch.watching():
            _latest[key] = Loaded(_import_function(spec, watch, role), watch)
    return _latest[key]


def _import_function(spec: str, watch: ProjectWatch, role: Role) -> Callable[..., Any]:
    path, module_name, function_name = _find(spec, role)
    try:
        if path and module_name.endswith(".py"):
            module = import_afresh(f"reviewer_agent_{path.stem}", path, path.parent)
        else:
            module = import_afresh(module_name, path, Path.cwd())
    except (Exception, SystemExit) as error:
        raise UserError(f"Cannot load {module_name}: {describe(error)}{_advice(error, role)}") from None
    if not watch.hashes or (path and is_library(path.resolve())):
        watch.unseen.add("its installed package")
    function: Any = module
    for name in function_name.split("."):
        function = getattr(function, name, None)
    if not callable(function):
        raise UserError(f"{module_name} has no function named {function_name}.")
    loaded: Callable[..., Any] = function
    return loaded


def _advice(error: BaseException, role: Role) -> str:
    if not isinstance(error, ImportError):
        return ""
    if "relative import" in str(error):
        return " Name it as a module of its package, such as my_package.agent:answer."
    return f" {role.if_packages_are_missing}"


def _find(spec: str, role: Role) -> tuple[Path | None, str, str]:
    module, _, function = spec.rpartition(":")
    if not module or not function:
        raise UserError(f"{role.flag} takes MODULE:FUNCTION, such as {role.examples}.")
    if module.endswith(".py"):
        if not (path := Path(module).expanduser().resolve()).is_file():
            raise UserError(f"There is no file {module}, which {role.flag} names.")
        return path, module, function
    places, origin = [os.fspath(Path.cwd()), *sys.path], None
    for part in module.split("."):
        found = PathFinder.find_spec(part, places)
        if found is None:
            return None, module, function  # an editable install may still supply it
        places, origin = list(found.submodule_search_locations or []), found.origin
    return Path(origin) if origin and origin.endswith(".py") else None, module, function


def describe(error: BaseException) -> str:
    """An exception from the user's code, with the last place in it that it came through."""
    library = (str(Path(__file__).parents[1]), sys.prefix + os.sep + "lib", sys.base_prefix + os.sep + "lib", "<")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(library)]
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    words = one_line(mend(hide(str(error)[:20_000], keys_in_environment())), 300).rstrip(".")
    return f"{type(error).__name__}: {words}{place}." if words else f"{type(error).__name__}{place}."
