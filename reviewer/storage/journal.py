"""A folder of JSON Lines files that only ever grow."""

import codecs
import json
import os
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from reviewer.basics import disk
from reviewer.basics.errors import NotSaved, Problem
from reviewer.storage.anchor import Anchor
from reviewer.storage.stored_files import (
    DAMAGE,
    Stamp,
    Unreadable,
    is_unchanged,
    new_file_path,
    reading_problem,
    stamp_of,
    stamps_in,
    write_whole,
)

ROLL_OVER_BYTES = 20_000_000
MOST_PROBLEMS = 5  # the most that are reported of one file
LineStart = tuple[str, int]  # a file, and the offset of a line in it

_EMPTY = Unreadable("empty: restore it from git or a backup")
_TORN = "the last line is cut short, as after a crash. The rest is open. Delete that line to end this warning."


def encode(record: object) -> bytes:
    # A lone surrogate has no UTF-8 form, and this writes it as the JSON escape that it came from.
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace")


@dataclass
class _Reading:
    """How far one file has been read."""

    stamp: Stamp | None = None  # None after a read that failed, so that it is tried again
    offset: int = 0
    checksum: int = 0  # of all before the offset
    lines: int = 0
    last_line: tuple[int, int] = (0, 0)  # its length and checksum
    problems: list[Problem] = field(default_factory=list)
    stopped_by: Problem | None = None

    def may_go_on(self, now: Stamp | None) -> bool:
        """Whether the file is as it was or has only grown. `now` is None if it is gone."""
        if now is None:
            return False
        if self.stamp is None or now == self.stamp:
            return True
        return now.inode == self.stamp.inode and now.size > self.stamp.size

    def is_start_of(self, path: str) -> bool:
        """Whether the file still begins with all that was read."""
        checksum = 0
        with suppress(OSError), Path(path).open("rb") as file:
            while chunk := file.read(min(self.offset - file.tell(), 1 << 20)):
                checksum = zlib.crc32(chunk, checksum)
            return (file.tell(), checksum) == (self.offset, self.checksum)
        return False

    def resume(self, file: BinaryIO) -> bool:
        """Goes to where reading stopped. False if this is another file, which the inode alone does not tell."""
        length, checksum = self.last_line
        file.seek(self.offset - length)
        return zlib.crc32(file.read(length)) == checksum


class Journal:
    """Hands each line to `take` once, whoever wrote it. `take` raises Unreadable or any DAMAGE for a bad one."""

    def __init__(self, folder: Path, take: Callable[[bytes, LineStart], None], read_only: Sequence[Path] = ()) -> None:
        self.anchor = Anchor(folder.parent)
        self._folder, self._read_only, self._take = folder, read_only, take
        self._own: tuple[Path, Stamp] | None = None
        self._files: dict[str, _Reading] = {}

    @property
    def problems(self) -> list[Problem]:
        return [problem for file in self._files.values() for problem in (*file.problems, file.stopped_by) if problem]

    @property
    def progress(self) -> dict[str, _Reading]:
        return self._files

    def go_on_from(self, progress: dict[str, _Reading], in_doubt: Collection[str]) -> bool:
        """Takes another process's `progress`. False if a file no longer begins with what that has read."""
        self._files = progress
        doubted = progress.keys() & in_doubt
        for path in doubted:
            progress[path].stamp = None
        return all(progress[path].is_start_of(path) for path in doubted)

    def stamps(self) -> dict[str, Stamp]:
        """Of the files that are on disk now, by path."""
        on_disk: dict[str, Stamp] = {}
        for folder in (*self._read_only, self._folder):
            on_disk |= stamps_in(folder, ".jsonl")
        return on_disk

    def catch_up(self) -> bool:
        """Reads what is new. False if a file was replaced or removed, when only starting afresh will do."""
        on_disk = self.stamps()
        if not all(reading.may_go_on(on_disk.get(path)) for path, reading in self._files.items()):
            return False
        known = {path: reading.stamp for path, reading in self._files.items()}
        return all(self._read(path, stamp) for path, stamp in on_disk.items() if known.get(path) != stamp)

    def can_append(self) -> bool:
        """Whether the next lines will go into the same file as the last ones."""
        return self._own is not None and self._own[1].size < ROLL_OVER_BYTES and is_unchanged(*self._own)

    def write(self, records: Iterable[bytes], append: bool, sync: bool = True) -> None:
        """Returns once the lines are on disk. A new file appears whole or not at all.

        Without `sync`, appended lines outlast the process at once, and a power cut only after `sync_file`.
        """
        path = self._own[0] if append and self._own else new_file_path(self._folder, ".jsonl")
        lines = (record + b"\n" for record in records)
        self._own = None
        try:
            self.anchor.prepare()
            if append:
                _append(path, b"".join(lines), sync)
            else:
                write_whole(path, lines)
            stamp = stamp_of(path.stat())
        except OSError as error:
            raise NotSaved(self._folder, error) from error
        self._read(str(path), stamp)
        self._own = (path, stamp)

    def write_unread(self, records: Iterable[bytes]) -> Path:
        """Makes a new file, and leaves reading it to `catch_up`."""
        path, self._own = new_file_path(self._folder, ".jsonl"), None
        try:
            self.anchor.prepare()
            write_whole(path, (record + b"\n" for record in records))
        except OSError as error:
            raise NotSaved(self._folder, error) from error
        return path

    def _read(self, path: str, stamp: Stamp) -> bool:
        reading = self._files.setdefault(path, _Reading())
        try:
            with Path(path).open("rb", buffering=1 << 18) as file:
                if not reading.resume(file):
                    return False
                reading.stamp = stamp
                reading.stopped_by = None if stamp.size else reading_problem(path, None, _EMPTY)
                self._take_lines(path, file, reading)
        except OSError as error:
            reading.stamp, reading.stopped_by = None, reading_problem(path, None, error)
        return True

    def _take_lines(self, path: str, file: BinaryIO, reading: _Reading) -> None:
        last = b""
        try:
            for line in file:
                try:
                    if record := trimmed(line):
                        self._take(record, (path, reading.offset))
                except (*DAMAGE, Unreadable) as error:
                    if not line.endswith(b"\n") and not isinstance(error, Unreadable):
                        # Its writer may still be at work, so the line is read again when the file grows.
                        reading.stopped_by = Problem(path, reading.lines + 1, _TORN)
                        break
                    if len(reading.problems) < MOST_PROBLEMS:
                        reading.problems.append(reading_problem(path, reading.lines + 1, error))
                reading.offset, reading.lines, last = reading.offset + len(line), reading.lines + 1, line
                reading.checksum = zlib.crc32(line, reading.checksum)
        finally:
            if last:
                reading.last_line = (len(last), zlib.crc32(last))


def trimmed(line: bytes) -> bytes:
    return line.removeprefix(codecs.BOM_UTF8).strip()


def sync_file(path: Path) -> None:
    """Waits for the disk. It touches no state, so it may run in another thread."""
    try:
        with path.open("r+b") as file:
            disk.sync(file.fileno())
    except FileNotFoundError:
        pass  # git has put it away, and the runs with it
    except OSError as error:
        raise NotSaved(path, error) from error


def _append(path: Path, data: bytes, sync: bool) -> None:
    with path.open("r+b", buffering=0) as file:  # "ab" would make a file that has just been taken away
        size = file.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[file.write(data) :]
            if sync:
                disk.sync(file.fileno())
        except OSError:
            with suppress(OSError):
                file.truncate(size)
            raise
