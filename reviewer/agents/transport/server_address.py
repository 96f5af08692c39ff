"""Where requests go, and which credentials may go with them."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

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
    takes_openai_variables: bool  # the user's OPENAI_* variables are meant for this address
    hosted: bool  # OpenAI or Azure
    model_server: bool  # not the user's own service

    def hiding_keys_in(self, body: JsonObject) -> "ServerAddress":
        """With the keys among a request's parameters, such as those of --extra-body, as secrets too."""
        parameters = {name: value for name, value in body.items() if name not in ("messages", "input")}
        return replace(self, secrets=tuple({*self.secrets, *keys_in(parameters)}))


@dataclass(frozen=True)
class _Provider:
    openai: bool
    azure: bool
    versioned: bool  # Azure's older API, which has an api-version in the query

    @classmethod
    def at(cls, parts: SplitResult, model_server: bool) -> "_Provider":
        host = parts.hostname or ""
        versioned = model_server and "api-version" in dict(parse_qsl(parts.query))
        openai = parts.scheme == "https" and (host == "api.openai.com" or host.endswith(".api.openai.com"))
        return cls(openai=openai, azure=versioned or host.endswith(_AZURE_HOSTS), versioned=versioned)

    def base_path(self, typed: str) -> str:
        """People paste the address of one endpoint, or only the host."""
        if path := typed.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses"):
            return path
        if self.versioned:
            return "/openai"
        if self.azure:
            return "/openai/v1"
        return "/v1" if self.openai else ""


def locate(url: str, api_key_env: str | None, *, model_server: bool = True) -> ServerAddress:
    """OPENAI_API_KEY goes only to OpenAI or to OPENAI_BASE_URL. Any other address gets a key only by name."""
    check_url(url)
    parts = urlsplit(url.strip())
    provider = _Provider.at(parts, model_server)
    takes_openai_variables = model_server and (provider.openai or same_url(url, os.environ.get("OPENAI_BASE_URL", "")))
    key_env = api_key_env or None
    if key_env is None and takes_openai_variables:
        key_env = _default_key_env(provider)
    headers, login_secrets = _authentication(parts, key_env, provider)
    query = dict(parse_qsl(parts.query))
    path = provider.base_path(parts.path) if model_server else parts.path
    return ServerAddress(
        url=f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}",
        query=query,
        headers=headers,
        secrets=(*login_secrets, *_other_secrets(query, takes_openai_variables)),
        key_env=key_env,
        takes_openai_variables=takes_openai_variables,
        hosted=provider.openai or provider.azure,
        model_server=model_server,
    )


def _default_key_env(provider: _Provider) -> str | None:
    """OpenAI needs a key. A local server at OPENAI_BASE_URL can do without."""
    return "OPENAI_API_KEY" if provider.openai or os.environ.get("OPENAI_API_KEY") else None


def _authentication(parts: SplitResult, key_env: str | None, provider: _Provider) -> tuple[dict[str, str], list[str]]:
    """The headers for a login in the URL and for a key, and the secrets that they hold."""
    headers: dict[str, str] = {}
    secrets: list[str] = []
    if parts.username or parts.password:
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        encoded = b64encode(f"{user}:{password}".encode()).decode()
        headers["Authorization"] = f"Basic {encoded}"
        secrets += [password or user, encoded]
    if key_env:
        key = _key(key_env)
        headers |= {"api-key": key} if provider.versioned else {"Authorization": f"Bearer {key}"}
        secrets.append(key)
    return headers, secrets


def _other_secrets(query: dict[str, str], with_custom_headers: bool) -> list[str]:
    secrets = [value for name, value in query.items() if value and _is_credential(name, value)]
    if with_custom_headers:
        secrets += [value.split()[-1] for value in custom_headers().values() if value]
    return secrets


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


def keys_in_environment(environment: Mapping[str, str] = os.environ) -> list[str]:
    """What the user's own code might use, and so let slip in an exception."""
    named = (value for name, value in environment.items() if re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()))
    return [value.strip() for value in named if len(value.strip()) >= 8]


def check_key_name(name: str) -> None:
    is_a_name = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name)
    looks_like_a_key = name not in os.environ and len(name) > 24 and not name.isupper()
    if looks_like_a_key or not is_a_name:
        # The message does not repeat the name, which is often the key itself.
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
