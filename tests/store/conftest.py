import os
import subprocess
import sys
from pathlib import Path

import pytest

from reviewer.workspace.workspace import Workspace
from tests.support.suites import add_run

ROOT = Path(__file__).parents[2]


@pytest.fixture
def runs(suite):
    """Three runs of 1/easy, each with its own reply, stored in one file."""
    workspace = Workspace(suite)
    return [add_run(workspace, reply=reply) for reply in ("One.", "Two.", "Three.")]


@pytest.fixture
def start():
    """Starts `python -m MODULE ...`. Whatever is still running when the test ends is killed."""
    started = []

    def start(module, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", module, *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        started.append(subprocess.Popen(command, text=True, env=environment, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
