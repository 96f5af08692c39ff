"""Who is reviewing."""

import getpass
import os
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from reviewer.basics.errors import UserError
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.model.verdict import Event


class Spellings:
    """Ann and ann are one person, who must not be in dispute with herself. She goes by her earliest spelling."""

    def __init__(self) -> None:
        self._by_plain_name: dict[str, str] = {}
        self._respelled: dict[str, str] = {}

    def of(self, name: str) -> str:
        return self._by_plain_name.setdefault(_plain(name), name)

    def learn(self, earliest: Iterable[Event]) -> None:
        """Takes the earliest event under each spelling."""
        names = [event.reviewer for event in sorted(earliest, key=BY_CLOCK)]
        self._respelled = {name: self.of(name) for name in names if self.of(name) != name}

    def unified(self, events: Iterable[Event]) -> list[Event]:
        """The events, with a copy in place of each that spells its reviewer otherwise."""
        respelled = self._respelled
        if not respelled:
            return list(events)
        return [replace(e, reviewer=respelled[e.reviewer]) if e.reviewer in respelled else e for e in events]


def _plain(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def reviewer_name(folder: Path) -> str:
    if name := os.environ.get("REVIEWER_NAME", "").strip():
        return name
    with suppress(OSError, subprocess.SubprocessError):
        asked = subprocess.run(
            ["git", "config", "user.name"], cwd=folder, capture_output=True, timeout=5, stdin=subprocess.DEVNULL
        )
        if name := asked.stdout.decode(errors="replace").strip():
            return name
    try:
        return getpass.getuser()
    except (KeyError, OSError) as error:
        raise UserError("Cannot tell who is reviewing. Give --reviewer NAME or set REVIEWER_NAME.") from error
