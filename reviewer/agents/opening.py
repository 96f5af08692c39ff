"""Opens whichever kind of agent the settings name."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from reviewer.agents.conversation import Agent
from reviewer.agents.models.chat_model import open_model
from reviewer.agents.own.python_agent import PythonAgent
from reviewer.agents.own.url_agent import open_url
from reviewer.agents.settings import AgentSettings
from reviewer.model.suite import Suite


@asynccontextmanager
async def open_agent(suite: Suite, settings: AgentSettings, store: Path) -> AsyncIterator[Agent]:
    """`store` is the folder of runs and verdicts."""
    if settings.python:
        async with aclosing(PythonAgent(settings.python, settings, store)) as python:
            await python.load()
            yield Agent(suite, python, python)
    else:
        open_responder = open_url if settings.url else open_model
        async with open_responder(settings) as responder:
            yield Agent(suite, responder)
