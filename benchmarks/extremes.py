"""Keys on runs that are far larger than usual."""

from itertools import cycle, islice
from random import Random
from time import perf_counter

from benchmarks import next_run
from benchmarks.support import stores
from benchmarks.support.figure import Figure, p95
from benchmarks.support.made_up import prose
from benchmarks.support.server import Pace, serving
from reviewer.workspace.workspace import Workspace
from tests.support.suites import rewrite

KEYS = 20
SIZES = [
    ("500 turns", {"turns": 500}),
    ("a 1 MB reply", {"characters": 1_000_000}),
    ("a profile of 2,000 keys", {"keys": 2000}),
]


def suite_of(bench, turns=1, characters=150, keys=0):
    """Each run is a case of its own, so that each key lays out a run that the app has not seen."""
    said = [prose(Random(number), 100) for number in range(turns)]
    workspace = Workspace(stores.suite(bench, 1, bench.size(KEYS, 2) + 1, said))
    more = {f"field{number}": f"value {number}" for number in range(keys)}
    stores.add_runs(workspace, 1, characters=characters, more_profile=more)
    return workspace.folder


def while_watching(bench):
    """A run that is arriving takes no verdict and there is none to undo, so the answer to each key is a notice."""
    pace = Pace(each=0.001, chunks=10_000, characters=bench.size(1_000_000, 50_000))
    suite = suite_of(bench)
    rewrite(suite / "suite.yaml", "runs: 5", "runs: 1")
    with serving(pace) as server, next_run.reviewing(bench, suite, *server.flags) as reviewer:
        terminal, taken = reviewer.terminal, []
        terminal.press(b"r")
        terminal.wait_for("▌".encode())
        terminal.pause(bench.size(0.6 * pace.seconds, 0))
        for key, notice in islice(cycle([(b"y", b"still arriving"), (b"u", b"to undo")]), bench.size(KEYS, 2)):
            began = perf_counter()
            terminal.press(key)
            terminal.frame_with(lambda frame, notice=notice: notice in frame)
            taken.append((perf_counter() - began) * 1000)
            terminal.pause(0.04)
    return p95(taken)


def measure(bench):
    idle = bench.once(next_run.baseline)
    for name, size in bench.size(SIZES, SIZES[-1:]):
        taken = next_run.key_time(bench, suite_of(bench, **size), KEYS)
        yield Figure(f"key to next run, each with {name}", taken, idle, "ms")
    yield Figure("key to its answer, watching the last 40% of a 1 MB reply arrive", while_watching(bench), idle, "ms")
