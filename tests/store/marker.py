"""A process that gives verdicts: SUITE NAME HOW_MANY. It prints each one's comment once that is acknowledged."""

import sys
from pathlib import Path

from reviewer.cli.main import cli
from reviewer.review.marking import Mark, mark
from reviewer.workspace.workspace import Workspace

suite, name, how_many = sys.argv[1:]
workspace = Workspace(Path(suite), reviewer=name)
runs = workspace.runs_of("1/easy")
for number in range(int(how_many)):
    comment = f"{name}-{number}"
    if number == 1:
        sys.stdin.readline()  # all is loaded now, so wait for the others
    if number % 20 == 0:
        arguments = ["mark", suite, *(run.id for run in runs), "--as", "kept", "--comment", comment, "--reviewer", name]
        assert not cli(arguments, standalone_mode=False)
    else:
        mark(workspace, [Mark(run, "broken", "group", comment) for run in runs])  # as the app does
    print(comment, flush=True)
