"""Chooses the agent to run: a named one, or an address and then a model from the server's own list."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from textual import on, work
from textual.message import Message
from textual.screen import Screen

from reviewer.agents.settings import AgentSettings
from reviewer.agents.user_config import named_agents
from reviewer.basics.errors import UserError
from reviewer.running.endpoints import NoEndpoint, list_models, remember, resolve
from reviewer.tui.dialogs.common.dialog import NextScreen
from reviewer.tui.dialogs.common.form import Form
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.dialogs.common.picker import Picker
from reviewer.tui.state.session import Session

UseAgent = Callable[[AgentSettings], NextScreen]

_HOW = (
    "Give the address of an OpenAI-compatible server:\n"
    "  llama.cpp   http://localhost:8080/v1\n"
    "  Ollama      http://localhost:11434/v1\n"
    "  OpenAI      https://api.openai.com/v1, with OPENAI_API_KEY set\n"
    "It is remembered, without any key. You can also start reviewer with --base-url and --model, or set "
    "OPENAI_BASE_URL and REVIEWER_MODEL."
)


def with_agent(session: Session, then: UseAgent) -> NextScreen:
    """Goes straight on if an agent is set, and through the set-up if not."""
    try:
        settings = resolve(session.agent_settings)
    except NoEndpoint:
        return _agent_form(session, then, "First, set up an agent")
    return then(settings)


def agent_picker(session: Session, then: UseAgent) -> Screen[Any]:
    agents = named_agents()
    if not agents:
        return _agent_form(session, then, "Set up an agent")

    def chosen(name: str) -> NextScreen:
        if not name:
            return _agent_form(session, then, "Set up an agent")
        agent = agents[name]
        if agent.python and not agent.interpreter:
            agent = replace(agent, interpreter=session.agent_settings.interpreter)  # from --python
        return _use(session, agent, then)

    options = {name: f"{name}: {_where(settings)}" for name, settings in agents.items()}
    return Picker("Switch agent", options | {"": "Another server…"}, chosen)


def _agent_form(session: Session, then: UseAgent, heading: str) -> "ServerForm":
    return ServerForm(session.agent_settings, lambda settings: _use(session, settings, then), heading, _HOW)


def _where(settings: AgentSettings) -> str:
    return settings.python or settings.url or f"{settings.model} at {settings.base_url or 'OpenAI'}"


class ServerForm(Form):
    @dataclass
    class ModelsListed(Message):
        settings: AgentSettings
        models: list[str]

    @dataclass
    class ListingFailed(Message):
        error: UserError

    def __init__(self, given: AgentSettings, use: UseAgent, heading: str, note: str) -> None:
        fields = {
            "Address": TextInput(given.base_url or os.environ.get("OPENAI_BASE_URL", ""), "http://localhost:8080/v1"),
            "Key variable": TextInput(given.api_key_env or "", "Optional: the NAME of the variable that holds the key"),
            "Model": TextInput("", "Leave empty to choose from the server's list"),
        }
        super().__init__(heading, fields, self._use_typed_model, note, verb="go on")
        self._given, self._use_settings = given, use

    def action_save(self) -> None:
        if not self.values["Address"].strip():
            self.refuse("Type the server's address.")
        elif self.values["Model"].strip():
            super().action_save()
        else:
            self.refuse("Asking the server for its models…")
            self._list_models(self._settings(None))

    def _settings(self, model: str | None) -> AgentSettings:
        address = self.values["Address"].strip()
        key = self.values["Key variable"].strip() or None
        no_own_agent = replace(self._given, name=None, python=None, interpreter=None, url=None)
        return replace(no_own_agent, base_url=address, api_key_env=key, model=model)

    def _use_typed_model(self, values: dict[str, str]) -> NextScreen:
        return self._use_settings(self._settings(values["Model"].strip()))

    @work(exclusive=True, description="listing models")
    async def _list_models(self, settings: AgentSettings) -> None:
        try:
            self.post_message(self.ModelsListed(settings, await list_models(settings)))
        except UserError as error:
            self.post_message(self.ListingFailed(error))

    @on(ListingFailed)
    def ask_for_a_name(self, failed: ListingFailed) -> None:
        self.refuse(f"{failed.error} If the address is right, type the model's name.")

    @on(ModelsListed)
    def offer_models(self, listed: ModelsListed) -> None:
        def chosen(model: str) -> NextScreen:
            return self._use_settings(replace(listed.settings, model=model))

        self.finish(lambda: Picker("Choose a model", {model: model for model in listed.models}, chosen, any_text=True))


def _use(session: Session, settings: AgentSettings, then: UseAgent) -> NextScreen:
    resolved = resolve(settings)
    session.agent_settings = settings
    try:
        remember(settings)
    except UserError as error:  # it is still used until the app closes
        session.complain(error)
    return then(resolved)
