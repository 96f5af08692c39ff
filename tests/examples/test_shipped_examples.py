"""The examples as a newcomer gets them."""

import json
import tomllib
from pathlib import Path

from reviewer.suites.create import copy_example
from reviewer.suites.locate import EXAMPLES
from reviewer.workspace.workspace import Workspace
from tests.support.app import opened
from tests.support.suites import add_run

ROOT = Path(__file__).parents[2]
RECORDED = ("1", "6", "7", "19", "24", "39", "40", "44")


def test_hiring_has_five_runs_a_case_by_todays_prompt(reviewer, home):
    reviewer("init", "mine", "--example")
    status = json.loads(reviewer("status", "mine", "--json").stdout)
    cases = {(rule["id"], case["id"]): case for rule in status["rules"] for case in rule["cases"]}
    assert len(cases) == 44 * 3 and not any(case["reviewed"] + case["failed"] for case in cases.values())
    recorded = {key: case["runs"] for key, case in cases.items() if case["runs"]}
    assert recorded == {(rule, case): 5 for rule in RECORDED for case in ("easy", "medium", "hard")}
    workspace = Workspace(home / "mine")
    agents = workspace.versions.agents.values()
    assert [(agent.model, agent.brief) for agent in agents] == [("SmolLM3-3B", workspace.prompt_hash)]


async def test_hiring_opens_on_rule_7_and_once_there_is_a_verdict_on_a_likely_break(home):
    copy_example(home / "mine")
    async with opened(home / "mine") as user:
        assert user.session.run.address == "7/easy"
        await user.press("y")
    async with opened(home / "mine") as user:
        assert user.session.workspace.suggestions.verdict(user.session.run, "checks") == "broken"


def test_the_library_has_two_versions_to_compare(reviewer, home):
    copy_example(home / "mine", "library")
    assert "2 broke, 2 fixed" in reviewer("compare", "mine", "SmolLM3-3B", "fixed-prompt", "--by", "checks").stdout
    workspace = Workspace(home / "mine")
    [fixed] = workspace.versions.names["fixed-prompt"]
    assert workspace.agent(fixed).brief == workspace.prompt_hash


def test_the_wheel_takes_all_of_each_example_but_its_verdicts():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    parts = [f"{name}/{path.name}" for name in EXAMPLES for path in (ROOT / "cases" / name).glob("[!.]*")]
    wanted = {f"cases/{part}": f"reviewer/suites/examples/{part}" for part in parts if not part.endswith("/review")}
    assert project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"] == wanted


def test_a_recording_is_nobodys_own_agent(home):
    copy_example(home / "mine")
    own = add_run(Workspace(home / "mine"), "7/easy", agent="mine")
    assert [run.id for run in Workspace(home / "mine").totals.of_case(own.address).runs] == [own.id]
