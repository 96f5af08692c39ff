import gc

import pytest

from reviewer.workspace.workspace import Workspace


@pytest.fixture(autouse=True)
def rare_collections():
    """Drawing makes so many small objects that the usual thresholds spend a good part of each test on them."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, 50, 100)
    yield
    gc.set_threshold(*usual)


@pytest.fixture
def stored(suite):
    """A run's standing as a fresh process reads it from disk."""

    def read(run, rule=None):
        fresh = Workspace(suite)
        return fresh.standing(fresh.summaries[run.id], rule)

    return read
