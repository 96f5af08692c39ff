"""One process that holds the user's own agent. `host/serving.py` is the other end."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from io import TextIOWrapper
from pathlib import Path
from typing import IO, Any

from reviewer.agents.host import start_host
from reviewer.agents.host.channel import SECONDS_TO_EXIT, line_of
from reviewer.agents.host.project_events import Access
from reviewer.agents.own.project_watch import ProjectWatch

_MOST_LINES_AHEAD = 256  # so that an endless generator cannot fill the memory
_LONGEST_LINE = 64_000_000  # bytes


class AgentProcess:
    """Threads read its pipes, since an event loop cannot on every system."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], end: Callable[[], None], watch: ProjectWatch) -> None:
        self.has_ended = False
        self._requests, self._replies, self._end, self._watch = requests, replies, end, watch
        self._loop = asyncio.get_running_loop()
        self._received: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()
        self._room = threading.Semaphore(_MOST_LINES_AHEAD)
        self._sending = threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def send(self, kind: str, value: Any = None) -> None:
        """If the process is gone, `receive` says so."""
        line = line_of(kind, value)
        with self._sending, suppress(OSError, ValueError):
            self._requests.write(line)
            self._requests.flush()

    async def receive(self) -> tuple[str, Any]:
        """The last is `ended`, with the exit status if that is known."""
        received = await self._received.get()
        self._room.release()
        return received

    def kill(self) -> None:
        self.has_ended = True
        self._end()
        self._room.release()

    def ask_to_exit(self) -> None:
        with self._sending, suppress(OSError):
            self._requests.close()

    def wait(self) -> None:
        """Blocks until it is gone. It is killed if it takes its time."""
        self._reader.join(SECONDS_TO_EXIT)
        self.kill()
        self._reader.join(SECONDS_TO_EXIT)

    def _read(self) -> None:
        status = None
        with self._replies:
            while line := self._replies.readline(_LONGEST_LINE):
                kind, value = _parsed(line)
                if kind == "ended":
                    status = value
                    break
                self._take(kind, value)
        self.kill()
        self.ask_to_exit()
        self._pass_on("ended", status)

    def _take(self, kind: str, value: Any) -> None:
        if kind in ("access", "unseen"):
            with suppress(OSError, ValueError, RuntimeError):  # Python tells the agent what is wrong with a path
                if kind == "access":
                    self._watch.note(Access(value[0], Path(value[1]), value[2]))
                else:
                    self._watch.cannot_see(value)
            self.send("noted")
        elif kind and not self.has_ended:
            self._room.acquire()
            self._pass_on(kind, value)

    def _pass_on(self, kind: str, value: Any) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._received.put_nowait, (kind, value))


def _parsed(line: bytes) -> tuple[str, Any]:
    try:
        kind, value = json.loads(line)
    except (ValueError, TypeError, RecursionError):
        is_cut_by_a_crash = len(line) < _LONGEST_LINE and not line.endswith(b"]\n")
        return ("", None) if is_cut_by_a_crash else ("not json", "it is too large, or nested too deeply")
    return kind, value


class StartedProcess(AgentProcess):
    """One that starts from nothing and loads the agent. Raises OSError."""

    def __init__(self, python: str, spec: str, watch: ProjectWatch) -> None:
        self.last_printed = ""
        self._orders: socket.socket | None = None
        with ExitStack() as theirs:
            passed = []
            if os.name == "posix":
                their_lifeline, lifeline = _pipe()
                self._orders, their_orders = socket.socketpair()
                passed = [theirs.enter_context(their_lifeline).fileno(), theirs.enter_context(their_orders).fileno()]
            # In a session of its own, it can neither use the terminal nor get the terminal's Ctrl+C.
            self._popen = subprocess.Popen(
                [python, "-u", start_host.__file__, spec, *map(str, passed)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=passed,
                start_new_session=True,
            )
        assert self._popen.stdin and self._popen.stdout
        super().__init__(self._popen.stdin, self._popen.stdout, lifeline.close if passed else self._popen.kill, watch)
        self._printer = threading.Thread(target=self._pass_on_prints, args=[self._popen.stderr], daemon=True)
        self._printer.start()

    def copy(self) -> AgentProcess:
        """A process that has the agent loaded already. Raises OSError."""
        assert self._orders
        (their_requests, requests), (replies, their_replies), (their_lifeline, lifeline) = _pipe(), _pipe(), _pipe()
        with their_requests, their_replies, their_lifeline:
            pipes = [pipe.fileno() for pipe in (their_requests, their_replies, their_lifeline)]
            socket.send_fds(self._orders, [b"."], pipes)
        return AgentProcess(requests, replies, lifeline.close, self._watch)

    def stop_copying(self) -> None:
        """From now on it takes requests itself."""
        if self._orders:
            self._orders.close()

    def wait(self) -> None:
        super().wait()
        self._printer.join(SECONDS_TO_EXIT)
        self.stop_copying()
        self._popen.kill()  # in case it was no Python, and so had no guard
        self._popen.wait()

    def _pass_on_prints(self, printed: IO[bytes]) -> None:
        """Those of its copies too. While the app is open, standard error leads nowhere."""
        with TextIOWrapper(printed, "utf-8", "replace") as lines:
            while line := lines.readline(10_000):
                self.last_printed = line.strip() or self.last_printed
                with suppress(OSError, ValueError):
                    sys.stderr.write(line)
        self._popen.poll()


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    read, write = os.pipe()
    return os.fdopen(read, "rb"), os.fdopen(write, "wb")
