"""Planted faults: how many `hunt` finds, against repeating the suite's own cases with as many calls."""

import json
import math
import shutil
import subprocess
import sys

from benchmarks.planted.catalogue import FAULTS, SUITES
from benchmarks.support.bench import ROOT
from benchmarks.support.figure import Figure
from reviewer.suites.load import load_suite

BUDGET = 300  # `hunt`'s default, for a whole suite
SEEDS = (1, 2, 3)


def reviewer(bench, *arguments):
    command = [sys.executable, "-m", "reviewer", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=bench.environment, check=True, capture_output=True).stdout


def hunt(bench, suite, spec, seed):
    folder = shutil.copytree(suite.folder, bench.folder() / "suite")
    flags = ["--agent-python", spec, "--budget", BUDGET, "--seed", seed, "--json"]
    return json.loads(reviewer(bench, "hunt", folder, *flags))["found"]


def shows_by_repeating(bench, fault):
    """Each turn is at least one call, so this side never has fewer than the hunt."""
    folder = shutil.copytree(fault.suite.folder, bench.folder() / "suite")
    turns = sum(len(case.turns) for rule in load_suite(folder).rules for case in rule.cases)
    reviewer(bench, "run", folder, "--agent-python", fault.spec, "--runs", math.ceil(BUDGET / turns))
    rules = json.loads(reviewer(bench, "status", folder, "--by", "checks", "--json"))["rules"]
    return any(rule["id"] == fault.rule and rule["tally"]["broken"] for rule in rules)


def measure(bench):
    faults = bench.size(FAULTS, [next(each for each in FAULTS if each.shows_on_cases and not each.is_random)])
    seeds = bench.size(SEEDS, SEEDS[:1])
    by_repeating = sum(shows_by_repeating(bench, fault) for fault in faults)
    finds = []
    for seed in seeds:
        hunts = [hunt(bench, fault.suite, fault.spec, seed) for fault in faults]
        found = sum(any(find["rule"] == fault.rule for find in each) for fault, each in zip(faults, hunts, strict=True))
        finds += [find for each in hunts for find in each]
        work = f"of {len(faults)} planted faults, found by `hunt` with seed {seed}, against repeating"
        yield Figure(work, found, by_repeating, "faults", 3, 5, is_floor=True)
    shrunk, at_first = (sum(find[key] for find in finds) for key in ("length", "first_length"))
    yield Figure(
        f"the length of those {len(finds)} finds, shrunk against as found", shrunk, at_first, "characters", 0.33
    )
    middle = sorted(finds, key=lambda find: find["length"] / find["first_length"])[len(finds) // 2]
    yield Figure("the same, for the median find", middle["length"], middle["first_length"], "characters", 0.33)
    hunts = [hunt(bench, suite, suite.faultless, seed) for suite in bench.size(SUITES, SUITES[:1]) for seed in seeds]
    yield Figure(
        "hunts of a faultless agent that found nothing", hunts.count([]), len(hunts), "hunts", 1, is_floor=True
    )
