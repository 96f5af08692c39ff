"""Tells which files cannot have changed since the index was made, without reading them."""

import os
import time
from collections.abc import Iterable

COARSEST_CLOCK_SECONDS = 2  # on some disks, a second write within this leaves a file's times as they were

_Mark = tuple[int, int, int, int]


class FileMarks:
    """Take them before reading the files. Unlike a Stamp, a mark has a time that no program can set back."""

    def __init__(self, paths: Iterable[str]) -> None:
        settled = time.time_ns() - COARSEST_CLOCK_SECONDS * 10**9
        marks = {path: _mark(path) for path in paths}
        self._marks = {path: mark for path, mark in marks.items() if mark and mark[3] < settled}

    def may_have_changed(self, path: str) -> bool:
        return path not in self._marks or self._marks[path] != _mark(path)


def _mark(path: str) -> _Mark | None:
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path takes longer to make than the call, and there are thousands
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
