"""Loads the agent, and answers reviewer's requests one at a time."""

import gc
import io
import os
import socket
import sys
from pathlib import Path
from typing import Any

from .agent_loading import NoSuchName, import_named, raised
from .channel import Channel, NotJson
from .forking import copy_on_demand, go_on_under_guard, held_resources
from .framework_agent import FrameworkAgent, Unsuited, framework_of
from .function_agent import FunctionAgent
from .installed_files import is_library
from .project_events import Access
from .project_listening import listeners, start_listening


class _Reporter:
    """Tells reviewer of each file before the agent touches it, so that it is hashed as it first was."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.conversation = ""
        self._told: set[object] = set()

    def note(self, access: Access) -> None:
        if self.conversation and self.conversation in str(access.path):
            access = Access("write", access.path)  # it is one run's own, and so no part of the agent
        if access not in self._told:
            if access.kind == "module" or not is_library(access.path):
                self.channel.report("access", [access.kind, str(access.path), access.pattern])
            self._told.add(access)

    def cannot_see(self, what: str) -> None:
        if what not in self._told:
            self.channel.report("unseen", what)
            self._told.add(what)


def main(spec: str, lifeline: str = "", orders: str = "") -> None:
    """The last two are file descriptors, which Windows cannot pass."""
    requests, replies = _take_standard_streams()
    if lifeline:
        go_on_under_guard(int(lifeline), replies)
        os.set_inheritable(int(orders), False)
    channel = Channel(requests, replies)
    reporter = _Reporter(channel)
    listeners.append(reporter)
    start_listening()
    before = held_resources()
    agent = _load(spec, channel)
    if agent is None:
        return
    # A copy would lack the threads that loading started, and share the connections that it opened.
    can_be_copied = before is not None and held_resources() == before
    gc.freeze()
    channel.send("loaded", {"can_be_copied": can_be_copied, **agent.facts})
    if can_be_copied:
        with socket.socket(fileno=int(orders)) as orders_for_copies:
            reporter.channel = copy_on_demand(orders_for_copies, channel)
    _serve(agent, reporter)
    gc.unfreeze()  # or the files that the agent keeps open would never be closed, and so never written


def _take_standard_streams() -> tuple[int, int]:
    """From here on, what the agent prints goes to standard error, and standard input is empty. So it is for C code."""
    pipes = os.dup(0), os.dup(1)
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return pipes


def _load(spec: str, channel: Channel) -> FunctionAgent | FrameworkAgent | None:
    sys.path.append(str(Path.cwd()))
    try:
        named = import_named(spec)
        if framework := framework_of(named):
            return FrameworkAgent(named, framework)
        if callable(named):
            return FunctionAgent(named)
        channel.send("not an agent", type(named).__name__)
    except NoSuchName:
        channel.send("no such name")
    except Unsuited as error:
        channel.send("unsuited", str(error))
    except BaseException as error:
        channel.send("raised", raised(error))
    return None


def _serve(agent: FunctionAgent | FrameworkAgent, reporter: _Reporter) -> None:
    state = None  # what one turn does to it, the next one sees
    for request in reporter.channel.requests():
        if request["conversation"] != reporter.conversation:
            reporter.conversation, state = request["conversation"], request["state"]
        _answer(agent, request | {"state": state}, reporter.channel)


def _answer(agent: FunctionAgent | FrameworkAgent, request: dict[str, Any], channel: Channel) -> None:
    try:
        agent.answer(request, channel.send)
    except NotJson as error:
        channel.send("not json", str(error))
    except Unsuited as error:
        channel.send("unsuited", str(error))
    except BaseException as error:
        channel.send("raised" if isinstance(error, Exception) else "exited", raised(error))
