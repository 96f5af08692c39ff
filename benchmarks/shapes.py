"""Opening and reviewing 66,000 runs that are spread over rules and cases in other ways."""

from benchmarks import next_run, opening
from benchmarks.support import stores
from benchmarks.support.bench import REVIEWER
from benchmarks.support.figure import Figure, p95
from benchmarks.support.terminal import Terminal

SHAPES = {
    "132 cases of 500 repeats": stores.Shape(44, 3, 500),
    "1,000 rules, 3,000 cases of 22 repeats": stores.Shape(1000, 3, 22),
}


def suites(bench):
    for name, shape in bench.size(SHAPES.items(), ()):
        yield name, stores.reviewed(bench, shape)
    yield "66,000 imported cases", stores.with_verdicts(bench, bench.once(stores.imported, stores.LARGE.runs)[0])


def measure(bench):
    idle, empty = bench.once(next_run.baseline), opening.first_screen(bench, *opening.EMPTY_APP)
    for name, suite in suites(bench):
        yield from opening.large(bench, name, suite)
        with Terminal(bench, REVIEWER, suite) as terminal:
            taken = p95(next_run.Reviewer(terminal).judge(bench.size(100, 2)))
            megabytes = terminal.megabytes
        yield Figure("the same, key to next run", taken, idle, "ms", 2, 1.2)
        yield Figure("the same, memory after 100 verdicts", megabytes, empty.megabytes, "MB", under=200)
    yield from opening.with_no_index(bench, suite, keys=20)
