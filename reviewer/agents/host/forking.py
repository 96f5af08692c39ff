"""The two uses of fork: a guard over each process of the agent, and copies of one that has loaded the agent."""

import os
import random
import signal
import socket
import sys
import threading
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from .channel import Channel, line_of
from .project_import import project_modules


def go_on_under_guard(lifeline: int, replies: int) -> None:
    """Returns in a new process. This one stays as its guard, which runs none of the agent's code and so never hangs."""
    child = _fork()
    if child:
        _guard(child, lifeline, replies)
    os.setpgid(0, 0)
    os.close(lifeline)


def _guard(child: int, lifeline: int, replies: int) -> NoReturn:
    """The lifeline closes when reviewer wants the process gone, and also when reviewer itself is killed."""

    def end_with_its_programs() -> None:
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)

    def hold_lifeline() -> None:
        os.read(lifeline, 1)
        end_with_its_programs()

    try:
        with suppress(OSError):
            os.setpgid(child, child)  # the child may not have got that far
        threading.Thread(target=hold_lifeline, daemon=True).start()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        end_with_its_programs()
        os.write(replies, b"\n" + line_of("ended", status))
    finally:
        os._exit(0)


def held_resources() -> tuple[int, int] | None:
    """How many threads and open files this process has. None except on Linux: elsewhere, copies are not safe."""
    with suppress(OSError):
        return len(list(Path("/proc/self/task").iterdir())), len(list(Path("/proc/self/fd").iterdir()))
    return None


def copy_on_demand(orders: socket.socket, channel: Channel) -> Channel:
    """Returns in each copy, with the channel that came with its order. In the original, it does once orders end."""
    on_child_exit = signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that no guard is left as a zombie
    while pipes := socket.recv_fds(orders, 1, 3)[1]:
        if _fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            channel = _become_a_copy(channel, *pipes)
            break
        for pipe in pipes:
            os.close(pipe)
    signal.signal(signal.SIGCHLD, on_child_exit)
    return channel


def _become_a_copy(original: Channel, *pipes: int) -> Channel:
    requests, replies, lifeline = pipes
    os.setsid()
    for pipe in original.pipes:
        os.close(pipe)
    for pipe in pipes:
        os.set_inheritable(pipe, False)
    go_on_under_guard(lifeline, replies)
    _draw_new_numbers()
    channel = Channel(requests, replies)
    channel.send("copied")
    return channel


def _draw_new_numbers() -> None:
    """Copies that all drew the same random numbers would make a case's repeats look alike."""
    for module in project_modules().values():
        for value in vars(module).values():
            if type(value) is random.Random:
                value.seed()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()


def _fork() -> int:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the channel's thread, which a copy does not use
        return os.fork()
