import json

import pytest

from reviewer.workspace.workspace import Workspace
from tests.imports.samples import as_lines


class Importer:
    """Drives the real command on one suite, which is missing at first."""

    def __init__(self, reviewer, home):
        self.folder = home / "made"
        self._reviewer, self._home = reviewer, home

    def __call__(self, *arguments, code=0):
        return self._reviewer("import", self.folder, *arguments, code=code).stderr

    def dry(self, *arguments):
        return self._reviewer("import", self.folder, *arguments, "--dry-run").stdout

    def file(self, content, name="in.json"):
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (self._home / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def lines(self, *rows, name="in.jsonl"):
        return self.file(as_lines(rows), name)

    @property
    def runs(self):
        workspace = Workspace(self.folder)
        return [workspace.run(run.id) for run in sorted(workspace.summaries.values(), key=lambda run: run.clock)]

    @property
    def cases(self):
        return [case for _, case in Workspace(self.folder).cases.values()]

    @property
    def status(self):
        return json.loads(self._reviewer("status", self.folder, "--json", "--by", "imported").stdout)

    @property
    def counts(self):
        """The whole and the failed runs that count, for each case."""
        return [(case["runs"], case["failed"]) for rule in self.status["rules"] for case in rule["cases"]]


@pytest.fixture
def bring(reviewer, home):
    return Importer(reviewer, home)
