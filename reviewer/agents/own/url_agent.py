"""The user's own agent as an HTTP service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from reviewer.agents.answers.answer import Answer, Request
from reviewer.agents.own.own_answer import OwnReader
from reviewer.agents.settings import DEFAULT_TIMEOUT, AgentSettings
from reviewer.agents.transport.server_address import locate
from reviewer.agents.transport.server_client import ServerClient, open_client
from reviewer.agents.transport.sse import EventReader, TextReader
from reviewer.basics.records import JsonObject
from reviewer.model.live_run import LiveRun


class UrlAgent:
    def __init__(self, client: ServerClient, parameters: JsonObject) -> None:
        self._client, self._parameters = client, parameters

    async def answer(self, request: Request, live: LiveRun) -> Answer:
        return await self._client.with_retries(lambda: self._send(request, live), live, model=None)

    async def _send(self, request: Request, live: LiveRun) -> Answer:
        answer = Answer()
        reader = OwnReader(answer, plain_text=request.shape is None, in_pieces=True)
        tools = {"tools": request.tools} if request.tools else {}
        world = {"conversation": live.conversation, "state": request.state}
        body = {"messages": request.messages, **world, **tools, **self._parameters}
        events = EventReader(strict=True)

        def begin(content_type: str) -> EventReader | TextReader:
            return TextReader() if content_type.startswith("text/plain") else events

        await self._client.receive("", body, answer, reader.read, live, begin)
        if not events.unfinished:
            reader.end()
        return answer


@asynccontextmanager
async def open_url(settings: AgentSettings) -> AsyncIterator[UrlAgent]:
    address = locate(settings.url or "", settings.api_key_env, model_server=False)
    async with open_client(address, settings.timeout or DEFAULT_TIMEOUT) as client:
        yield UrlAgent(client, settings.parameters)
