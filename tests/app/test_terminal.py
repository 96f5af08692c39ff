"""The real program under a real shell on a pseudo-terminal: signals and Ctrl+Z leave the terminal as it was."""

import os
import pty
import re
import select
import shlex
import signal
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pytest

from reviewer.workspace.workspace import Workspace
from tests.support.server import default_reply
from tests.support.suites import add_run

ENVIRONMENT = {"PYTHONPATH": str(Path(__file__).parents[2]), "TERM": "xterm-256color", "PS1": "prompt> "}
REVIEWER = [sys.executable, "-m", "reviewer"]
TAKE_THE_TERMINAL = "import os; os.login_tty(0); os.execvp('bash', ['bash', '--norc', '--noediting', '+o', 'history'])"
MODES = {"1049": "l", "1000": "l", "1003": "l", "25": "h", "7": "h"}  # at rest: own screen, no mouse, cursor, wrap


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


class Shell:
    def __init__(self):
        self.fd, far_end = pty.openpty()
        termios.tcsetwinsize(far_end, (24, 80))
        self.at_first, self.output, self._unread = termios.tcgetattr(self.fd), "", ""
        self.process = subprocess.Popen(
            [sys.executable, "-c", TAKE_THE_TERMINAL], stdin=far_end, env=os.environ | ENVIRONMENT
        )
        os.close(far_end)
        self.job = None

    def open(self, suite, launcher=()):
        self.type(shlex.join([*launcher, *REVIEWER, str(suite)]) + "\n")
        self.sees("Noted.")
        self.job = os.tcgetpgrp(self.fd)

    def type(self, text):
        os.write(self.fd, text.encode())

    def sees(self, text):
        def arrived():
            while select.select([self.fd], [], [], 0)[0]:
                more = os.read(self.fd, 1 << 16).decode(errors="replace")
                self.output, self._unread = self.output + more, self._unread + more
            return text in self._unread

        until(arrived)
        self._unread = self._unread.partition(text)[2]

    def assert_clean(self):
        modes = dict(re.findall(r"\x1b\[\?(\d+)([hl])", self.output))
        assert {mode: modes[mode] for mode in MODES} == MODES
        assert termios.tcgetattr(self.fd) == self.at_first and "Traceback" not in self.output

    def job_has_ended(self):
        states = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True).stdout
        return not re.search(rf"^\s*{self.job}\s+[^Z\s]", states, re.MULTILINE)


@pytest.fixture
def shell(workspace):
    add_run(workspace)
    shell = Shell()
    yield shell
    if shell.job and not shell.job_has_ended():
        os.killpg(shell.job, signal.SIGKILL)
    shell.process.kill()
    shell.process.wait()
    with suppress(OSError):
        os.close(shell.fd)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_leaves_a_clean_terminal_with_what_was_typed(shell, suite, number):
    shell.open(suite)
    shell.type("cHalf a thought")
    shell.sees("thought")
    os.killpg(shell.job, number)
    shell.sees("Comment: Half a thought")
    shell.sees("prompt> ")
    shell.assert_clean()
    shell.type("echo status $?\n")
    shell.sees(f"status {128 + number}")


def test_the_app_ends_when_its_window_closes(shell, suite):
    shell.open(suite)
    os.close(shell.fd)
    until(shell.job_has_ended)


@pytest.mark.parametrize("launcher", [(), ("sh", "-c", '"$@"; true', "launcher")])
def test_ctrl_z_suspends_and_fg_brings_back_what_was_typed(shell, suite, launcher):
    shell.open(suite, launcher)
    shell.type("cHalf")
    shell.sees("Half")
    shell.type("\x1a")
    shell.sees("Stopped")
    shell.assert_clean()
    shell.type("fg\n")
    shell.sees("Half")
    shell.type(" and half\r")
    shell.sees("Comment saved")
    assert Workspace(suite).events_of("1/easy")[0].comment == "Half and half"


def test_a_suspended_app_can_be_killed(shell, suite):
    shell.open(suite)
    shell.type("\x1a")
    shell.sees("Stopped")
    shell.type("kill %1\n")
    until(shell.job_has_ended)
    shell.assert_clean()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_run_ends_on_a_signal_with_its_finished_runs_saved(suite, server, number):
    def reply(request):
        if len(server.requests) > 2:
            server.wait()
        return default_reply(request)

    server.reply = reply
    command = [*REVIEWER, "run", suite, "--case", "1/easy", "--concurrency", "1", *server.flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | ENVIRONMENT) as process:
        until(lambda: len(server.requests) == 3)
        process.send_signal(number)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 128 + number and "Run the same command again" in said and "Traceback" not in said
    assert [run.status for run in Workspace(suite).summaries.values()] == ["complete"] * 2
