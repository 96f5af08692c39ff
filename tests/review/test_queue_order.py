"""The queue runs checks only as it needs them, which must never change its order."""

from random import Random

import pytest

from reviewer.review.marking import Mark, mark
from reviewer.review.queue import Queue
from reviewer.workspace.workspace import Workspace
from tests.support.suites import add_run

RULE = "id: 3\nkind: must-do\ntext: No guessing.\ncases:\n"
CASE = "  - {{id: c{}, difficulty: {}, turns: [Hello], checks: [{{path: profile.guests, is: null}}]}}\n"


@pytest.mark.parametrize("seed", range(4))
def test_the_order_is_that_of_a_queue_that_checked_everything_first(suite, seed):
    random = Random(seed)
    cases = [CASE.format(number, random.choice(["easy", "hard"])) for number in range(8)]
    (suite / "rules/3.yaml").write_text(RULE + "".join(cases))
    workspace = Workspace(suite)
    for address in [*workspace.cases] * 2:
        guests, route = random.choice([None, None, None, 2]), random.choice(["agent", "agent", "person"])
        add_run(workspace, address, guests=guests, route=route, confidence=random.choice([0.5, 0.9]))
    lazy, thorough = Queue(workspace), Queue(workspace)
    assert not thorough.check_more(1000)
    while run := thorough.next():
        assert lazy.next() is run
        if random.random() < 0.2:
            lazy.pass_over(run)
            thorough.pass_over(run)
        else:
            mark(workspace, [Mark(run, "kept")])
    assert lazy.next() is None
