"""The flags that choose an agent. Each decorator passes them to the command as `given`, an AgentSettings."""

import json
import math
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from reviewer.agents.settings import DEFAULT_TIMEOUT, AgentSettings
from reviewer.cli.options import Decorator

_PARAMETERS = ("temperature", "seed", "max_tokens", "reasoning_effort")
_RESERVED_FIELDS = ("model", "messages", "input", "stream", "tools")


def _finite(_context: object, _option: object, number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise click.BadParameter("give a number.")
    return number


def _extra_body(_context: object, _option: object, text: str | None) -> dict[str, Any]:
    try:
        extra = json.loads(text or "{}")
        json.dumps(extra, allow_nan=False)  # refuses NaN and Infinity, which json.loads lets through
    except (ValueError, RecursionError):
        extra = None
    if not isinstance(extra, dict):
        raise click.BadParameter("""give a JSON object, such as '{"top_p": 0.9}'.""")
    if taken := [key for key in _RESERVED_FIELDS if key in extra]:
        raise click.BadParameter(f"`{taken[0]}` cannot be set here.")
    return extra


_MODEL_FLAGS: list[Decorator] = [
    click.option("--base-url", metavar="URL", help="An OpenAI-compatible server.  [default: OPENAI_BASE_URL]"),
    click.option("--model", metavar="NAME", help="The model to call.  [default: REVIEWER_MODEL]"),
    click.option("--api-key-env", metavar="NAME", help="The environment variable that holds the key."),
    click.option("--api", type=click.Choice(["chat", "responses"], case_sensitive=False), help="[default: chat]"),
    click.option("--temperature", type=click.FloatRange(min=0), callback=_finite, metavar="X", help="For sampling."),
    click.option("--seed", type=int, metavar="N", help="For sampling."),
    click.option("--max-tokens", type=click.IntRange(min=1), metavar="N", help="The most tokens in one answer."),
    click.option("--reasoning-effort", metavar="LEVEL", help="Such as low, medium or high."),
    click.option("--extra-body", callback=_extra_body, metavar="JSON", help="More fields for each request."),
    click.option(
        "--timeout",
        type=click.FloatRange(min=0, min_open=True),
        callback=_finite,
        metavar="SECONDS",
        help=f"Give up on an answer that makes no progress for this long.  [default: {DEFAULT_TIMEOUT:g}]",
    ),
]
_AGENT_FLAGS: list[Decorator] = [
    click.option("--agent", "name", metavar="NAME", help="An agent from your config, or a name for this one."),
    click.option(
        "--agent-python",
        "python",
        metavar="MODULE:NAME",
        help="Your own agent: a function, or an agent of the OpenAI Agents SDK, LangGraph or Pydantic AI.",
    ),
    click.option(
        "--python",
        "interpreter",
        metavar="PATH",
        help="The Python that runs it.  [default: the active environment, else ./.venv, else reviewer's own]",
    ),
    click.option("--agent-url", "url", metavar="URL", help="Your own agent, as an HTTP service."),
]


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """For commands that only ask a model."""
    return _with_settings_flags(command, _MODEL_FLAGS, ["base_url", "model", "api_key_env", "api", "timeout"])


def agent_options(command: Callable[..., None]) -> Callable[..., None]:
    names = [field.name for field in fields(AgentSettings) if field.name not in ("parameters", "concurrency")]
    return _with_settings_flags(command, [*_MODEL_FLAGS, *_AGENT_FLAGS], names)


def _with_settings_flags(command: Callable[..., None], flags: list[Decorator], names: list[str]) -> Callable[..., None]:
    """Adds the flags, and hands the command one AgentSettings in place of their values. `names` are its fields."""

    @wraps(command)
    def with_settings(*arguments: Any, **values: Any) -> None:
        parameters = values.pop("extra_body")
        for name in _PARAMETERS:
            value = values.pop(name)
            if value is not None:
                parameters[name] = value
        given = AgentSettings(parameters=parameters, **{name: values.pop(name) or None for name in names})
        command(*arguments, given=given, **values)

    decorated: Callable[..., None] = with_settings
    for flag in reversed(flags):
        decorated = flag(decorated)
    return decorated
