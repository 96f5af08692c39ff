"""The files of a Python agent's project: which they are, and whether they have changed."""

import hashlib
import os
import re
import site
import sysconfig
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from reviewer.basics.records import digest

_LARGE = 2_000_000  # bytes. A larger file is read again only when its size or time has changed
_SYSTEM = ("/dev", "/etc", "/proc", "/run", "/sys", "/usr", "/nix", "/System", "/Library", "/private/etc")
_TOOL_FOLDERS = {"__pycache__", ".git", ".cache", "site-packages", "dist-packages", "node_modules"}
_KEY_LINE = re.compile(rb"^[^=\n]*(KEY|TOKEN|SECRET|PASS|AUTH|CREDENTIAL).*\n?", re.IGNORECASE | re.MULTILINE)


def is_library(path: Path) -> bool:
    """Whether it belongs to Python, an installed package or reviewer itself."""
    return not _TOOL_FOLDERS.isdisjoint(path.parts) or any(map(path.is_relative_to, _library_folders()))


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


def content_hash(path: Path) -> str:
    """Of a file's content, or of the names in a folder. Empty where there is nothing to read."""
    try:
        if path.is_dir():
            return digest(sorted(name for name in os.listdir(path) if not name.startswith((".", "__pycache__"))))  # noqa: PTH208
        if not path.is_file():
            return ""
        status = path.stat()
        if status.st_size > _LARGE:
            return _large_file_hash(path, status.st_size, status.st_mtime_ns)
        content = path.read_bytes().replace(b"\r\n", b"\n")  # a checkout may change line ends
    except (OSError, ValueError):
        return ""
    return hashlib.sha256(_KEY_LINE.sub(b"", content) if _is_dotenv(path) else content).hexdigest()[:16]


def changed_files(folder: Path, hashes: Iterable[tuple[str, str]]) -> list[str]:
    """Of these names, those whose content is no longer as hashed."""
    return sorted({name for name, was in hashes if _has_changed(folder / name, was)})


def _has_changed(path: Path, was: str) -> bool:
    now = content_hash(path)
    return now != was and not (_is_dotenv(path) and not now)  # a clone has no .env, and is still the same agent


def _is_dotenv(path: Path) -> bool:
    return path.name == ".env" or path.name.startswith(".env.")


@lru_cache(maxsize=256)
def _large_file_hash(path: Path, _size: int, _modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [site.getusersitepackages(), str(Path(__file__).parents[2])]
    return [Path(folder).resolve() for folder in folders]
