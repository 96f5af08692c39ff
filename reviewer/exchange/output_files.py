"""Files that a user asks for by name: each is written whole or not at all, and never over their work."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from reviewer.basics import disk
from reviewer.basics.errors import NotSaved, UserError
from reviewer.storage.store import PARTS
from reviewer.suites.suite_files import RULES, SETTINGS
from reviewer.workspace.workspace import Workspace


def write_to(workspace: Workspace, outputs: Mapping[Path | BinaryIO, Iterable[bytes]]) -> None:
    """Files come first, so that a reader who leaves a stream early costs none of them."""
    write_files(workspace, {place: pieces for place, pieces in outputs.items() if isinstance(place, Path)})
    for place, pieces in outputs.items():
        if not isinstance(place, Path):
            place.writelines(pieces)
            place.flush()


def write_files(workspace: Workspace, files: Mapping[Path, Iterable[bytes]]) -> None:
    """No file is replaced until all of them are ready."""
    for path in files:
        _check(workspace, path)
    with ExitStack() as ready:
        for path, pieces in files.items():
            ready.enter_context(_staged(path, pieces))


@contextmanager
def _staged(path: Path, pieces: Iterable[bytes]) -> Iterator[None]:
    try:
        if path.exists() and not path.is_file():  # a pipe or a device can only be written to
            with path.open("wb") as file:
                file.writelines(pieces)
            yield
        else:
            with disk.staged(path.resolve(), pieces):
                yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise NotSaved(path, error) from error


def _check(workspace: Workspace, path: Path) -> None:
    target = Path(os.path.realpath(path))
    if _is_within(target, _protected_paths(workspace)):
        raise UserError(f"{path} is among the suite's own files or its stored runs and verdicts. Choose another place.")
    if target.is_dir():
        raise UserError(f"{path} is a folder. Give the name of a file.")
    if not path.exists() and not target.parent.is_dir():
        raise UserError(f"There is no folder {path.parent} to write {path.name} in. Make it, or choose another.")


def _protected_paths(workspace: Workspace) -> list[Path]:
    suite = workspace.folder
    paths = [suite / name for name in (*SETTINGS, RULES, "recorded")]
    if workspace.suite.prompt_file:
        paths.append(suite / workspace.suite.prompt_file)
    return paths + [store / name for store in (workspace.data, suite / "review") for name in PARTS]


def _is_within(target: Path, paths: list[Path]) -> bool:
    """It compares the files and not their names, so another spelling or a link makes no difference."""
    places = [place for place in (target, *target.parents) if place.exists()]
    return any(path.exists() and disk.same_file(path, place) for path in paths for place in places)
