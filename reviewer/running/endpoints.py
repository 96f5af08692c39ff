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
    settings = _with_gaps_filled(given)
    if settings.python:
        return settings
    if given.interpreter:
        raise UserError("--python is the interpreter for --agent-python. Give that too, such as bot:answer.")
    if settings.url:
        locate(settings.url, settings.api_key_env, model_server=False)  # refuses a bad address or key
        return settings
    return _checked_model(settings)


def _with_gaps_filled(given: AgentSettings) -> AgentSettings:
    named = user_config.named_agents().get(given.name) if given.name else None
    settings = _merged(given, named) if named else given
    if settings.python or settings.url:
        return settings
    settings = _with_environment(settings)
    return settings if named else _with_default(settings)


def _with_environment(settings: AgentSettings) -> AgentSettings:
    return replace(
        settings,
        base_url=settings.base_url or os.environ.get("OPENAI_BASE_URL", "").strip() or None,
        model=settings.model or os.environ.get("REVIEWER_MODEL", "").strip() or None,
    )


def _with_default(settings: AgentSettings) -> AgentSettings:
    """The default fills gaps only where nothing points to another server: neither an address nor a key."""
    if settings.base_url and settings.model:
        return settings
    default = user_config.default_agent()
    if default is None or _is_elsewhere(settings, default):
        return settings
    has_other_key = not settings.base_url and settings.api_key_env not in (None, default.api_key_env)
    return settings if has_other_key else _merged(settings, default)


def _checked_model(settings: AgentSettings) -> AgentSettings:
    if not settings.base_url and settings.api_key_env not in (None, "OPENAI_API_KEY"):
        raise UserError(f"That key needs an address to go to. Give --base-url, which for OpenAI is {OPENAI_URL}.")
    if not (settings.base_url or os.environ.get("OPENAI_API_KEY")):
        raise NoEndpoint("endpoint")
    if not settings.model:
        raise NoEndpoint("model")
    base_url = settings.base_url or OPENAI_URL
    locate(base_url, settings.api_key_env)  # refuses a bad address or key
    return replace(settings, base_url=base_url)


def _merged(given: AgentSettings, saved: AgentSettings) -> AgentSettings:
    """Fills the gaps in `given`. A saved key goes only to the address that it was saved with."""
    if _is_elsewhere(given, saved):
        saved = replace(saved, base_url=None, python=None, interpreter=None, url=None, api_key_env=None)
    if given.model and given.model != saved.model:
        saved = replace(saved, name=None)
    chosen = {key: value for key, value in vars(given).items() if value is not None}
    chosen["parameters"] = saved.parameters | given.parameters
    return replace(saved, **chosen)


def _is_elsewhere(given: AgentSettings, saved: AgentSettings) -> bool:
    """Whether `given` names another place, or names a model where the saved agent is the user's own code."""
    if place := _place_of(given):
        return not same_url(place, _place_of(saved))
    return bool(given.model and (saved.python or saved.url))


def _place_of(settings: AgentSettings) -> str:
    return settings.python or settings.url or settings.base_url or ""


def remember(settings: AgentSettings) -> None:
    """Makes this the default, and a named agent. No key is written, and a UserError then says what was left out."""
    if left_out := user_config.remember(settings):
        raise UserError(f"The agent is remembered without the key in {', '.join(left_out)}. Give that each time.")


async def list_models(settings: AgentSettings) -> list[str]:
    """The server's own list. Raises UserError with the reason if there is none."""
    from reviewer.agents.models.catalogue import model_names

    return await model_names(settings)
