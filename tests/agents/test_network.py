"""Proxies and certificates. Every server here is on loopback, and so is the name models.test."""

import os
import select
import socket
import socketserver
import ssl
import subprocess
import threading

import pytest

from reviewer.agents.transport.proxy import proxy_for
from tests.support.server import FakeServer, error


@pytest.fixture(autouse=True)
def bare_network(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **named: look_up("127.0.0.1", *rest, **named))


def remote(server):
    return ["--base-url", server.url.replace("127.0.0.1", "models.test"), "--model", "fake"]


class Socks5(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        client.recv(16)
        client.sendall(self.server.greeting)
        if not (wanted := client.recv(300)):
            return
        self.server.hosts.append(wanted[5:-2].decode())
        with socket.create_connection(("127.0.0.1", int.from_bytes(wanted[-2:]))) as target:
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            while data := (source := select.select([client, target], [], [])[0][0]).recv(65536):
                (target if source is client else client).sendall(data)


@pytest.fixture
def socks():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks5) as proxy:
        proxy.daemon_threads, proxy.hosts, proxy.greeting = True, [], b"\x05\x00"
        proxy.url = f"socks5://127.0.0.1:{proxy.server_address[1]}"
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture
def https(tmp_path):
    """A server with a certificate that it signed itself."""
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with FakeServer(tls=context) as server:
        server.certificate = certificate
        yield server


def test_a_socks_proxy_carries_calls_but_not_those_to_this_machine_or_in_no_proxy(run_one, server, socks, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", socks.url)
    assert run_one(agent=remote(server)).status == "complete"
    assert run_one().status == "complete"
    monkeypatch.setenv("no_proxy", "::1, 10.0.0.0/8, .test")
    assert run_one(agent=remote(server)).status == "complete"
    assert socks.hosts == ["models.test"]


def test_an_http_proxy_works_beside_a_variable_that_does_not_apply(run_one, server, monkeypatch):
    monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1/")
    with FakeServer() as proxy:
        monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy.port}")
        assert run_one(agent=remote(server)).status == "complete"
        assert proxy.requests[0].path == f"http://models.test:{server.port}/v1/chat/completions"
        proxy.reply = lambda request: error(407, "Who are you?")
        assert "the proxy in http_proxy" in run_one(agent=remote(server)).error


@pytest.mark.parametrize("value", ["socks4://me:hush@127.0.0.1:1", "http://me:hush@127.0.0.1:port"])
def test_an_unusable_proxy_is_named_by_its_variable(reviewer, suite, server, monkeypatch, value):
    monkeypatch.setenv("ALL_PROXY", value)
    told = reviewer("run", suite, *remote(server), code=2).output
    assert "The proxy in ALL_PROXY" in told
    assert "socks5://" in told
    assert "hush" not in told


def test_a_proxy_that_is_down_is_named_by_its_variable(run_one, server, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTP_PROXY", f"http://me:hush@127.0.0.1:{unheard.getsockname()[1]}")
        told = run_one(agent=remote(server)).error
    assert "the proxy in HTTP_PROXY" in told
    assert "hush" not in told


@pytest.mark.parametrize("greeting", [b"\x05\xff", b"HTTP/1.1 400 Bad Request\r\n\r\n"])
def test_a_proxy_that_will_not_speak_socks_is_named_too(run_one, server, socks, monkeypatch, greeting):
    socks.greeting = greeting
    monkeypatch.setenv("ALL_PROXY", socks.url)
    assert "the proxy in ALL_PROXY" in run_one(agent=remote(server)).error


@pytest.mark.parametrize(
    ("no_proxy", "url", "direct"),
    [
        ("a.test,*", "https://models.test", True),
        ("Models.test", "https://eu.models.test", True),
        ("*.models.test", "https://eu.models.test", True),
        ("models.test", "https://othermodels.test", False),
        ("models.test:443", "https://models.test", True),
        ("models.test:8000", "https://models.test", False),
        ("https://models.test/", "https://models.test", True),
        ("192.0.2.0/24", "http://192.0.2.7:8000", True),
        ("192.0.2.0/24", "http://198.51.100.7", False),
        ("[2001:db8::1]", "http://[2001:db8::1]:8000", True),
        ("", "http://127.0.0.2", True),
    ],
)
def test_no_proxy(monkeypatch, no_proxy, url, direct):
    monkeypatch.setenv("ALL_PROXY", "http://proxy.test")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (proxy_for(url) is None) == direct


def test_ssl_cert_file_is_asked_for_and_then_trusted_on_this_machine_too(run_one, https, monkeypatch):
    assert "set SSL_CERT_FILE" in run_one(agent=https.flags).error
    monkeypatch.setenv("SSL_CERT_FILE", str(https.certificate))
    assert run_one(agent=https.flags).status == "complete"


@pytest.mark.parametrize("name", ["missing.pem", "key.pem"])
def test_an_unreadable_ssl_cert_file_stops_only_https(reviewer, suite, server, https, tmp_path, monkeypatch, name):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
    assert f"{name}, which SSL_CERT_FILE names" in reviewer("run", suite, *https.flags, code=2).stderr
    reviewer("run", suite, "--runs", 1, *server.flags)
