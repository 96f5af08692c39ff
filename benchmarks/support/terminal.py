"""A pseudo-terminal with a real program on it. A time is that at which the program's bytes arrive."""

import os
import pty
import re
import select
import subprocess
import termios
from pathlib import Path
from time import perf_counter

from benchmarks.support.process import Cost

PATIENCE_SECONDS = 120
# Told that the terminal has synchronised output, Textual marks the end of each frame.
_ASKS_FOR_SYNC, _HAS_SYNC, _FRAME_END = b"\x1b[?2026$p", b"\x1b[?2026;2$y", b"\x1b[?2026l"


class Terminal:
    def __init__(self, bench, *command, columns=160, rows=48):
        self._fd, far_end = pty.openpty()
        termios.tcsetwinsize(far_end, (rows, columns))
        self._unread = b""
        self._started = perf_counter()
        self._process = subprocess.Popen(
            command, stdin=far_end, stdout=far_end, stderr=far_end, env=bench.environment, start_new_session=True
        )
        os.close(far_end)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._fd)

    def opened(self, pattern):
        """What it cost to get from the start of the process to this text on screen."""
        self.wait_for(pattern)
        return Cost(perf_counter() - self._started, self.megabytes)

    @property
    def megabytes(self):
        """The most so far."""
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())[1]
        return int(peak) * 1024 / 1e6

    def press(self, keys):
        os.write(self._fd, keys)

    def wait_for(self, pattern):
        deadline = perf_counter() + PATIENCE_SECONDS
        while not re.search(pattern, self._unread):
            self._read_by(deadline)

    def frame_with(self, wanted):
        """Waits for the end of a frame of which `wanted` is true, and returns that frame."""
        deadline = perf_counter() + PATIENCE_SECONDS
        while True:
            frame, end, rest = self._unread.partition(_FRAME_END)
            if not end:
                self._read_by(deadline)
                continue
            self._unread = rest
            if wanted(frame):
                return frame

    def pause(self, seconds):
        """Returns what was drawn meanwhile, and was not yet taken."""
        deadline = perf_counter() + seconds
        while perf_counter() < deadline:
            self._read(deadline)
        drawn, self._unread = self._unread, b""
        return drawn

    def _read_by(self, deadline):
        if perf_counter() > deadline:
            raise TimeoutError(f"It never came on screen. The last output:\n{self._last_words()}")
        self._read(deadline)

    def _read(self, deadline):
        if select.select([self._fd], [], [], max(deadline - perf_counter(), 0))[0]:
            try:
                data = os.read(self._fd, 1 << 16)
            except OSError:
                raise RuntimeError(f"The program ended. The last output:\n{self._last_words()}") from None
            if _ASKS_FOR_SYNC in self._unread[-len(_ASKS_FOR_SYNC) + 1 :] + data:
                self.press(_HAS_SYNC)
            self._unread += data

    def _last_words(self):
        return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", self._unread.decode(errors="replace"))[-8000:]
