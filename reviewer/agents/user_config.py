"""The user's own agents. They write agents.yaml, and the app writes remembered.json, so no comment is ever lost."""

import json
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from platformdirs import user_config_path
from pydantic import TypeAdapter, ValidationError

from reviewer.agents.settings import AgentSettings
from reviewer.agents.transport.server_address import check_key_name, without_credentials
from reviewer.basics import disk
from reviewer.basics.credentials import keys_in, without_keys
from reviewer.basics.errors import NotSaved, UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import decode, nearest, one_line

FORMAT = 1
WRITTEN, REMEMBERED = "agents.yaml", "remembered.json"

_KEYS = [field.name for field in fields(AgentSettings) if field.name != "name"]


class _Config(NamedTuple):
    agents: dict[str, AgentSettings]
    default: str | None


def folder() -> Path:
    return user_config_path("reviewer", appauthor=False)


def named_agents() -> dict[str, AgentSettings]:
    return _read(REMEMBERED).agents | _read(WRITTEN).agents


def default_agent() -> AgentSettings | None:
    """The one last chosen in the app, else the one that agents.yaml names."""
    name = _read(REMEMBERED).default or _read(WRITTEN).default
    return named_agents().get(name) if name else None


def remember(settings: AgentSettings) -> list[str]:
    """Returns the names of the parameters that held a key, and so were not remembered, or not in full."""
    if settings.api_key_env:
        check_key_name(settings.api_key_env)
    settings = _without_url_credentials(settings)
    name = settings.name or settings.python or settings.url or settings.model or "default"
    agents = _read(REMEMBERED).agents
    if name not in _read(WRITTEN).agents:
        agents[name] = settings
    _write(name, agents)
    return _parameters_with_keys(agents.values())


def _without_url_credentials(settings: AgentSettings) -> AgentSettings:
    base_url = without_credentials(settings.base_url) if settings.base_url else None
    url = without_credentials(settings.url) if settings.url else None
    return replace(settings, base_url=base_url, url=url)


def _parameters_with_keys(agents: Iterable[AgentSettings]) -> list[str]:
    return sorted({name for agent in agents for name, value in agent.parameters.items() if keys_in({name: value})})


def _write(default: str, agents: dict[str, AgentSettings]) -> None:
    entries = {key: _entry(agent) for key, agent in agents.items()}
    path = folder() / REMEMBERED
    text = json.dumps({"format": FORMAT, "default": default, "agents": entries}, indent=2) + "\n"
    try:
        disk.make_folder(path.parent)
        disk.write_whole(path, [text.encode()])
    except OSError as error:
        raise NotSaved(path, error) from error


def _entry(agent: AgentSettings) -> JsonObject:
    given = vars(agent) | {"name": None, "parameters": _keyless(agent.parameters, without_keys(agent.parameters))}
    return {key: value for key, value in given.items() if value}


def _keyless(parameters: JsonObject, cleaned: JsonObject) -> JsonObject:
    """Leaves out each value that holds a key. A placeholder in its place would be sent to the server."""
    kept = {}
    for name, value in parameters.items():
        if value == cleaned[name]:
            kept[name] = value
        elif isinstance(value, dict) and (rest := _keyless(value, cleaned[name])):
            kept[name] = rest
    return kept


def _read(file_name: str) -> _Config:
    path = folder() / file_name
    try:
        text = decode(path.read_bytes())
        if file_name == REMEMBERED:
            return _config(json.loads(text))  # its default may be an agent of the other file
        config = _config(yaml.safe_load(text))
        if config.default and config.default not in config.agents:
            raise ValueError(f"the default, {config.default!r}, is not among the agents")
        return config
    except (FileNotFoundError, NotADirectoryError):
        return _Config({}, None)
    except yaml.MarkedYAMLError as error:
        # Only the place is given: the line itself might hold a key.
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{path}{line}: this is not valid YAML ({error.problem}).") from None
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise UserError(f"{path}: {one_line(str(error), 300)}.") from None


def _config(document: Any) -> _Config:
    document = _mapping(document, "the file")
    _check_keys(document, ["format", "default", "agents"], "the file")
    if document.get("format", FORMAT) != FORMAT:
        raise ValueError(f"it is in format {document['format']}, and this version reads {FORMAT}. Upgrade reviewer")
    agents = {name: _agent(name, entry) for name, entry in _mapping(document.get("agents"), "`agents`").items()}
    default = document.get("default")
    return _Config(agents, None if default is None else str(default))


def _agent(name: str, entry: Any) -> AgentSettings:
    entry = _mapping(entry, f"agent {name}")
    _check_keys(entry, _KEYS, f"agent {name}")
    try:
        settings = TypeAdapter(AgentSettings).validate_python({**entry, "name": name})
        json.dumps(settings.parameters, allow_nan=False)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"`{first['loc'][0]}` of agent {name}: {first['msg']}") from None
    except (TypeError, ValueError):
        raise ValueError(f"`parameters` of agent {name} must be JSON values. Put a date in quotes") from None
    if any(number is not None and not number > 0 for number in (settings.timeout, settings.concurrency)):
        raise ValueError(f"`timeout` and `concurrency` of agent {name} must be above 0")
    return settings


def _mapping(value: Any, what: str) -> JsonObject:
    if not isinstance(value, dict | None):
        raise ValueError(f"{what} must be keys with values")
    return {str(key): member for key, member in (value or {}).items()}


def _check_keys(entry: JsonObject, known: list[str], what: str) -> None:
    for key in entry.keys() - known:
        near = nearest(key, known)
        hint = f"Did you mean `{near}`" if near else f"It may have: {', '.join(known)}"
        raise ValueError(f"{what} has an unknown key `{key}`. {hint}")
