"""Gives the terminal back as it was found: on a signal, on Ctrl+Z, and while another program uses it."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

from textual.app import App, SuspendNotSupported

Handler = Callable[[int, FrameType | None], object] | signal.Handlers
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGINT") if hasattr(signal, name)]


@contextmanager
def handling(number: int, handler: Handler) -> Iterator[None]:
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


@contextmanager
def ending_on_signals(end: Callable[[int], None]) -> Iterator[None]:
    """Has the event loop call `end` with the exit status. The same signal again ends the process at once."""

    def on_signal(number: int, _: FrameType | None) -> None:
        signal.signal(number, signal.SIG_DFL)
        if _has_terminal() and _loop_is_running():
            asyncio.get_running_loop().call_soon_threadsafe(end, 128 + number)
        else:  # there is nothing to put right, and Textual would wait for ever to write to the terminal
            signal.raise_signal(number)

    with ExitStack() as handlers:
        for number in _ENDING_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                handlers.enter_context(handling(number, on_signal))
        yield


def stop_until_resumed(app: App[Any]) -> None:
    """What Ctrl+Z does to any program.

    Textual's own action stops only this process, so a shell that waits for a launcher such as `uv run` never gets
    its prompt back. It also stops where no shell could resume it. The system's own handling has neither fault.
    """
    if sys.platform == "win32":
        raise SuspendNotSupported
    with app.suspend(), handling(signal.SIGTSTP, signal.SIG_DFL), handling(signal.SIGCONT, signal.SIG_DFL):
        os.killpg(os.getpgrp(), signal.SIGTSTP)


def _has_terminal() -> bool:
    """Not once its window has closed, or while the app is suspended."""
    if not os.isatty(0):
        return False
    try:
        return sys.platform == "win32" or os.tcgetpgrp(0) == os.getpgrp()
    except OSError:  # a terminal with no job control
        return True


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
