"""The pipes to reviewer. Each line on them is JSON: a kind, and a value."""

import json
import os
import threading
import time
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

SECONDS_TO_EXIT = 2  # for the agent's own clean-up, once there is no more work


class NotJson(Exception):
    """The agent gave something that cannot be sent."""


def line_of(kind: str, value: Any = None) -> bytes:
    try:
        return json.dumps([kind, value], default=_as_data).encode() + b"\n"
    except (TypeError, ValueError, RecursionError) as error:
        raise NotJson(str(error)) from None


def _as_data(value: Any) -> Any:
    if not hasattr(value, "model_dump"):
        raise TypeError(f"it gave a {type(value).__name__}")
    data = value.model_dump(mode="json")
    if type(value).__name__.endswith("Delta"):
        data.pop("role", None)  # with a role, a piece of a message would pass for a whole one
    return data


class Channel:
    def __init__(self, requests: int, replies: int) -> None:
        self.pipes = (requests, replies)
        self._owner = os.getpid()
        self._is_open = True
        self._sending = threading.RLock()
        self._requests: SimpleQueue[Any] = SimpleQueue()
        self._receipts: SimpleQueue[None] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def requests(self) -> Iterator[Any]:
        return iter(self._requests.get, None)

    def send(self, kind: str, value: Any = None) -> None:
        unsent = memoryview(line_of(kind, value))
        with self._sending:
            while unsent:
                unsent = unsent[os.write(self.pipes[1], unsent) :]

    def report(self, kind: str, value: Any) -> None:
        """Returns once reviewer has taken note. Any thread may call it, but a process that the agent forked cannot."""
        if self._is_open and os.getpid() == self._owner:
            with self._sending:
                self.send(kind, value)
                self._receipts.get()

    def _listen(self) -> None:
        for line in os.fdopen(self.pipes[0], "rb", closefd=False):
            kind, value = json.loads(line)
            (self._receipts if kind == "noted" else self._requests).put(value)
        self._is_open = False
        self._receipts.put(None)
        self._requests.put(None)
        time.sleep(SECONDS_TO_EXIT)
        os._exit(0)
