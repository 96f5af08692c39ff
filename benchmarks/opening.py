"""From the start of the process to a run on screen."""

import sys

from benchmarks import next_run
from benchmarks.support import stores
from benchmarks.support.bench import REVIEWER, ROOT
from benchmarks.support.figure import Figure, p95
from benchmarks.support.made_up import TAG
from benchmarks.support.process import medians
from benchmarks.support.terminal import Terminal
from reviewer.storage.index.opening_file import OpeningFile

EMPTY_APP = (sys.executable, "-P", ROOT / "benchmarks/support/empty_app.py")
ROUNDS = 15


def first_screen(bench, *command):
    with Terminal(bench, *command) as terminal:
        return terminal.opened(TAG)


def beside_empty_app(bench, suite):
    stores.indexed(bench, suite)
    return medians(
        bench.size(ROUNDS, 1), lambda: first_screen(bench, REVIEWER, suite), lambda: first_screen(bench, *EMPTY_APP)
    )


def large(bench, name, suite):
    ours, empty = beside_empty_app(bench, suite)
    yield Figure(f"first screen, {name}", ours.seconds, empty.seconds, "s", 3, 2)
    yield Figure("the same, memory", ours.megabytes, empty.megabytes, "MB", under=200)


def with_no_index(bench, suite, keys):
    """The very first opening, and verdicts while the index is built."""
    empty = first_screen(bench, *EMPTY_APP)
    copy = bench.copy(suite).resolve()
    with Terminal(bench, REVIEWER, copy) as terminal:
        ours, reviewer = terminal.opened(TAG), next_run.Reviewer(terminal)
        yield Figure("the same with no index yet", ours.seconds, empty.seconds, "s")
        yield Figure("the same, memory", ours.megabytes, empty.megabytes, "MB")
        if bench.quick:
            return
        terminal.wait_for(b"records read")
        meanwhile = p95(reviewer.judge(keys))
        index = OpeningFile(copy, copy / "review")
        assert index.progress, "it was built before the last key"
        while index.path.with_suffix(".draft").exists():
            reviewer.pause(1)
    yield Figure("the same, key to next run while it is built", meanwhile, bench.once(next_run.baseline), "ms", 2, 1.2)


def measure(bench):
    ours, empty = beside_empty_app(bench, bench.once(stores.unreviewed, stores.SMALL))
    yield Figure("first screen, 660 runs, against an empty Textual app", ours.seconds, empty.seconds, "s", 3, 1.5)
    yield from large(bench, "66,000 runs and as many verdicts", bench.once(stores.reviewed, stores.LARGE))
    yield from with_no_index(bench, bench.once(stores.reviewed, stores.LARGE), keys=10)
