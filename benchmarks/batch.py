"""`reviewer run` of 660 one-turn runs, from an instant server and from a paced one."""

import json
import sys

from benchmarks.support import stores
from benchmarks.support.bench import REVIEWER, ROOT
from benchmarks.support.figure import Figure
from benchmarks.support.process import cost, medians
from benchmarks.support.server import INSTANT, REAL, Pace, serving
from reviewer.agents.system_prompt import system_prompt
from reviewer.workspace.workspace import Workspace

CONCURRENCY = 16
SAID = "Whoever we get must know Kubernetes, Terraform and Go."


class Work:
    """The same calls, for us and for any other client."""

    def __init__(self, bench):
        shape = bench.size(stores.SMALL, stores.TINY)
        self.bench, self.runs = bench, shape.runs
        self.suite = stores.suite(bench, shape.rules, shape.cases, [SAID])
        prompt = system_prompt(Workspace(self.suite).suite)
        self.messages = [{"role": "system", "content": prompt}, {"role": "user", "content": SAID}]
        self.calls = bench.folder() / "calls.json"
        self.calls.write_text(json.dumps([self.messages] * self.runs))

    def ours(self, server):
        data = self.bench.folder()
        flags = [*server.flags, "--concurrency", CONCURRENCY, "--data", data]
        spent = cost(self.bench, REVIEWER, "run", self.suite, *flags)
        stored = Workspace(self.suite, data).summaries.values()
        assert [run.status for run in stored] == ["complete"] * self.runs
        assert server.take_calls() == [True] * self.runs
        return spent

    def bare(self, server):
        script = ROOT / "benchmarks/support/bare_client.py"
        spent = cost(self.bench, sys.executable, "-P", script, server.url, self.calls, CONCURRENCY)
        assert server.take_calls() == [True] * self.runs
        return spent


def measure(bench):
    work = bench.once(Work)
    with serving(INSTANT) as server:
        ours, bare = medians(bench.size(9, 1), lambda: work.ours(server), lambda: work.bare(server))
    yield Figure("660 runs from an instant server, against the bare client", ours.seconds, bare.seconds, "s", 0.65, 0.5)
    yield Figure("the same, memory", ours.megabytes, bare.megabytes, "MB", under=120)
    pace = bench.size(REAL, Pace(first=0.01))
    with serving(pace) as server:
        seconds, ideal = work.ours(server).seconds, work.runs * pace.seconds / CONCURRENCY
    yield Figure("660 runs from a paced server, against the ideal", seconds, ideal, "s", 1.15, 1.05)
