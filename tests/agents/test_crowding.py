"""A server whose calls share one context."""

import asyncio
import threading
import time

import pytest

from reviewer.agents.models.ask import open_asker
from reviewer.agents.settings import AgentSettings
from tests.support.server import Reply, chunk, default_reply, error

FULL = error(500, "Context size has been exceeded.", code=500, type="server_error")
FULL_MID_STREAM = Reply(events=[chunk(content='{"prof'), FULL.json])


class SharedContext:
    """Fails every open call when more are open than fit, as llama.cpp does."""

    def __init__(self, fits, failure):
        self.fits, self.failure = fits, failure
        self._open = []
        self._lock = threading.Lock()

    def __call__(self, request):
        overflowed = threading.Event()
        with self._lock:
            self._open.append(overflowed)
            if len(self._open) > self.fits:
                for call in self._open:
                    call.set()
        time.sleep(0.1)
        with self._lock:
            self._open.remove(overflowed)
        return self.failure if overflowed.is_set() else default_reply(request)


@pytest.mark.parametrize(("fits", "failure"), [(1, FULL), (2, FULL_MID_STREAM), (1, error(400, "KV cache is full"))])
def test_fewer_calls_are_made_at_once_and_no_run_fails(reviewer, suite, server, stored, fits, failure):
    server.reply = SharedContext(fits, failure)
    reviewer("run", suite, "--runs", 3, *server.flags)
    runs = stored()
    assert [run.status for run in runs] == ["complete"] * 9
    assert all(len(run.messages) == 1 + 2 * len(run.turns) for run in runs)
    assert runs[-1].details["calls_at_once"] <= fits


def test_a_call_that_fails_alone_is_too_long(reviewer, suite, server, stored):
    server.reply = lambda request: FULL if "table." in request.said else default_reply(request)
    reviewer("run", suite, "--runs", 3, *server.flags, code=3)
    failed = [run for run in stored() if run.status == "failed"]
    assert [run.case for run in failed] == ["easy"] * 3
    assert all("too long" in run.error for run in failed)


async def test_the_judge_and_the_drafts_make_room_too(server):
    server.reply = SharedContext(1, FULL)
    schema = {"type": "object", "properties": {"why": {"type": "string"}}, "required": ["why"]}
    async with open_asker(AgentSettings(base_url=server.url, model="fake")) as asker:
        answers = await asyncio.gather(*(asker.ask([{"role": "user", "content": "Why?"}], schema) for _ in range(6)))
    assert (answers, asker.details["calls_at_once"]) == ([{"why": ""}] * 6, 1)
