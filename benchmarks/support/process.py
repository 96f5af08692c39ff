"""Times a whole process, from its start to its exit."""

import subprocess
import sys
from typing import NamedTuple

from benchmarks.support.figure import middle

# A child's peak memory starts at its parent's, so a small process stands between it and the benchmark.
_STOPWATCH = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory


def cost(bench, *command, folder=None, **variables):
    done = subprocess.run(
        [sys.executable, "-S", "-c", _STOPWATCH, *map(str, command)],
        cwd=folder or bench.scratch,
        env=bench.environment | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def medians(rounds, *measures):
    """The median Cost of each. They take turns, so that a busy moment hits all alike."""
    taken = [[measure() for measure in measures] for _ in range(rounds)]
    return [Cost(*map(middle, zip(*costs, strict=True))) for costs in zip(*taken, strict=True)]
