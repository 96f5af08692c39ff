"""Opens whichever kind of agent the settings name."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from reviewer.agents.conversation import Agent
from reviewer.agents.models.chat_model import open_model
from reviewer.agents.own.python_agent import PythonAgent
from reviewer.agents.own.python_module import load
from reviewer.agents.own.url_agent import open_url
from reviewer.agents.settings import DEFAULT_TIMEOUT, AgentSettings
from reviewer.model.suite import Suite


@asynccontextmanager
async def open_agent(suite: Suite, settings: AgentSettings, store: Path, fresh: bool = False) -> AsyncIterator[Agent]:
    """`store` is the folder of runs and verdicts. `fresh` loads a Python agent anew, even if no change was seen."""
    if spec := settings.python:
        function, watch = await asyncio.to_thread(load, spec, store, fresh)
        with watch.watching():
            yield Agent(suite, PythonAgent(function, settings.parameters, settings.timeout or DEFAULT_TIMEOUT), watch)
    else:
        open_responder = open_url if settings.url else open_model
        async with open_responder(settings) as responder:
            yield Agent(suite, responder)
