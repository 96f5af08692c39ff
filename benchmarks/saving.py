"""Saving one verdict, until it is safely on disk."""

from itertools import cycle, islice
from time import perf_counter

from benchmarks.support import stores
from benchmarks.support.figure import Figure, middle
from reviewer.review.marking import Mark, mark
from reviewer.workspace.workspace import Workspace


def saves(folder):
    workspace = Workspace(folder, reviewer="script")
    for run in cycle(list(workspace.summaries.values())[::-1]):
        began = perf_counter()
        mark(workspace, [Mark(run, "kept")])
        yield (perf_counter() - began) * 1000


def measure(bench):
    many = stores.with_verdicts(bench, bench.once(stores.reviewed, stores.LARGE), bench.size(100_000, 100))
    few = stores.with_verdicts(bench, bench.once(stores.unreviewed, stores.SMALL), 100)
    in_turn = islice(zip(saves(many), saves(few), strict=True), bench.size(200, 2))
    with_many, with_few = map(middle, zip(*in_turn, strict=True))
    yield Figure("saving a verdict with 100,000 stored, against 100", with_many, with_few, "ms", 1.5, 1)
