"""Turns $EDITOR into a command that opens a file."""

import os
import shlex
import shutil
import sys
from pathlib import Path

_TAKE_A_LINE_NUMBER = ("vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak")


def users_editor() -> str:
    return os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()


def editor_command(editor: str, file: Path, line: int) -> list[str]:
    program, *arguments = _words(editor)
    if Path(program).stem in _TAKE_A_LINE_NUMBER:
        arguments.append(f"+{line}")
    # Windows finds `code.cmd` for `code` only if it is looked up first.
    return [shutil.which(program) or program, *arguments, str(file)]


def _words(editor: str) -> list[str]:
    if shutil.which(editor):  # a path, which may have spaces and no quotes
        return [editor]
    if sys.platform == "win32":  # splitting this way keeps a path's backslashes, but also its quotes
        return [word.strip("\"'") for word in shlex.split(editor, posix=False)]
    return shlex.split(editor)
