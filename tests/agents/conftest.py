import pytest

from reviewer.agents.transport import deadline, server_client
from reviewer.workspace.workspace import Workspace


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(server_client, "BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr(deadline, "TAIL_SECONDS", 0.2)


@pytest.fixture
def stored(suite):
    """The suite's runs as they are on disk, oldest first."""

    def read():
        workspace = Workspace.open(suite)
        return [workspace.run(run.id) for run in sorted(workspace.summaries.values(), key=lambda run: run.clock)]

    return read


@pytest.fixture
def run_one(reviewer, suite, server, stored):
    """Runs one case once more through the command line, and returns that run."""

    def run(reply=None, *flags, case="1/easy", agent=None):
        if reply is not None:
            server.reply = reply if callable(reply) else lambda request: reply
        arguments = ["run", suite, "--case", case, "--runs", 1, "--more", *(agent or server.flags), *flags]
        result = reviewer(*arguments, code=AnyOf(0, 3))
        latest = stored()[-1]
        assert result.exit_code == (3 if latest.status == "failed" else 0)
        return latest

    return run


class AnyOf(tuple):
    def __new__(cls, *values):
        return super().__new__(cls, values)

    def __eq__(self, other):
        return other in self
