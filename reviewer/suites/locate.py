"""Which suite a command means."""

import os
from pathlib import Path

from reviewer.basics.errors import UserError
from reviewer.suites.suite_files import SETTINGS, is_suite, shown

_MAX_HINTS = 5


def find_suites(given: Path | None) -> list[Path]:
    """The given folder; else the current one, those under ./cases, or a working copy of the example."""
    if given is not None:
        folder = Path(os.path.realpath(given))
        if not is_suite(folder):
            raise UserError(_why_no_suite(given, folder))
        return [folder]
    try:
        here = Path.cwd()
    except OSError:
        raise UserError("The current folder no longer exists. Change to another, or name a suite.") from None
    if is_suite(here):
        return [here]
    return _suites_in(here / "cases") or [_working_copy()]


def _suites_in(folder: Path) -> list[Path]:
    try:
        return sorted(child.resolve() for child in folder.iterdir() if child.name[0] != "." and is_suite(child))
    except OSError:
        return []


def _working_copy() -> Path:
    from platformdirs import user_data_path

    from reviewer.suites.create import copy_example

    folder = user_data_path("reviewer", appauthor=False).absolute() / "hiring"
    if not is_suite(folder):
        try:
            copy_example(folder)
        except UserError:
            if not is_suite(folder):  # another process may have made it just now
                raise
    return folder


def _why_no_suite(given: Path, folder: Path) -> str:
    start = f"Start one with: reviewer init {given}"
    if not os.path.lexists(folder):
        beside = _suites_in(folder.parent) + _suites_in(folder.parent / "cases")
        return f"There is no suite at {given}: it does not exist. {_did_you_mean(beside) or start}"
    if owner := next(filter(is_suite, folder.parents), None):
        return f"{given} is only part of a suite. Give the suite's folder: {shown(owner)}"
    if not folder.is_dir():
        return f"{given} is a file. A suite is a folder that holds {SETTINGS[0]}."
    if not os.access(folder, os.X_OK):
        return f"{given} cannot be opened. Check its permissions."
    below = _suites_in(folder) + _suites_in(folder / "cases")
    return f"{given} is not a suite: it has no {SETTINGS[0]}. {_did_you_mean(below) or start}"


def _did_you_mean(suites: list[Path]) -> str:
    return f"Did you mean {' or '.join(map(shown, suites[:_MAX_HINTS]))}?" if suites else ""
