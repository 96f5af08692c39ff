"""From Enter in the filter to the end of the frame that says what matches."""

import re
from time import perf_counter

from benchmarks import next_run
from benchmarks.support import stores
from benchmarks.support.figure import Figure, middle, p95
from benchmarks.support.made_up import TAG
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.workspace.workspace import Workspace

ANSWER = re.compile(rb"cases? match")
ANY_MATCHES = re.compile(rb"cases? match|first matches")
COMMON = "thanks"  # nearly every reply has it


def rare_words(suite, number):
    """The tags of the last runs, which count and have no verdict. No tag is longer, so each is in one run."""
    workspace = Workspace(suite)
    last = [run.id for run in sorted(workspace.summaries.values(), key=BY_CLOCK)[-number:]]
    return [TAG.search(workspace.run(run_id).turns[-1].reply.encode())[0].decode() for run_id in last]


def begin(reviewer, words):
    terminal = reviewer.terminal
    reviewer.pause(0.1)
    terminal.press(b"/")
    terminal.wait_for(b"Empty shows everything")
    terminal.press(b"\x15" + words.encode())  # Ctrl+U empties the field
    reviewer.pause(0.3)
    terminal.press(b"\r")
    return perf_counter()


def search(reviewer, words):
    """The milliseconds until there are matches to review, and until all of them are counted."""
    began = begin(reviewer, words)
    frame = reviewer.terminal.frame_with(ANY_MATCHES.search)
    to_first = perf_counter() - began
    if not ANSWER.search(frame):
        reviewer.terminal.frame_with(ANSWER.search)
    to_all = perf_counter() - began
    reviewer.pause(0.2)
    return to_first * 1000, to_all * 1000


def first_search(reviewer, words, keys):
    """The seconds that it takes with no index, and the times of verdict keys meanwhile."""
    began, taken = begin(reviewer, words), []
    if keys:
        reviewer.terminal.wait_for(b"still searching")
        reviewer.pause(0.5)
        taken = reviewer.judge(keys)
    reviewer.terminal.frame_with(ANSWER.search)
    return perf_counter() - began, taken


def against_small(bench, name, suite, small):
    """The two apps take turns, so that a busy moment hits both alike."""
    words, small_words = (rare_words(each, bench.size(12, 2)) for each in (suite, small))
    with next_run.reviewing(bench, suite) as large_app, next_run.reviewing(bench, small) as small_app:
        building, meanwhile = first_search(large_app, words.pop(), bench.size(20, 0))
        small_building, _ = first_search(small_app, small_words.pop(), 0)

        def medians(pairs):
            taken = [(*search(large_app, one), search(small_app, other)[1]) for one, other in pairs]
            return map(middle, zip(*taken, strict=True))

        _, rare, small_rare = medians(zip(words, small_words, strict=True))
        first, common, small_common = medians([(COMMON, COMMON)] * bench.size(5, 1))
    yield Figure(f"search for a word that one run has, {name}, against 660 runs", rare, small_rare, "ms", 3, 1.5)
    yield Figure(
        "a word that nearly all have, until the first matches can be reviewed", first, small_common, "ms", 3, 1.5
    )
    yield Figure("the same, until all are counted", common, small_common, "ms", 3, 1.5)
    yield Figure("the first search, which builds the index", building, small_building, "s")
    if meanwhile:
        idle = bench.once(next_run.baseline)
        yield Figure("key to next run meanwhile, against 15 runs", p95(meanwhile), idle, "ms")


def measure(bench):
    small = bench.once(stores.unreviewed, stores.SMALL)
    yield from against_small(bench, "66,000 runs", bench.once(stores.reviewed, stores.LARGE), small)
    if not bench.quick:
        imported, _ = bench.once(stores.imported, stores.LARGE.runs)
        yield from against_small(bench, "66,000 imported cases", imported, small)
