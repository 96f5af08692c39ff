"""Where requests go, and which credentials may go with them."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from reviewer.basics.credentials import keys_in
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject

OPENAI_URL = "https://api.openai.com/v1"

_AZURE_HOSTS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com", ".openai.azure.us")
_HARMLESS_QUERY = ("api-version",)
_CREDENTIAL = re.compile("key|token|secret|pass|sig|auth|code|credential", re.IGNORECASE)


@dataclass(frozen=True)
class ServerAddress:
    url: str  # without credentials or a query, so that it can be shown
    query: dict[str, str] = field(repr=False)
    headers: dict[str, str] = field(repr=False)  # credentials
    secrets: tuple[str, ...] = field(repr=False)
    key_env: str | None  # the variable whose key is sent
    own: bool  # the user's OPENAI_* variables are meant for this address
    hosted: bool  # OpenAI or Azure
    model_server: bool  # not the user's own service

    def hiding_keys_in(self, body: JsonObject) -> "ServerAddress":
        """With the keys among a request's parameters, such as those of --extra-body, as secrets too."""
        parameters = {name: value for name, value in body.items() if name not in ("messages", "input")}
        return replace(self, secrets=tuple({*self.secrets, *keys_in(parameters)}))


def locate(url: str, api_key_env: str | None, *, model_server: bool = True) -> ServerAddress:
    """OPENAI_API_KEY goes only to OpenAI or to OPENAI_BASE_URL. Any other address gets a key only by name."""
    check_url(url)
    parts = urlsplit(url.strip())
    host, query = parts.hostname or "", dict(parse_qsl(parts.query))
    dated = model_server and "api-version" in query  # Azure's older API
    azure = dated or host.endswith(_AZURE_HOSTS)
    openai = parts.scheme == "https" and (host == "api.openai.com" or host.endswith(".api.openai.com"))
    own = model_server and (openai or same_url(url, os.environ.get("OPENAI_BASE_URL", "")))
    key_env = api_key_env or ("OPENAI_API_KEY" if own and (openai or os.environ.get("OPENAI_API_KEY")) else None)
    secrets = [value for name, value in query.items() if value and _is_credential(name, value)]
    headers = {}
    if parts.username or parts.password:
        login = unquote(parts.username or ""), unquote(parts.password or "")
        headers["Authorization"] = "Basic " + b64encode(":".join(login).encode()).decode()
        secrets += [login[1] or login[0], headers["Authorization"].removeprefix("Basic ")]
    if key_env:
        key = _key(key_env)
        headers |= {"api-key": key} if dated else {"Authorization": f"Bearer {key}"}
        secrets.append(key)
    if own:
        secrets += [value.split()[-1] for value in custom_headers().values() if value]
    path = parts.path
    if model_server:
        path = path.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
        path = path or ("/openai" if dated else "/openai/v1" if azure else "/v1" if openai else "")
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
    return ServerAddress(shown, query, headers, tuple(secrets), key_env, own, openai or azure, model_server)


def check_url(url: str) -> None:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.strip().isprintable() or " " in url.strip():
        raise UserError("That is not a usable address. Write it in full, such as http://localhost:11434/v1.")


def without_credentials(url: str) -> str:
    parts = urlsplit(url.strip())
    query = urlencode([pair for pair in parse_qsl(parts.query) if pair[0] in _HARMLESS_QUERY])
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl()


def plain_query(url: str) -> list[tuple[str, str]]:
    """The part of the query that may choose an agent. Fit for a hash, but not sure enough to be stored or shown."""
    return sorted(pair for pair in parse_qsl(urlsplit(url.strip()).query) if not _is_credential(*pair))


def _is_credential(name: str, value: str) -> bool:
    return name not in _HARMLESS_QUERY and (len(value) >= 20 or bool(_CREDENTIAL.search(name)))


def custom_headers() -> dict[str, str]:
    """What the openai package would add to every request."""
    lines = (line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return {name.strip(): value.strip() for name, colon, value in lines if colon}


def hide(text: str, secrets: Iterable[str]) -> str:
    """Servers echo a key in their errors, whole or with its middle starred out."""
    forms = {form for secret in secrets for form in (secret, json.dumps(secret)[1:-1], repr(secret)[1:-1])}
    for form in sorted(forms, key=len, reverse=True):  # one key may be the start of another
        # A short one, such as the "ollama" that stands in for a key, may also be a part of a longer word.
        pattern = re.escape(form) if len(form) >= 8 else rf"(?<!\w){re.escape(form)}(?!\w)"
        text = re.sub(pattern, "[hidden]", text)
    return re.sub(r"\b[\w-]{2,40}\*{4,400}[\w-]{0,40}", "[hidden]", text)


def keys_in_environment() -> list[str]:
    """What the user's own code might use, and so let slip in an exception."""
    named = (value for name, value in os.environ.items() if re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()))
    return [value.strip() for value in named if len(value.strip()) >= 8]


def check_key_name(name: str) -> None:
    # The name is not repeated: it is often the key itself, given by mistake.
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) or (
        name not in os.environ and len(name) > 24 and not name.isupper()
    ):
        raise UserError("--api-key-env takes the name of an environment variable, such as MY_KEY, not the key itself.")


def _key(name: str) -> str:
    check_key_name(name)
    key = os.environ.get(name, "").strip()
    if not key:
        raise UserError(f"The environment variable {name} holds no key. Set it, or name another with --api-key-env.")
    if not (key.isascii() and key.isprintable()):
        raise UserError(f"The key in {name} holds a line break or another character that no key has. Set it again.")
    return key


def same_url(one: str, other: str) -> bool:
    return one.strip().rstrip("/") == other.strip().rstrip("/")
