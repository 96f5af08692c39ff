"""The one way that an edit reaches the disk."""

import os
from pathlib import Path

from reviewer.basics.errors import BadInput
from reviewer.suites.load import SuiteReading
from reviewer.suites.suite_files import (
    Source,
    check_size,
    inside,
    read_source,
    refusal,
    require_in_place,
    shown,
    write_whole,
)


def check_edit(folder: Path, path: Path, after: str) -> None:
    """Mistakes that other files already had do not count, or two faulty files could never be mended in turn."""
    if not inside(folder, path):
        raise refusal(path, "Not saved: this leads out of the suite's folder.")
    problems = SuiteReading(folder, {path: after}).problems
    if any(problem.file != shown(path) for problem in problems):
        earlier = SuiteReading(folder)
        known = set(earlier.problems)
        # Mending suite.yaml can bring mistakes in the rules to light. They were there before.
        mends_settings = path.parent == folder and not earlier.has_sound_declarations
        problems = [
            problem
            for problem in problems
            if problem.file == shown(path) or (not mends_settings and problem not in known)
        ]
    if problems:
        raise BadInput(problems)


def save(folder: Path, path: Path, before: str | None, after: str) -> None:
    """`before` is the text that the edit was made on, or None for a new file."""
    require_in_place(folder)
    check_edit(folder, path, after)
    source = read_source(folder, path) if os.path.lexists(path) else None
    if (source.text if source else None) != before:
        raise changed_on_disk(path)
    if after != before:
        data = (source._replace(text=after) if source else Source(after)).encode()
        check_size(path, len(data))
        write_whole(path, data)


def changed_on_disk(path: Path) -> BadInput:
    return refusal(path, "Not saved: this file changed on disk during the edit. Open it again, and repeat the change.")
