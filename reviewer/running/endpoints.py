"""Works out which agent the user means, from flags, the environment and their own config."""

import os
from dataclasses import replace

from reviewer.agents import user_config
from reviewer.agents.settings import AgentSettings
from reviewer.agents.transport.server_address import OPENAI_URL, locate, same_url
from reviewer.basics.errors import UserError


class NoEndpoint(UserError):
    def __init__(self, missing: str) -> None:
        super().__init__(
            f"No {missing} is set. For a local server, give --base-url and --model (or set OPENAI_BASE_URL and "
            "REVIEWER_MODEL), such as --base-url http://localhost:11434/v1 --model llama3.2. "
            "For OpenAI, set OPENAI_API_KEY and give --model."
        )


def resolve(given: AgentSettings) -> AgentSettings:
    """Flags come first, then the named agent that they choose, then the environment, then the remembered default."""
    if given.python and given.url:
        raise UserError("Give --agent-python or --agent-url, not both.")
    named = user_config.named_agents().get(given.name) if given.name else None
    settings = _over(given, named) if named else given
    if not (settings.python or settings.url):
        settings = replace(
            settings,
            base_url=settings.base_url or os.environ.get("OPENAI_BASE_URL", "").strip() or None,
            model=settings.model or os.environ.get("REVIEWER_MODEL", "").strip() or None,
        )
        if not named and not (settings.base_url and settings.model) and (default := user_config.default_agent()):
            settings = _over(settings, default, same_server_only=True)
    if settings.python:
        return settings
    if settings.url:
        locate(settings.url, settings.api_key_env, model_server=False)
        return settings
    if not settings.base_url and settings.api_key_env not in (None, "OPENAI_API_KEY"):
        raise UserError(f"That key needs an address to go to. Give --base-url, which for OpenAI is {OPENAI_URL}.")
    if not (settings.base_url or os.environ.get("OPENAI_API_KEY")):
        raise NoEndpoint("endpoint")
    if not settings.model:
        raise NoEndpoint("model")
    settings = replace(settings, base_url=settings.base_url or OPENAI_URL)
    locate(settings.base_url or "", settings.api_key_env)
    return settings


def _over(top: AgentSettings, saved: AgentSettings, same_server_only: bool = False) -> AgentSettings:
    """Fills the gaps in `top`. A saved key goes only to the address that it was saved with."""
    where, saved_where = top.python or top.url or top.base_url, saved.python or saved.url or saved.base_url
    moved = bool(where and not same_url(where, saved_where or ""))
    if saved.python or saved.url:
        moved |= bool(top.model and not where)
    other_key = not where and top.api_key_env not in (None, saved.api_key_env)
    if same_server_only and (moved or other_key):
        return top
    if moved:
        saved = replace(saved, base_url=None, python=None, url=None, api_key_env=None)
    if top.model and top.model != saved.model:
        saved = replace(saved, name=None)
    chosen = {key: value for key, value in vars(top).items() if value is not None}
    chosen["parameters"] = saved.parameters | top.parameters
    return replace(saved, **chosen)


def remember(settings: AgentSettings) -> None:
    """Makes this the default, and a named agent. No key is written, and a UserError then says what was left out."""
    if left_out := user_config.remember(settings):
        raise UserError(f"The agent is remembered without the key in {', '.join(left_out)}. Give that each time.")


async def list_models(settings: AgentSettings) -> list[str]:
    """The server's own list. Raises UserError with the reason if there is none."""
    from reviewer.agents.models.catalogue import model_names

    return await model_names(settings)
