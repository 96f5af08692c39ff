import gc
import os
import signal

import pytest
from click.testing import CliRunner

from reviewer.cli.main import cli
from reviewer.workspace.workspace import Workspace
from tests.support.suites import write_suite


def pytest_configure():
    """Under `nohup` or in the background these are ignored, and the commands under test would inherit that."""
    for name in ("SIGINT", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


@pytest.fixture(autouse=True)
def rare_collections():
    """Drawing makes so many small objects that the usual thresholds spend a good part of each test on them."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, 50, 100)
    yield
    gc.set_threshold(*usual)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's keys, settings or files."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "AZURE_", "REVIEWER_", "XDG_")) or name in ("EDITOR", "VISUAL", "NO_COLOR"):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("REVIEWER_NAME", "tester")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def reviewer():
    """Runs the real command line: `reviewer("status", suite, "--json")`. It must exit with `code`."""

    def invoke(*arguments, code=0, input=None):
        result = CliRunner().invoke(cli, [str(a) for a in arguments], input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return invoke


@pytest.fixture
def server():
    from tests.support.server import FakeServer

    with FakeServer() as fake:
        yield fake


@pytest.fixture
def suite(tmp_path):
    """A small suite with no runs: rule 1 (easy, hard) and rule 2 (angry)."""
    return write_suite(tmp_path / "suite")


@pytest.fixture
def workspace(suite):
    """The suite as another process sees it, beside the app or a command."""
    return Workspace(suite)
