"""Tells the files of Python and of installed packages from those of the user's project."""

import site
import sysconfig
from functools import cache
from pathlib import Path

_TOOL_FOLDERS = {"__pycache__", ".git", ".cache", "site-packages", "dist-packages", "node_modules"}


def is_library(path: Path) -> bool:
    """Whether it belongs to Python, an installed package or reviewer itself."""
    return not _TOOL_FOLDERS.isdisjoint(path.parts) or any(map(path.is_relative_to, _library_folders()))


@cache
def _library_folders() -> set[Path]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [site.getusersitepackages(), str(Path(__file__).parents[2])]
    return {path for folder in folders for path in (Path(folder), Path(folder).resolve())}
