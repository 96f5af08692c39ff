"""Makes new suite folders. Nothing that is already there is ever overwritten."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from reviewer.basics import disk
from reviewer.basics.errors import NotSaved, UserError
from reviewer.model.suite import SuiteSettings
from reviewer.suites.edits import emit
from reviewer.suites.edits.save import check_edit
from reviewer.suites.suite_files import RULES, SETTINGS, is_suite, shown, write_whole

_HERE = Path(__file__).parent
# Never review/: verdicts belong to whoever gave them.
_SHIPPED = (SETTINGS[0], "prompt.md", f"{RULES}/*.yaml", "recorded/**/*.jsonl")


def init_suite(folder: Path, example: bool) -> None:
    if example:
        copy_example(folder)
    else:
        _copy(_HERE / "starter", folder)


def create_suite(folder: Path, settings: SuiteSettings) -> None:
    """A suite with no rules yet."""
    path = folder / SETTINGS[0]
    text = emit.document({"format": settings.format} | emit.as_written(settings))
    if not is_suite(folder):
        check_edit(folder, path, text)
    _make(folder, {Path(path.name): text.encode()})


def copy_example(folder: Path, name: str = "hiring") -> None:
    in_wheel = _HERE / "examples" / name
    _copy(in_wheel if is_suite(in_wheel) else _HERE.parent.parent / "cases" / name, folder)


def _copy(source: Path, folder: Path) -> None:
    if not is_suite(source):
        raise UserError(f"{source} is missing from this installation. Install reviewer again.")
    paths = [path for pattern in _SHIPPED for path in source.glob(pattern)]
    _make(folder, {path.relative_to(source): path.read_bytes() for path in paths})


def _refuse_if_occupied(folder: Path, names: list[str]) -> None:
    if is_suite(folder):
        raise UserError(f"{shown(folder)} is already a suite, and was left as it is. Choose another folder.")
    if os.path.lexists(folder) and not folder.is_dir():
        raise UserError(f"{shown(folder)} is a file. A suite is a folder: choose another name.")
    for name in names:
        if os.path.lexists(folder / name):
            raise UserError(f"{shown(folder / name)} is in the way, and was left as it is. Choose another folder.")


def _make(folder: Path, files: Mapping[Path, bytes]) -> None:
    """The files are gathered aside and moved in with suite.yaml last, so half a suite is never taken for a whole."""
    names = sorted({path.parts[0] for path in files}, key=lambda name: name in SETTINGS)
    _refuse_if_occupied(folder, names)
    exists = os.path.lexists(folder)
    scratch = disk.scratch_name(folder if exists else folder.parent)
    try:
        for path, data in files.items():
            write_whole(scratch / path, data, folder)
        if exists:
            for name in names:
                disk.rename(scratch / name, folder / name)
        else:
            disk.rename(scratch, folder)
    except OSError as error:
        raise NotSaved(shown(folder), error) from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
