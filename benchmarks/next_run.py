"""From a verdict key to the end of the frame that shows the next run."""

from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random
from time import perf_counter

from benchmarks.support import stores
from benchmarks.support.bench import REVIEWER
from benchmarks.support.figure import Figure, p95
from benchmarks.support.made_up import TAG
from benchmarks.support.server import REAL, serving
from benchmarks.support.terminal import Terminal
from reviewer.tui.terminal.presses import GLANCE

KEYS = 200


class Reviewer:
    """Knows which run is up by the tags of the replies that were drawn last."""

    def __init__(self, terminal):
        self.terminal = terminal
        self._random, self._tags = Random(0), []
        terminal.opened(TAG)
        self.pause(0.6)

    def pause(self, seconds):
        self._tags = TAG.findall(self.terminal.pause(seconds)) or self._tags

    def press(self, key):
        """The milliseconds until another run is on screen."""
        began = perf_counter()
        self.terminal.press(key)
        frame = self.terminal.frame_with(lambda frame: TAG.findall(frame) not in ([], self._tags))
        taken, self._tags = perf_counter() - began, TAG.findall(frame)
        # Time enough to have seen the run, and out of step with the app's timers.
        self.pause(GLANCE + self._random.uniform(0.05, 0.08))
        return taken * 1000

    def judge(self, keys, in_a_row=KEYS):
        """A store with few runs lasts by undoing, which is not timed."""
        # Two keys in turn: the same one again so soon would first wait to see whether it is held down.
        taken = [self.press(key) for key in islice(cycle([b"y", b"n"]), min(keys, in_a_row))]
        if keys <= in_a_row:
            return taken
        for _ in taken:
            self.press(b"u")
        return taken + self.judge(keys - in_a_row, in_a_row)


@contextmanager
def reviewing(bench, suite, *flags):
    with Terminal(bench, REVIEWER, stores.indexed(bench, bench.copy(suite)), *flags) as terminal:
        yield Reviewer(terminal)


def key_time(bench, suite, keys=KEYS, in_a_row=KEYS):
    with reviewing(bench, suite) as reviewer:
        return p95(reviewer.judge(bench.size(keys, 2), in_a_row))


def baseline(bench):
    return key_time(bench, bench.once(stores.unreviewed, stores.TINY), in_a_row=14)


def while_streaming(bench):
    with serving(REAL) as server:
        settings = Path(bench.environment["HOME"], ".config/reviewer/agents.yaml")
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(f"agents: {{live: {{base_url: '{server.url}', model: fake, concurrency: 16}}}}")
        with reviewing(bench, bench.once(stores.unreviewed, stores.SMALL), "--agent", "live") as reviewer:
            reviewer.terminal.press(b"R")
            if not bench.quick:
                reviewer.terminal.wait_for(b"Start these runs")
                reviewer.terminal.press(b"\r")
            reviewer.terminal.wait_for(b"Live")
            reviewer.pause(bench.size(2, 0.6))
            reviewer.press(b"\t")
            server.take_calls()
            began = perf_counter()
            taken = reviewer.judge(bench.size(KEYS, 2))
            streams = len(server.take_calls()) * REAL.seconds / (perf_counter() - began)
            assert bench.quick or streams > 14, f"only {streams:.1f} streams were live"
    return p95(taken)


def measure(bench):
    idle = bench.once(baseline)
    large = key_time(bench, bench.once(stores.reviewed, stores.LARGE))
    yield Figure("key to next run at 66,000 runs, against 15", large, idle, "ms", 2, 1.2)
    yield Figure("key to next run with 16 streams live", while_streaming(bench), idle, "ms", 2, 1.2)
