"""`export` keeps a large store in a temporary index, and lets go of each case once it is written."""

import io

import pytest

from reviewer.exchange import labelling
from reviewer.exchange.exporting import Export, ExportOptions
from reviewer.model.verdict import Event
from reviewer.review.marking import undo
from reviewer.storage.index import shelf
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import say
from tests.support.suites import add_run, rewrite


@pytest.mark.parametrize("format_name", ["jsonl", "sft", "dpo"])
def test_it_writes_what_an_export_from_memory_does(reviewer, suite, workspace, monkeypatch, format_name):
    runs = [add_run(workspace, address, reply=f"Reply {n}") for n in range(4) for address in workspace.cases]
    for number, run in enumerate(runs[:9]):
        say(workspace, run, ["kept", "broken"][number % 2], comment=f"Note {number}", tags=("rude",) * (number % 2))
    undo(workspace)
    played = runs[7]
    workspace.add_events([Event(type="badly_played", reviewer="Ann", case=played.address, run=played.id)])
    rewrite(suite / "rules/2-complaints.yaml", "id: angry", "id: cross")
    from_memory = io.BytesIO()
    Export(Workspace(suite), ExportOptions(format_name, all=True)).to_stream(from_memory)

    monkeypatch.setattr(shelf, "MOST_UNWRITTEN", 2)
    monkeypatch.setattr(labelling, "_MOST_HELD", 0)
    exported = reviewer("export", suite, "--all", "--format", format_name).stdout_bytes
    assert exported and exported == from_memory.getvalue()
