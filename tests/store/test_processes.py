"""Real processes, killed or side by side. docs/storage.md says how to run the long versions."""

import json
import os
import random
import signal
import threading
import time
from collections import Counter

from tinydb import TinyDB

from reviewer.workspace.workspace import Workspace
from tests.store.helpers import assert_up_to_date
from tests.support.server import FakeServer, turn

KILLS = int(os.environ.get("TEST_KILLS", "4"))
CROWDS = int(os.environ.get("TEST_CROWDS", "1"))
PATIENCE = 120


def comments(suite):
    """How many events hold each comment, as stock TinyDB reads them."""
    found = Counter()
    for path in (suite / "review" / "verdicts").iterdir():
        with TinyDB(path) as db:
            found.update(event["comment"] for event in db.table("verdicts"))
    return found


def repeats(workspace):
    return sorted(run.repeat for run in workspace.runs_of("2/angry"))


def test_a_kill_loses_nothing_acknowledged_and_run_resumes(suite, runs, start, reviewer):
    chance, acknowledged, wanted, cut_short = random.Random(7), set(), 0, 0
    for number in range(KILLS // 2):
        had, wanted = wanted % 960, wanted % 960 + 40
        command = ["run", suite, "--case", "2/angry", "--runs", wanted, "--concurrency", 4]
        command += ["--model", f"model-{number // 24}"]  # a case takes at most 1,000 runs of one version
        asked = threading.Event()
        with FakeServer(lambda request, asked=asked: asked.set() or turn(request), delay=0.001) as server:
            runner = start("reviewer", *command, "--base-url", server.url)
            marker = start("tests.store.marker", suite, f"marker{number}", 1000)
            acknowledged.add(marker.stdout.readline().strip())
            assert asked.wait(PATIENCE)
            print(file=marker.stdin, flush=True)
            for process in chance.sample([runner, marker], 2):
                time.sleep(chance.uniform(0, 0.08))
                process.kill()
                process.wait()
        assert marker.returncode == -signal.SIGKILL
        acknowledged.update(line.strip() for line in marker.stdout if line.endswith("\n"))

        workspace = Workspace(suite)
        assert all("cut short" in problem.message for problem in workspace.problems)
        stored = Counter(event.comment for event in workspace.events_of("1/easy"))
        assert acknowledged <= stored.keys()
        assert set(stored.values()) == {3}, "an action is stored whole or not at all"
        finished = len(repeats(workspace)) - 40 * number
        assert finished >= len(server.requests) - 4, "only the runs under way are lost"
        cut_short += finished < 40

        with FakeServer() as server:
            reviewer(*command, "--base-url", server.url)
        assert len(server.requests) == 40 - finished
        workspace.refresh()
        (version,) = workspace.versions.names[command[-1]]
        done = [run for run in workspace.runs_of("2/angry") if run.agent == version]
        assert sorted(run.repeat for run in done) == list(range(1, had + 41))
        assert all(workspace.run(run.id).status == "complete" for run in done[-40:])
    assert comments(suite) == stored
    print(f"{KILLS} kills, {cut_short} batches cut short, {3 * len(acknowledged)} verdicts acknowledged")


def test_eight_processes_lose_nothing_and_an_open_workspace_sees_it(suite, runs, start, server, reviewer):
    watching, acknowledged, marks = Workspace(suite), [], 25 if CROWDS == 1 else 100
    for number in range(CROWDS):
        both_planned = threading.Barrier(2)
        first_two = iter([True, True])

        def reply(request, both_planned=both_planned, first_two=first_two):
            if next(first_two, False):
                both_planned.wait(PATIENCE)
            return turn(request)

        server.reply, server.requests = reply, []
        had = len(repeats(watching))
        top_up = ["run", suite, "--case", "2/angry", "--runs", had + 15, "--concurrency", 1, *server.flags]
        runners = [start("reviewer", *top_up) for _ in range(2)]
        markers = [start("tests.store.marker", suite, f"marker{number}.{n}", marks) for n in range(6)]
        acknowledged += [marker.stdout.readline().strip() for marker in markers]
        while len(server.requests) < 2 and all(runner.poll() is None for runner in runners):
            time.sleep(0.01)
        for marker in markers:
            print(file=marker.stdin, flush=True)
        while any(process.poll() is None for process in runners + markers):
            watching.refresh()
            watching.totals.of_suite()
            time.sleep(0.02)
        assert [process.returncode for process in runners + markers] == [0] * 8
        acknowledged += [line for marker in markers for line in marker.stdout.read().split()]

        assert_up_to_date(watching)
        assert watching.problems == []
        assert len(acknowledged) == 6 * marks * (number + 1)
        assert comments(suite) == dict.fromkeys(acknowledged, 3)
        assert len(watching.standing(runs[0]).opinions) == 6 * (number + 1)
        # Both topped up the same case. Every call made a run, and every run counts.
        assert len(server.requests) == 30
        (case,) = json.loads(reviewer("status", suite, "--json", "--rule", 2).stdout)["rules"][0]["cases"]
        assert (case["runs"], case["stayed"], case["failed"]) == (had + 30, had + 30, 0)
        assert watching.totals.of_suite().runs == had + 30  # those of rule 1 are by another version
        assert "Nothing to run" in reviewer(*top_up).stderr
    print(f"{3 * len(acknowledged)} verdicts and {len(repeats(watching))} runs")
