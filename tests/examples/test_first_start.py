"""A command with no suite, where there is none."""

import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from reviewer.suites.create import copy_example
from reviewer.suites.locate import examples_folder


def check_in_a_terminal(typed):
    """Returns what the command printed, and what it asked."""
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-m", "reviewer", "check"]
    result = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, env=environment)
    asked = os.read(keyboard, 4096).decode()
    os.close(keyboard)
    os.close(terminal)
    return result.stdout.decode(), asked


@pytest.mark.parametrize(("typed", "opened"), [("\n", "Hiring intake: 44 rules"), ("2\n", "Library desk: 5 rules")])
def test_both_examples_are_offered(typed, opened):
    printed, asked = check_in_a_terminal(typed)
    assert "1  hiring: " in asked and "2  library: an agent that calls tools" in asked
    assert opened in printed


def test_a_script_gets_the_hiring_example(reviewer):
    assert reviewer("check").stdout.startswith("Hiring intake")


def test_someone_who_has_only_the_hiring_example_is_not_asked():
    copy_example(examples_folder() / "hiring")
    printed, asked = check_in_a_terminal("2\n")
    assert printed.startswith("Hiring intake") and "Which suite" not in asked
