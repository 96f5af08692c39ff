"""Progress on standard error: one line that is redrawn on a terminal, and a new line now and then elsewhere."""

import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import click

from reviewer.cli import options

if TYPE_CHECKING:
    from reviewer.assist.asking import Calls

_REDRAW_SECONDS = 0.2
_LINE_SECONDS = 10
_ERASE_TO_END = "\x1b[K"


class Progress:
    def __init__(self, text: Callable[[], str]) -> None:
        self._text = text
        self._terminal = sys.stderr.isatty()
        self._told: set[str] = set()

    async def follow(self, work: Awaitable[None]) -> None:
        import asyncio

        ticking = asyncio.create_task(self._tick())
        try:
            await work
        finally:
            ticking.cancel()

    def tell_once(self, text: str, lead: str) -> None:
        """Says nothing if this text was told before, whatever led it then."""
        if text not in self._told:
            self._told.add(text)
            self.tell(lead + text)

    def tell(self, text: str) -> None:
        self.erase()
        options.tell(text)

    def erase(self) -> None:
        if self._terminal:
            click.echo(f"\r{_ERASE_TO_END}", nl=False, err=True)

    async def _tick(self) -> None:
        import asyncio
        from shutil import get_terminal_size

        while True:
            await asyncio.sleep(_REDRAW_SECONDS if self._terminal else _LINE_SECONDS)
            if self._terminal:
                click.echo(f"\r{self._text()[: get_terminal_size().columns - 1]}{_ERASE_TO_END}", nl=False, err=True)
            else:
                self.tell(self._text())


def ask_all(calls: "Calls") -> None:
    """Makes the calls with a progress line, and prints their summary even if they are interrupted."""
    import asyncio

    progress = Progress(calls.progress)

    def tell_failure() -> None:
        if calls.failures:
            progress.tell_once(calls.failures[-1], "A call failed: ")

    try:
        asyncio.run(progress.follow(calls.run(tell_failure)))
    finally:
        if calls.total:
            progress.tell("\n".join(calls.summary()))
