import json

import pytest

from reviewer.workspace.workspace import Workspace


@pytest.fixture
def many(suite):
    """Makes a workspace whose only rule, 1, has this many cases: c0, c1 and so on."""

    def make(number):
        cases = [{"id": f"c{n}", "turns": [f"A table on day {n}, please."]} for n in range(number)]
        rule = {"id": 1, "kind": "must-do", "text": "Be polite.", "cases": cases}
        (suite / "rules" / "2-complaints.yaml").unlink()
        (suite / "rules" / "1-guests.yaml").write_text(json.dumps(rule))
        return Workspace(suite)

    return make
