"""The files of a Python agent's project: which they are, and whether they have changed."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from reviewer.agents.host.installed_files import is_library
from reviewer.basics.credentials import without_keys
from reviewer.basics.records import digest

LISTING = "list:"  # a stored name that starts so stands for the names that match a pattern, as in list:prompts/*.md

_LARGE = 2_000_000  # bytes. A larger file is read again only when its size or time has changed
_SYSTEM = ("/dev", "/etc", "/proc", "/run", "/sys", "/usr", "/nix", "/System", "/Library", "/private/etc")
_COME_AND_GO = ("__pycache__", ".pyc", ".log", "-wal", "-shm", "-journal")  # ends of names
_SOURCE_KINDS = (".py", ".md", ".txt", ".yaml", ".yml", ".json", ".toml", ".ini", ".j2", ".jinja", ".prompt")
_MOST_SKETCHED = 2000  # files and folders


def is_project_file(path: Path, folder: Path) -> bool:
    """A project may reach outside the `folder` that it runs in, so this only rules out what is plainly not its own."""
    if is_library(path):
        return False
    home = Path.home()
    if path.is_relative_to(folder) and not home.is_relative_to(folder):
        return True
    is_setting = path.is_relative_to(home) and re.match(r"\.|AppData|Library", str(path.relative_to(home)))
    return not is_setting and not any(map(path.is_relative_to, _SYSTEM))


def relative(path: Path, folder: Path) -> str:
    """As it is stored, so that it still leads to the file in another clone."""
    on_one_drive = path.anchor == folder.anchor
    return Path(os.path.relpath(path, folder) if on_one_drive else path).as_posix()


def matching_names(folder: Path, listing: str) -> set[str]:
    """The paths from the folder that a LISTING stands for, less stored runs and files that come and go."""
    names = glob.iglob(listing.removeprefix(LISTING), root_dir=folder, recursive=True)  # noqa: PTH207
    paths = (Path(name) for name in names if not name.endswith(_COME_AND_GO))
    return {path.as_posix() for path in paths if not _is_stored(path)}


def current_hash(folder: Path, name: str) -> str:
    """Of a file's content, or of the names in a LISTING. Empty where there is nothing to read."""
    try:
        if name.startswith(LISTING):
            return digest(sorted(matching_names(folder, name)))
        return _file_hash(folder / name) if (folder / name).is_file() else ""
    except (OSError, ValueError):
        return ""


def changed_files(folder: Path, hashes: Iterable[tuple[str, str]]) -> list[str]:
    """Of these names, those that are no longer as they were hashed."""
    return sorted({name for name, was in hashes if _has_changed(folder, name, was)})


def sketch(folder: Path, store: Path) -> str:
    """A hash of the source files in a folder. Two checkouts that differ nearly always get different ones."""
    paths = islice(_walk(folder, store), _MOST_SKETCHED)
    names = [relative(path, folder) for path in paths if path.name.endswith(_SOURCE_KINDS)]
    return digest([(name, current_hash(folder, name)) for name in names])


def in_words(name: str) -> str:
    return f"the list of files in {name.removeprefix(LISTING)}" if name.startswith(LISTING) else name


def _has_changed(folder: Path, name: str, was: str) -> bool:
    now = current_hash(folder, name)
    if _is_dotenv(Path(name)) and not now:
        return False  # a clone has no .env, and is still the same agent
    return now != was


def _file_hash(path: Path) -> str:
    status = path.stat()
    if status.st_size > _LARGE:
        return _large_file_hash(path, status.st_size, status.st_mtime_ns)
    content = path.read_bytes().replace(b"\r\n", b"\n")  # a checkout may change line ends
    if _is_dotenv(path):
        settings = (line.partition("=") for line in content.decode(errors="replace").splitlines())
        return digest(without_keys({name.strip(): value for name, _, value in settings}))
    return hashlib.sha256(content).hexdigest()[:16]


@lru_cache(maxsize=256)
def _large_file_hash(path: Path, _size: int, _modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _is_dotenv(path: Path) -> bool:
    return path.name == ".env" or path.name.startswith(".env.")


def _is_stored(path: Path) -> bool:
    return re.search(r"(^|/)review(/(runs|verdicts|suggestions)(/|$)|$)", path.as_posix()) is not None


def _walk(folder: Path, store: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        inside = (Path(parent, name) for name in sorted(folders) if not name.startswith("."))
        folders[:] = [path.name for path in inside if path != store and not is_library(path)]
        yield Path(parent)
        yield from (Path(parent, name) for name in sorted(files))
