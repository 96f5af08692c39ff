"""A package that only comes along with another may be gone from its next release."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OUR_OWN = {"reviewer", "tests", "benchmarks", "screenshots"}
RUN_IN_THEIR_OWN_ENVIRONMENT = {
    ROOT / "tests/readers/load.py",
    ROOT / "tests/team/libreoffice_edit.py",
    ROOT / "benchmarks/support/inspect_batch.py",
    *ROOT.glob("tests/frameworks/bots/*.py"),
    *ROOT.glob("reviewer/agents/host/*_session.py"),
}


def imported_in(folder):
    for path in set((ROOT / folder).rglob("*.py")) - RUN_IN_THEIR_OWN_ENVIRONMENT:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                yield node.module.partition(".")[0]


def package_name(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


@pytest.mark.parametrize("folder", sorted(OUR_OWN))
def test_every_imported_package_is_declared(folder):
    extra = PROJECT["optional-dependencies"]["parquet" if folder == "reviewer" else "dev"]
    declared = set(map(package_name, PROJECT["dependencies"] + extra))
    providers = packages_distributions()
    modules = set(imported_in(folder)) - sys.stdlib_module_names - OUR_OWN
    assert [module for module in modules if declared.isdisjoint(map(package_name, providers.get(module, [])))] == []
