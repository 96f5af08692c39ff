"""Which proxy the environment names for an address."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies

_THIS_MACHINE = ("localhost", "127.0.0.0/8", "::1", "0.0.0.0")  # a proxy could not reach these


@dataclass(frozen=True)
class Proxy:
    url: str = field(repr=False)  # may hold a password, so messages name the variable instead
    variable: str


def proxy_for(url: str) -> Proxy | None:
    """Only the variable that applies is read. The HTTP client would read them all, and fail on any that it dislikes."""
    parts, proxies = urlsplit(url), getproxies()
    port = parts.port or (443 if parts.scheme == "https" else 80)
    exempt = [*_THIS_MACHINE, *proxies.get("no", "").lower().replace(",", " ").split()]
    if any(_covers(entry, parts.hostname or "", port) for entry in exempt):
        return None
    for scheme in (parts.scheme, "all"):
        if value := proxies.get(scheme, "").strip():
            return Proxy(value if "://" in value else f"http://{value}", _variable(scheme))
    return None


def _covers(entry: str, host: str, port: int) -> bool:
    """An entry of no_proxy is `*`, a network, or a host with its subdomains and perhaps a port."""
    if entry == "*":
        return True
    entry = entry.rpartition("://")[2].rstrip("/").removesuffix(f":{port}").strip("[]")
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry, strict=False)
    domain = entry.lstrip("*.")
    return host == domain or host.endswith(f".{domain}")


def _variable(scheme: str) -> str:
    names = (f"{scheme}_proxy", f"{scheme.upper()}_PROXY")
    return next((name for name in names if os.environ.get(name)), "the system's settings")
