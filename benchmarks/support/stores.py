"""Suites of any size, made of the hiring example's rules and cases, with made-up runs and a script's verdicts."""

import json
import shutil
import sys
from itertools import count, cycle, islice
from random import Random
from typing import NamedTuple

import yaml

from benchmarks.support.bench import REVIEWER, ROOT
from benchmarks.support.made_up import answer, prose, run_of
from benchmarks.support.process import cost
from reviewer.agents.system_prompt import system_prompt
from reviewer.basics.garbage_collector import no_collection
from reviewer.basics.records import digest
from reviewer.model.run import AgentVersion
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.review.marking import Mark, mark
from reviewer.review.opening_index import OpeningIndex
from reviewer.storage.verdict_store import EVENTS_PER_FILE
from reviewer.suites.load import load_suite
from reviewer.workspace.workspace import Workspace

EXAMPLE = ROOT / "cases/hiring"
LEFT = 660  # runs with no verdict, so that there is always a next one


class Shape(NamedTuple):
    rules: int
    cases: int  # of each rule
    repeats: int
    versions: int = 1

    @property
    def runs(self):
        return self.rules * self.cases * self.repeats * self.versions


TINY = Shape(1, 3, 5)
SMALL = Shape(44, 3, 5)
LARGE = Shape(44, 30, 5, versions=10)


def suite(bench, rules, cases, turns=None):
    """`turns` stands in for what the human says in every case."""
    folder = bench.folder() / "suite"
    (folder / "rules").mkdir(parents=True)
    for name in ("suite.yaml", "prompt.md"):
        shutil.copy(EXAMPLE / name, folder)
    written = [rule.model_dump(by_alias=True, exclude_unset=True) for rule in load_suite(EXAMPLE).rules]
    for number, rule in enumerate(islice(cycle(written), rules), 1):
        own = [
            case | {"id": f"{case['id']}-{place}"} | ({"turns": turns, "context": [], "checks": []} if turns else {})
            for place, case in enumerate(islice(cycle(rule["cases"]), cases), 1)
        ]
        unshared = json.loads(json.dumps(rule | {"id": number, "cases": own}))  # or YAML would write aliases
        text = yaml.dump(unshared, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None)
        (folder / "rules" / f"{number}.yaml").write_text(text)
    return folder


def add_runs(workspace, repeats, versions=1, characters=150, more_profile=None):
    random, numbers, prompt = Random(0), count(), system_prompt(workspace.suite)

    def answers(case):
        for _ in case.turns:
            given = answer(random, next(numbers), prose(random, characters))
            yield given | {"profile": given["profile"] | (more_profile or {})}

    for version in range(versions):
        agent = AgentVersion(version=digest(version), name=f"v{version}", model="made-up", brief=workspace.prompt_hash)
        runs = (
            run_of(rule, case, agent, repeat, prompt, answers(case))
            for rule, case in workspace.cases.values()
            for repeat in range(1, repeats + 1)
        )
        workspace.add_runs(runs, [agent])


def add_verdicts(workspace, total):
    """On all but the last runs. A second reviewer makes up the number."""
    runs = sorted(workspace.summaries.values(), key=BY_CLOCK)  # files of the same second are read in any order
    runs = runs[: -min(LEFT, len(runs) // 2)]
    verdicts = Random(0).choices(["kept", "broken"], [9, 1], k=len(runs))
    marks = [
        Mark(runs[number % len(runs)], verdicts[number % len(runs)], reviewer=f"script {number // len(runs)}")
        for number in range(len(workspace.store.verdicts.events), total)
    ]
    for start in range(0, len(marks), EVENTS_PER_FILE):
        mark(workspace, marks[start : start + EVENTS_PER_FILE])


def unreviewed(bench, shape):
    shape = bench.size(shape, TINY)
    with no_collection():
        workspace = Workspace(suite(bench, shape.rules, shape.cases))
        add_runs(workspace, shape.repeats, shape.versions)
    return workspace.folder


def reviewed(bench, shape):
    """With as many verdicts as runs."""
    return with_verdicts(bench, unreviewed(bench, shape))


def with_verdicts(bench, folder, total=None):
    with no_collection():
        workspace = Workspace(bench.copy(folder))
        add_verdicts(workspace, total or len(workspace.summaries))
    return workspace.folder


def indexed(bench, folder):
    """As the app leaves a large suite once it has been opened."""
    if OpeningIndex(folder, None).is_large:
        cost(bench, sys.executable, "-P", "-m", "reviewer.review.index_building", folder, folder / "review")
    return folder


def imported(bench, runs):
    """A suite in which each run is a case of its own, and what importing it cost."""
    folder, random = bench.folder(), Random(0)
    with (folder / "chats.jsonl").open("w") as file:
        for number in range(bench.size(runs, TINY.runs)):
            said = {"system": _SYSTEM, "user": f"{prose(random, 100)} {number}"}
            said["assistant"] = f"ref{number} {prose(random, 400)}"
            print(json.dumps({"messages": [{"role": role, "content": text} for role, text in said.items()]}), file=file)
    return folder / "suite", cost(bench, REVIEWER, "import", folder / "suite", folder / "chats.jsonl")


_SYSTEM = prose(Random(0), 1000)
