"""Chooses the agent to run: a named one, or an address and then a model from the server's own list."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from textual.screen import Screen

from reviewer.agents.settings import AgentSettings
from reviewer.agents.user_config import named_agents
from reviewer.basics.errors import UserError
from reviewer.running.endpoints import NoEndpoint, list_models, remember, resolve
from reviewer.tui.dialogs.common.form import Form
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.dialogs.common.picker import Picker
from reviewer.tui.state.session import Session

Then = Callable[[AgentSettings], Screen[Any] | None]

_HOW = (
    "Give the address of an OpenAI-compatible server:\n"
    "  llama.cpp   http://localhost:8080/v1\n"
    "  Ollama      http://localhost:11434/v1\n"
    "  OpenAI      https://api.openai.com/v1, with OPENAI_API_KEY set\n"
    "It is remembered, without any key. You can also start reviewer with --base-url and --model, or set "
    "OPENAI_BASE_URL and REVIEWER_MODEL."
)


def with_agent(session: Session, then: Then) -> Screen[Any] | None:
    """Goes straight on if an agent is set, and through the set-up if not."""
    try:
        settings = resolve(session.given)
    except NoEndpoint:
        return ServerForm(session, then, "No endpoint is set")
    return then(settings)


def agent_picker(session: Session, then: Then) -> Screen[Any]:
    agents = named_agents()
    if not agents:
        return ServerForm(session, then, "Set up an agent")

    def chosen(name: str) -> Screen[Any] | None:
        return _use(session, agents[name], then) if name else ServerForm(session, then, "Set up an agent")

    where = {
        name: each.python or each.url or f"{each.model} at {each.base_url or 'OpenAI'}" for name, each in agents.items()
    }
    return Picker(
        "Switch agent", {name: f"{name}: {place}" for name, place in where.items()} | {"": "Another server…"}, chosen
    )


class ServerForm(Form):
    def __init__(self, session: Session, then: Then, heading: str) -> None:
        given = session.given
        fields = {
            "Address": TextInput(given.base_url or os.environ.get("OPENAI_BASE_URL", ""), "http://localhost:8080/v1"),
            "Key variable": TextInput(given.api_key_env or "", "Optional: the NAME of the variable that holds the key"),
            "Model": TextInput("", "Leave empty to choose from the server's list"),
        }
        super().__init__(heading, fields, self._named, _HOW, verb="go on")
        self._session, self._then = session, then

    def action_save(self) -> None:
        if not self.values["Address"].strip():
            self.refuse("Type the server's address.")
        elif self.values["Model"].strip():
            super().action_save()
        else:
            self.refuse("Asking the server for its models…")
            self.run_worker(self._offer_models(), exclusive=True)

    def _settings(self, model: str | None) -> AgentSettings:
        address = self.values["Address"].strip()
        given = self._session.given
        key = self.values["Key variable"].strip() or None
        return replace(given, name=None, python=None, url=None, base_url=address, api_key_env=key, model=model)

    def _named(self, values: dict[str, str]) -> Screen[Any] | None:
        return _use(self._session, self._settings(values["Model"].strip()), self._then)

    async def _offer_models(self) -> None:
        settings, session, then = self._settings(None), self._session, self._then
        try:
            models = await list_models(settings)
        except UserError as error:
            self.refuse(f"{error} If the address is right, type the model's name.")
            return

        def chosen(model: str) -> Screen[Any] | None:
            return _use(session, replace(settings, model=model), then)

        self.finish(lambda: Picker("Choose a model", {model: model for model in models}, chosen, any_text=True))


def _use(session: Session, settings: AgentSettings, then: Then) -> Screen[Any] | None:
    resolved = resolve(settings)
    session.given = settings
    try:
        remember(settings)
    except UserError as error:  # it still serves for this sitting
        session.complain(error)
    return then(resolved)
