"""Which suite a command means."""

import os
from pathlib import Path

from reviewer.basics.errors import UserError
from reviewer.suites.suite_files import SETTINGS, is_suite, shown

_MAX_HINTS = 5
EXAMPLES = {
    "hiring": "an agent that fills in a job profile. Start here",
    "library": "an agent that calls tools, before and after a fix to its prompt",
}


def find_suites(given: Path | None) -> list[Path]:
    """The given folder; else the current one, those under ./cases, or the user's copies of the examples."""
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
    return _suites_in(here / "cases") or _working_copies()


def _suites_in(folder: Path) -> list[Path]:
    try:
        return sorted(child.resolve() for child in folder.iterdir() if child.name[0] != "." and is_suite(child))
    except OSError:
        return []


def examples_folder() -> Path:
    """Where the user's own copies of the examples are kept."""
    from platformdirs import user_data_path

    return user_data_path("reviewer", appauthor=False).absolute()


def _working_copies() -> list[Path]:
    """They are made on the first start only, so whoever has just one is never asked which they mean."""
    copies = [examples_folder() / name for name in EXAMPLES]
    if not is_suite(copies[0]):
        for folder in reversed(copies):
            _copy_if_missing(folder)
    return list(filter(is_suite, copies))


def _copy_if_missing(folder: Path) -> None:
    from reviewer.suites.create import copy_example

    try:
        copy_example(folder, folder.name)
    except UserError:
        if not is_suite(folder):  # it was there, or another process made it just now
            raise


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
