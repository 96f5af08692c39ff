"""The first screen at 660,000 runs. Making them takes minutes, and 3 GB of disk."""

from benchmarks import opening
from benchmarks.support import stores
from benchmarks.support.figure import Figure


def measure(bench):
    suite = stores.reviewed(bench, stores.LARGE._replace(cases=300))
    ours, empty = opening.beside_empty_app(bench, suite)
    yield Figure("first screen, 660,000 runs and as many verdicts", ours.seconds, empty.seconds, "s", 4, 2)
    yield Figure("the same, memory", ours.megabytes, empty.megabytes, "MB")
