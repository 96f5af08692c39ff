"""The files that an import's arguments stand for: folders and patterns are opened, and nothing goes unnamed."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from reviewer.basics.errors import Problem
from reviewer.formats.readers.files.unpacking import STANDARD_INPUT
from reviewer.formats.readers.sheet_kinds import PassedOver
from reviewer.suites.suite_files import RULES, SETTINGS, is_suite

_DATA_NAME = re.compile(r".*\.(json|jsonl|ndjson|csv|tsv|xlsx?|ods|parquet|eval)(\.\d+)?(\.(gz|zst|bz2|xz))?", re.I)
_ABOUT_NAME = re.compile(r"(readme|licen[cs]e|copying|notice|changelog)([.-].*)?", re.I)
_MAGIC = re.compile(r"[*?\[]")
_NO_DATA = "no log or sheet"
_SUITES = "a suite's own"


class Input(NamedTuple):
    path: Path
    # How sure it is to be meant: it was named; it was found, and its name says data; or it was only found.
    choice: Literal["named", "likely", "doubtful"]


class Inputs:
    def __init__(self, arguments: Sequence[Path], suite: Path, data: Path | None) -> None:
        self.files: list[Input] = []
        self.passed_over: list[PassedOver] = []
        self.problems: list[Problem] = []
        own = [suite / name for name in (*SETTINGS, RULES, "review", "recorded") if is_suite(suite)]
        own += [data / name for name in ("runs", "verdicts", "judgements")] if data else []
        self._own = {os.path.realpath(path) for path in own}
        self._seen: set[str] = set()
        for argument in arguments:
            self._add_argument(argument, alone=len(arguments) == 1)

    def _add_argument(self, path: Path, alone: bool) -> None:
        """Several arguments may be a shell's reading of `logs/*`, with the README and the suite among them."""
        if path != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (Path's own raises for a long name)
            self._add_folder(path, even_a_suite=alone)
        elif _MAGIC.search(str(path)) and not os.path.lexists(path):
            self._add_pattern(path)
        elif not alone and _is_about(path) and os.path.lexists(path):
            self.passed_over.append(PassedOver(str(path), _NO_DATA))
        elif self._is_new(path):
            self.files.append(Input(path, "named"))

    def _add_pattern(self, pattern: Path) -> None:
        fixed = next(parent for parent in pattern.parents if not _MAGIC.search(str(parent)))
        matches = sorted(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207 (it may be absolute)
        if not matches:
            self.problems.append(Problem(str(pattern), None, "No file has this name, or fits it as a pattern."))
        for path in matches:
            if ours := self._suite_around(path, below=fixed):
                self._pass_over(ours, _SUITES)
            elif path.is_dir():
                self._add_folder(path, even_a_suite=path == fixed)
            else:
                self._add_found(path, by_ending=not pattern.name.endswith("*"))

    def _suite_around(self, path: Path, below: Path) -> Path | None:
        folders = (folder for folder in reversed(path.parents) if len(folder.parts) > len(below.parts))
        return next((folder for folder in folders if is_suite(folder) or os.path.realpath(folder) in self._own), None)

    def _add_folder(self, folder: Path, even_a_suite: bool = False) -> None:
        if os.path.realpath(folder) in self._own or (is_suite(folder) and not even_a_suite):
            self._pass_over(folder, _SUITES)
        elif self._is_new(folder):
            try:
                entries = sorted(folder.iterdir())
            except OSError as error:
                self.problems.append(Problem(str(folder), None, f"This folder cannot be read: {error.strerror}."))
                return
            for path in entries:
                self._add_found(path)

    def _add_found(self, path: Path, by_ending: bool = False) -> None:
        if path.name.startswith((".", "~$")):  # `~$` is how Excel marks a workbook as open
            self._pass_over(path, "hidden")
        elif path.is_dir():
            self._add_folder(path)
        elif os.path.realpath(path) in self._own:
            self._pass_over(path, _SUITES)
        elif _is_about(path) or not path.is_file():
            self._pass_over(path, _NO_DATA)
        elif path.stat().st_size == 0:
            self._pass_over(path, "empty")
        elif self._is_new(path):
            self.files.append(Input(path, "likely" if by_ending or _DATA_NAME.fullmatch(path.name) else "doubtful"))

    def _pass_over(self, path: Path, why: str) -> None:
        self.passed_over.append(PassedOver(f"{path}{os.sep}" if path.is_dir() else str(path), why))

    def _is_new(self, path: Path) -> bool:
        """Patterns may overlap, and links may lead in a circle."""
        real = os.path.realpath(path)
        is_new = real not in self._seen
        self._seen.add(real)
        return is_new


def _is_about(path: Path) -> bool:
    return bool(_ABOUT_NAME.fullmatch(path.name)) and not _DATA_NAME.fullmatch(path.name)
