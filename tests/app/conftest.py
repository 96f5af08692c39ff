import pytest

from reviewer.workspace.workspace import Workspace


@pytest.fixture
def stored(suite):
    """A run's standing as a fresh process reads it from disk."""

    def read(run, rule=None):
        fresh = Workspace(suite)
        return fresh.standing(fresh.summaries[run.id], rule)

    return read
