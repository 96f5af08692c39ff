import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command_reference import PAGE, reference

ROOT = Path(__file__).parent.parent


def python(*arguments, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    return subprocess.run([sys.executable, *map(str, arguments)], env=environment, capture_output=True, text=True)


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run: python -m tests.command_reference"


def test_version(reviewer):
    assert re.fullmatch(r"reviewer \d+\.\d+\.\d+\n", reviewer("--version").stdout)


@pytest.mark.parametrize(("words", "offered"), [("sta", "plain,status"), ("export --format dpo-", "plain,dpo-openai")])
def test_shell_completion(words, offered):
    shell = {"COMP_WORDS": f"reviewer {words}", "COMP_CWORD": str(len(words.split()))}
    assert python("-m", "reviewer", _REVIEWER_COMPLETE="bash_complete", **shell).stdout.split() == [offered]


def test_a_mistyped_command_is_not_taken_for_a_suite(reviewer):
    assert "Did you mean 'status'?" in reviewer("stauts", code=2).stderr


def test_the_app_needs_a_terminal(reviewer, suite):
    assert "needs a terminal" in reviewer(suite, code=2).stderr


def test_reading_loads_no_heavy_library(suite):
    result = python("-X", "importtime", "-m", "reviewer", "status", suite)
    assert result.returncode == 0 and not re.findall(r"\| +(openai|textual|tinydb)$", result.stderr, re.MULTILINE)
