"""Which agent to run, and how to reach it."""

from dataclasses import dataclass, field
from typing import Any, Literal

Api = Literal["chat", "responses"]

DEFAULT_CONCURRENCY = 8
DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True, kw_only=True)
class AgentSettings:
    """None means not given. There is no key here, only the name of the variable that holds it."""

    name: str | None = None
    base_url: str | None = None
    model: str | None = None
    api_key_env: str | None = None
    api: Api | None = None
    parameters: dict[str, Any] = field(default_factory=dict)  # fields of the request, under their Chat names
    python: str | None = None  # module:name
    interpreter: str | None = None  # the Python that runs it
    url: str | None = None  # the user's own HTTP service
    timeout: float | None = None  # seconds without progress
    concurrency: int | None = None
