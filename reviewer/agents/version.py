"""What makes one agent version differ from another."""

from typing import Any

from reviewer.agents.own.python_module import source_of
from reviewer.agents.settings import AgentSettings
from reviewer.agents.system_prompt import prompt_hash
from reviewer.agents.transport.server_address import plain_query, without_credentials
from reviewer.basics.credentials import without_keys
from reviewer.basics.records import JsonObject, digest
from reviewer.model.run import AgentVersion
from reviewer.model.suite import Suite, Tool


def version_of(suite: Suite, settings: AgentSettings) -> AgentVersion:
    """A model is the same at any address and under any name. Stored runs hold this hash: never change its recipe."""
    parameters, told = _plain(settings.parameters), prompt_hash(suite)
    source, model = _source_and_model(settings)
    own: list[object] = []
    if settings.python:
        own = [source, settings.name, source_of(settings.python)]
    elif settings.url:
        own = [source, settings.name, plain_query(settings.url)]
    return AgentVersion(
        version=digest(model, parameters, told, *own),
        name=settings.name or model,
        model=model,
        source=source,
        parameters=without_keys(parameters),
        tools=offered(suite.tools),
        brief=told,
    )


def identity_of(settings: AgentSettings) -> str:
    """What stays the same over all the versions of one agent. Stored lines hold this hash too."""
    source, model = _source_and_model(settings)
    return digest(source, model, None if source == "model" else settings.name, plain_query(settings.url or ""))


def _source_and_model(settings: AgentSettings) -> tuple[str, str]:
    if settings.python:
        return "python", settings.python
    return ("url", without_credentials(settings.url)) if settings.url else ("model", settings.model or "")


def offered(tools: list[Tool]) -> list[JsonObject]:
    return [{"type": "function", "function": tool.model_dump(exclude={"result"})} for tool in tools]


def _plain(parameters: JsonObject) -> dict[str, Any]:
    """A temperature of 1 from a file and of 1.0 from a flag are the same."""
    return {key: int(v) if isinstance(v, float) and v.is_integer() else v for key, v in parameters.items()}
