"""Tells whoever listens what the user's code depends on, as it runs."""

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from .installed_files import is_library
from .project_events import EVENTS, OUT_OF_SIGHT, Access, accesses, is_by_the_agent


class Listener(Protocol):
    def note(self, access: Access) -> None: ...

    def cannot_see(self, what: str) -> None: ...


listeners: list[Listener] = []


@cache
def start_listening() -> None:
    is_library(Path())  # its first call imports modules, which must not happen inside the hook
    sys.addaudithook(_on_event)  # a hook cannot be taken off again, so there is only ever this one


def tell(access: Access) -> None:
    for listener in list(listeners):
        listener.note(access)


def tell_unseen(what: str) -> None:
    for listener in list(listeners):
        listener.cannot_see(what)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if not (event in EVENTS and listeners and is_by_the_agent(event, sys._getframe().f_back)):
        return
    if event in OUT_OF_SIGHT:
        tell_unseen(OUT_OF_SIGHT[event])
    with suppress(OSError, ValueError, TypeError, RuntimeError):  # Python tells the agent what is wrong
        for access in accesses(event, arguments):
            tell(access)
