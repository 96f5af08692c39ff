"""A model behind an OpenAI-compatible endpoint."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from reviewer.agents.answers.answer import Answer, Request
from reviewer.agents.answers.finish import Ending, ending_of
from reviewer.agents.failures import NoAnswer, ServerError
from reviewer.agents.models import chat_api, responses_api
from reviewer.agents.models.dialect import Dialect
from reviewer.agents.models.ignored_parameters import ignored_at
from reviewer.agents.models.sent_back import answers_in
from reviewer.agents.settings import DEFAULT_TIMEOUT, AgentSettings
from reviewer.agents.transport import diagnosis
from reviewer.agents.transport.crowding import CallLimit
from reviewer.agents.transport.server_address import OPENAI_URL, locate
from reviewer.agents.transport.server_client import ServerClient, open_client
from reviewer.agents.transport.sse import EventReader
from reviewer.basics.records import JsonObject
from reviewer.model.live_run import LiveRun
from reviewer.model.transcript import text_of

HEAD_START_SECONDS = 2  # the longest that other calls wait for the first one

_REJECTIONS = (None, 400, 403, 404, 415, 422, 500, 501)  # statuses that may mean "not in this dialect"


class ChatModel:
    def __init__(self, settings: AgentSettings, client: ServerClient) -> None:
        self._model = settings.model or ""
        self._parameters = settings.parameters
        self._client = client
        limit_key = "max_completion_tokens" if client.address.hosted else "max_tokens"
        self._dialect = Dialect(api=settings.api or "chat", limit_key=limit_key)
        self._has_answered = False
        self._calls = CallLimit()
        self._first_call: asyncio.Event | None = None

    async def answer(self, request: Request, live: LiveRun) -> Answer:
        """Raises NoAnswer or Fatal."""
        if self._first_call is None:
            self._first_call = asyncio.Event()
        elif not self._first_call.is_set():
            # One call finds out what the server accepts, and whether it takes the key, for all of them.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._first_call.wait(), HEAD_START_SECONDS)
        earlier = answers_in(live)
        ask = partial(self._negotiate, replace(request, earlier=earlier), live)
        try:
            answer = await self._client.with_retries(lambda: self._calls.call(ask, live), live, self._model)
        except NoAnswer:
            self._first_call.set()
            raise
        self._first_call.set()
        earlier[len(request.messages)] = answer
        return answer

    async def _negotiate(self, request: Request, live: LiveRun) -> Answer:
        """Asks in the best way that the server has not yet rejected."""
        dialect = self._dialect
        rejected: list[JsonObject] = []
        guesses = dialect.guesses()
        while True:
            try:
                answer = await self._send(request, dialect, live)
            except ServerError as error:
                if live.arriving or error.status not in _REJECTIONS:
                    raise
                rejected.append(self._body(request, dialect))
                simpler = self._as_complaint_asks(error, request, dialect, rejected)
                if simpler is None:
                    simpler = self._next_guess(error, request, guesses, rejected)
                if simpler is None:
                    raise
                dialect = simpler
            else:
                if rejected:
                    self._dialect = dialect
                self._has_answered = True
                return answer

    def _as_complaint_asks(
        self, error: ServerError, request: Request, dialect: Dialect, rejected: list[JsonObject]
    ) -> Dialect | None:
        """Other calls take it up at once, unless `dialect` was only a guess or another call has moved on."""
        simpler = dialect.after(error.clues, rejected[-1])
        if simpler is None or self._body(request, simpler) in rejected:
            return None
        if dialect is self._dialect:
            self._dialect = simpler
        return simpler

    def _next_guess(
        self, error: ServerError, request: Request, guesses: Iterator[Dialect], rejected: list[JsonObject]
    ) -> Dialect | None:
        """Only for a bad request with no known cause, from a server that has not yet accepted any."""
        if self._has_answered or error.status not in (400, 422):
            return None
        if diagnosis.final_error(error, self._client.address, self._model):
            return None
        return next((guess for guess in guesses if self._body(request, guess) not in rejected), None)

    async def _send(self, request: Request, dialect: Dialect, live: LiveRun) -> Answer:
        body, answer = self._body(request, dialect), Answer()
        reader = chat_api.ChatReader(answer) if dialect.api == "chat" else responses_api.ResponsesReader(answer)

        def begin(_content_type: str) -> EventReader:
            if self._first_call and not self._first_call.is_set():
                self._dialect = dialect
                self._first_call.set()
            return EventReader()

        try:
            await self._client.receive(self._path(dialect), body, answer, reader.read, live, begin)
        except ServerError as error:
            if ending_of(error.code) not in (Ending.OFF_SCHEMA, Ending.BAD_TOOL_CALL):
                raise
            _take_rejected(answer, error)
        if answer.fault:
            live.arriving = answer.arriving  # even an empty answer is the last message of an invalid run
        answer.details = self._details(request, dialect, answer)
        return answer

    def _path(self, dialect: Dialect) -> str:
        if dialect.api == "responses":
            return responses_api.PATH
        address = self._client.address
        if "api-version" in address.query and address.url.endswith("/openai"):  # Azure's older API
            return f"deployments/{quote(self._model, safe='')}/{chat_api.PATH}"
        return chat_api.PATH

    def _details(self, request: Request, dialect: Dialect, answer: Answer) -> JsonObject:
        """How the answer was asked for, and where that differs from what the user set."""
        details: JsonObject = {"api": dialect.api}
        if request.shape:
            details["format"] = self._fitted(request, dialect).format
        if _looks_cut(request, answer.input_tokens):
            details["prompt_cut"] = True
        ignored = ignored_at(self._client.address.url, reasoned=bool(answer.arriving.reasoning))
        if left_out := dialect.without | ignored.intersection(self._parameters):
            details["left_out"] = sorted(left_out)
        if self._calls.limit:
            details["calls_at_once"] = self._calls.limit
        return details

    def _body(self, request: Request, dialect: Dialect) -> JsonObject:
        body = chat_api.body if dialect.api == "chat" else responses_api.body
        return body(self._model, self._parameters, request, self._fitted(request, dialect))

    def _fitted(self, request: Request, dialect: Dialect) -> Dialect:
        # On vLLM and its like, a response format silently stops the model from calling tools.
        return replace(dialect, format="prompt") if request.tools and not self._client.address.hosted else dialect


def _take_rejected(answer: Answer, error: ServerError) -> None:
    """Groq checks an answer itself, and sends one that fails inside an error. The fault is the agent's."""
    text = text_of(error.failed_generation, parts=False)
    if text.startswith("max completion tokens reached"):  # Groq's words, in place of the model's
        answer.finish = "length"
        return
    answer.finish = error.code
    if text:
        answer.arriving.content[:] = [text]


def _looks_cut(request: Request, tokens_read: int | None) -> bool:
    """Ollama drops what does not fit its context, and says nothing. Text has about four characters to a token."""
    if not tokens_read or tokens_read < 1000:  # no context is that small
        return False
    return sum(len(text_of(message.get("content"))) for message in request.messages) > 7 * tokens_read


@asynccontextmanager
async def open_model(settings: AgentSettings) -> AsyncIterator[ChatModel]:
    address = locate(settings.base_url or OPENAI_URL, settings.api_key_env)
    async with open_client(address, settings.timeout or DEFAULT_TIMEOUT) as client:
        yield ChatModel(settings, client)
