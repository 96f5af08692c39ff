"""Which Python runs the user's own agent."""

import os
import shutil
import sys
from pathlib import Path

from reviewer.basics.errors import UserError


def interpreter(given: str | None) -> str:
    """`given` is a program or an environment's folder. No link is followed, since that would leave the environment."""
    if not given:
        return next(filter(None, map(_python_in, _usual_environments())), sys.executable)
    path = Path(given).expanduser()
    found = _python_in(path) if path.is_dir() else shutil.which(str(path) if path.exists() else given)
    if not found and path.is_file() and os.access(path, os.X_OK):
        found = str(path)
    if not found:
        raise UserError(f"There is no Python at {given}. --python takes a path such as .venv/bin/python.")
    return str(Path(found).absolute())


def _usual_environments() -> list[Path]:
    active, conda = os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX")
    # Conda's base is active in every shell, whether or not anyone chose it.
    is_chosen = os.environ.get("CONDA_DEFAULT_ENV") != "base"
    return [Path(folder) for folder in (active, conda if is_chosen else None, ".venv", conda) if folder]


def _python_in(folder: Path) -> str | None:
    programs = (folder.absolute() / name for name in ("bin/python", "Scripts/python.exe", "python.exe"))
    return next((str(program) for program in programs if program.is_file()), None)
