"""The files of a suite folder: which they are, and how they are read and written."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reviewer.basics import disk
from reviewer.basics.errors import BadInput, NotSaved, Problem
from reviewer.basics.text import encoding_of

MAX_BYTES = 64 * 1024 * 1024
SETTINGS = ("suite.yaml", "suite.yml")
RULES = "rules"


class Source(NamedTuple):
    """A file's text, with what it takes to write the same bytes again."""

    text: str
    encoding: str = "utf-8"
    mark: str = ""

    def encode(self) -> bytes:
        return (self.mark + self.text).encode(self.encoding)


def is_suite(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in SETTINGS)


def settings_files(folder: Path) -> list[Path]:
    return [folder / name for name in SETTINGS if os.path.lexists(folder / name)]


def rule_files(folder: Path) -> list[Path]:
    """Also each folder that cannot be listed or is a link, so that reading it fails and no rule goes missing unseen."""
    found: list[Path] = []
    waiting = [folder / RULES] if os.path.lexists(folder / RULES) else []
    while waiting:
        parent = waiting.pop()
        try:
            for entry in list(os.scandir(parent)):
                if entry.name.startswith("."):  # editors and macOS leave such files beside the real ones
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(parent / entry.name)
                elif entry.name.lower().endswith((".yaml", ".yml")) or entry.is_dir():
                    found.append(parent / entry.name)
        except OSError:
            found.append(parent)
    return sorted(found, key=str)


def shown(path: Path) -> str:
    """The path as the user would type it."""
    with suppress(ValueError, OSError):
        return str(path.relative_to(Path.cwd()))
    return str(path)


def refusal(path: Path, message: str, line: int | None = None) -> BadInput:
    return BadInput([Problem(shown(path), line, message)])


def inside(folder: Path, path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def read_source(folder: Path, path: Path) -> Source:
    if not inside(folder, path):
        raise refusal(path, "This leads out of the suite's folder. Put a copy of the file in the folder.")
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise refusal(path, "This is not a plain file, or a folder that can be listed. Replace or remove it.")
        check_size(path, size)
        data = path.read_bytes()
    except OSError as error:
        raise refusal(path, f"This file cannot be read: {error.strerror}.") from None
    encoding = encoding_of(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data[0] == 0xFF else "-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise refusal(path, f"This is not {encoding.upper()} text. Save the file as UTF-8.", line) from None
    body = text.lstrip("\ufeff")
    return Source(body, encoding, text[: len(text) - len(body)])


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise refusal(path, f"A suite's file may hold {MAX_BYTES >> 20} MB at most. Split it into several rules.")


def require_in_place(folder: Path) -> None:
    """Before an edit. An open suite may have been moved or deleted since it was read."""
    if not is_suite(folder):
        raise disk.FolderGone(folder)


def write_whole(path: Path, data: bytes | Iterable[bytes], known_as: Path | None = None) -> None:
    """Afterwards the file holds all of the data, or is as it was. A link is written through."""
    target = Path(os.path.realpath(path))
    try:
        disk.make_folder(target.parent)
        disk.write_whole(target, [data] if isinstance(data, bytes) else data)
    except OSError as error:
        raise NotSaved(shown(known_as or path), error) from None
