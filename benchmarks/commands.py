"""`import`, `status` and `export` at 66,000 runs, against 6,600."""

from functools import partial

from benchmarks.support import stores
from benchmarks.support.bench import REVIEWER
from benchmarks.support.figure import Figure
from benchmarks.support.process import cost, medians

TENTH = stores.LARGE._replace(cases=3)


def measure(bench):
    large, small = (bench.once(stores.imported, shape.runs)[1] for shape in (stores.LARGE, TENTH))
    yield Figure("`import` of 66,000 runs, against 6,600", large.seconds, small.seconds, "s", 11)
    yield Figure("`import`, memory", large.megabytes, small.megabytes, "MB", 1.3, 1)
    suites = [bench.once(stores.reviewed, shape) for shape in (stores.LARGE, TENTH)]
    large, small = medians(bench.size(3, 1), *(partial(cost, bench, REVIEWER, "status", suite) for suite in suites))
    yield Figure("`status`, the same", large.seconds, small.seconds, "s", 11)
    large, small = (cost(bench, REVIEWER, "export", suite) for suite in suites)
    yield Figure("`export`, the same", large.seconds, small.seconds, "s", 11)
    yield Figure("`export`, memory", large.megabytes, small.megabytes, "MB", 1.3, 1)
