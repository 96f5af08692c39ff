"""From Enter in the filter to the end of the frame that says what matches."""

import re
from statistics import median
from time import perf_counter

from benchmarks import next_run
from benchmarks.support import stores
from benchmarks.support.figure import Figure
from benchmarks.support.made_up import TAG
from reviewer.workspace.workspace import Workspace

ANSWER = re.compile(rb"cases? match")
COMMON = "thanks"  # nearly every reply has it


def rare_words(suite, number):
    """The tags of the last runs, which count and have no verdict. No tag is longer, so each is in one run."""
    workspace = Workspace(suite)
    last = list(workspace.summaries)[-number:]
    return [TAG.search(workspace.run(run_id).turns[-1].reply.encode())[0].decode() for run_id in last]


def begin(reviewer, words):
    terminal = reviewer.terminal
    terminal.press(b"/")
    terminal.wait_for(b"Empty shows everything")
    terminal.press(b"\x15" + words.encode())  # Ctrl+U empties the field
    reviewer.pause(0.3)
    terminal.press(b"\r")
    return perf_counter()


def search(reviewer, words):
    began = begin(reviewer, words)
    reviewer.terminal.frame_with(ANSWER.search)
    taken = perf_counter() - began
    reviewer.pause(0.2)
    return taken * 1000


def first_search(reviewer, words, keys):
    """The seconds that it takes with no index, and the times of verdict keys meanwhile."""
    began, taken = begin(reviewer, words), []
    if keys:
        reviewer.terminal.wait_for(b"still searching")
        reviewer.pause(0.5)
        taken = reviewer.judge(keys)
    reviewer.terminal.frame_with(ANSWER.search)
    return perf_counter() - began, taken


def times(bench, suite, keys=0):
    first, *words = rare_words(suite, bench.size(10, 2))
    with next_run.reviewing(bench, suite) as reviewer:
        building, meanwhile = first_search(reviewer, first, keys)
        reviewer.pause(0.3)
        rare = median(search(reviewer, word) for word in words)
        common = median(search(reviewer, COMMON) for _ in range(bench.size(3, 1)))
    return building, meanwhile, rare, common


def measure(bench):
    small_building, _, small_rare, small_common = times(bench, bench.once(stores.unreviewed, stores.SMALL))
    large = {"66,000 runs": bench.once(stores.reviewed, stores.LARGE)}
    if not bench.quick:
        large["66,000 imported cases"] = bench.once(stores.imported, stores.LARGE.runs)[0]
    for name, suite in large.items():
        building, meanwhile, rare, common = times(bench, suite, keys=bench.size(20, 0))
        yield Figure(f"search for a word that one run has, {name}, against 660 runs", rare, small_rare, "ms", 3, 1.5)
        yield Figure("the same, for a word that nearly all have", common, small_common, "ms", 3, 1.5)
        yield Figure("the first search, which builds the index", building, small_building, "s")
        if meanwhile:
            idle = bench.once(next_run.baseline)
            yield Figure("key to next run meanwhile, against 15 runs", next_run.p95(meanwhile), idle, "ms")
