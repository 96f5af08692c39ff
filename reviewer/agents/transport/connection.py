"""HTTP through the openai package. It takes a second to import, so this module is loaded late and in a thread."""

import json
import os
import ssl
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import openai

from reviewer.agents.failures import Dropped, Fatal, ServerError, Unreachable
from reviewer.agents.transport.diagnosis import START_THE_SERVER
from reviewer.agents.transport.proxy import Proxy, proxy_for
from reviewer.agents.transport.server_address import ServerAddress, custom_headers, without_credentials
from reviewer.basics.records import JsonObject

CONNECT_SECONDS = 10


class Connection:
    def __init__(self, address: ServerAddress) -> None:
        self._address = address
        self._proxy = proxy_for(address.url)
        timeout = httpx2.Timeout(None, connect=CONNECT_SECONDS)  # deadlines and retries are the caller's
        http = _http_client(address.url, self._proxy)
        self._client = openai.AsyncOpenAI(
            base_url=address.url, api_key="unused", admin_api_key="", timeout=timeout, max_retries=0, http_client=http
        )
        self._options: openai.RequestOptions = {"headers": _headers(address), "params": dict(address.query)}
        self._options |= {"timeout": timeout, "max_retries": 0}  # left out, their defaults are copied for each call

    @asynccontextmanager
    async def post(self, path: str, body: JsonObject) -> AsyncIterator[httpx2.Response]:
        """The response with its body still to be read, as raw bytes: typed chunks cost eight times as much."""
        content = json.dumps(body, separators=(",", ":")).encode()
        with _as_our_errors(self._proxy):
            response = await self._client.post(
                self._url(path), cast_to=httpx2.Response, content=content, options=self._options, stream=True
            )
            try:
                yield response
            finally:
                await response.aclose()

    async def get(self, path: str) -> bytes:
        with _as_our_errors(self._proxy):
            return (await self._client.get(self._url(path), cast_to=httpx2.Response, options=self._options)).content

    async def close(self) -> None:
        await self._client.close()

    def _url(self, path: str) -> str:
        return f"{self._address.url}/{path}" if path else self._address.url


def _headers(address: ServerAddress) -> dict[str, Any]:
    """The openai package adds headers from the user's OPENAI_* variables, unless each is marked as omitted."""
    headers: dict[str, Any] = {"Authorization": openai.Omit()}
    if address.takes_openai_variables:
        headers |= custom_headers()
    else:
        headers |= dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom_headers()], openai.Omit())
    return headers | {"Content-Type": "application/json"} | address.headers


def _http_client(url: str, proxy: Proxy | None) -> httpx2.AsyncClient:
    try:
        httpx2.URL(url)
    except httpx2.InvalidURL:
        raise Fatal(f"Cannot connect to {url}. Check the address.") from None
    encrypted = url.startswith("https:") or (proxy is not None and proxy.url.startswith("https:"))
    trusted = _trusted_certificates() if encrypted else True
    try:
        return openai.DefaultAsyncHttpxClient(
            follow_redirects=False,  # a redirect would take the conversation where the user did not choose
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            proxy=proxy.url if proxy else None,
            verify=trusted,
            trust_env=False,  # the proxy and the certificates are already chosen
        )
    except ImportError:
        raise Fatal("A SOCKS proxy needs a package that is missing. Run: pip install 'httpx2[socks]'") from None
    except (ValueError, httpx2.InvalidURL):
        if proxy is None:
            raise
        raise Fatal(
            f"The proxy in {proxy.variable} is not a usable address. "
            "Write it as http://HOST:PORT, https://HOST:PORT or socks5://HOST:PORT."
        ) from None


def _trusted_certificates() -> ssl.SSLContext:
    """Those in SSL_CERT_FILE or SSL_CERT_DIR, or else the system's."""
    try:
        return httpx2.create_ssl_context(trust_env=True)
    except OSError:
        raise Fatal(
            f"No certificates can be read from {os.environ.get('SSL_CERT_FILE')}, which SSL_CERT_FILE names. "
            "Set it to a PEM file, or unset it."
        ) from None


@contextmanager
def _as_our_errors(proxy: Proxy | None) -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        headers = error.response.headers
        if 300 <= error.status_code < 400:
            target = without_credentials(headers.get("location", "another address"))
            raise Fatal(f"The server redirects to {target}. If you trust that address, use it instead.") from None
        if proxy and error.status_code == 407:
            raise Unreachable("407: the proxy wants a name and a password", _advice(proxy)) from None
        raise ServerError(error.body, error.status_code, _retry_after(headers)) from None
    except (openai.APIConnectionError, httpx2.HTTPError, OSError) as error:
        cause = error.__cause__ if isinstance(error, openai.APIConnectionError) and error.__cause__ else error
        raise _connection_failure(cause, proxy) from None
    except Exception as error:
        # The HTTP client lets the errors of its SOCKS package through, and loads that package only for such a proxy.
        if type(error).__module__.startswith("socksio."):
            raise Unreachable("the proxy does not speak SOCKS5", _advice(proxy)) from None
        raise


def _connection_failure(cause: BaseException, proxy: Proxy | None) -> Unreachable | Dropped:
    reason = str(cause) or type(cause).__name__
    if not isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return Dropped(reason)
    if "certificate" in reason.lower():
        advice = "Check the address. To trust its certificate, set SSL_CERT_FILE to the PEM file of its authority."
        return Unreachable(reason, advice)
    return Unreachable(reason, _advice(proxy))


def _advice(proxy: Proxy | None) -> str:
    if proxy is None:
        return START_THE_SERVER
    return f"Calls go through the proxy in {proxy.variable}. Check that, or add this host to NO_PROXY."


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
