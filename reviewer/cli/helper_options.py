"""The flags that choose the helper model. The command gets them as `helper`, for `resolve_helper`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from reviewer.agents.settings import AgentSettings
from reviewer.cli.options import Decorator

_FLAGS: list[Decorator] = [
    click.option("--helper", metavar="NAME", help="The model in your config that plays the human, hunts and drafts."),
    click.option("--helper-model", metavar="NAME", help="The helper, by its name on a server."),
    click.option("--helper-base-url", metavar="URL", help="The helper's server.  [default: that of --base-url]"),
    click.option("--helper-api-key-env", metavar="NAME", help="The environment variable that holds the helper's key."),
]


def helper_options(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def with_helper(*arguments: Any, **values: Any) -> None:
        helper = AgentSettings(
            name=values.pop("helper") or None,
            model=values.pop("helper_model") or None,
            base_url=values.pop("helper_base_url") or None,
            api_key_env=values.pop("helper_api_key_env") or None,
        )
        command(*arguments, helper=helper, **values)

    decorated: Callable[..., None] = with_helper
    for flag in reversed(_FLAGS):
        decorated = flag(decorated)
    return decorated
