"""Something to review at once, while a search through a large suite goes on."""

from contextlib import closing
from dataclasses import replace
from itertools import chain
from time import monotonic

from reviewer.model.totals.results import CaseResult
from reviewer.review.filters import Filter
from reviewer.review.queue import Queue

MOST_RUNS_WITHOUT_FIRST_MATCHES = 3000
_SECONDS = 0.015


def may_begin_early(queue: Queue, only: Filter) -> bool:
    """Not under a filter on verdicts, whose whole queue would bring up again the runs that were looked at meanwhile."""
    is_large = len(queue.workspace.summaries) > MOST_RUNS_WITHOUT_FIRST_MATCHES
    return is_large and not (only.revisits or only.is_rough)


def first_matches(queue: Queue, only: Filter, in_view: CaseResult | None) -> Queue | None:
    """Reads cases for a moment: the one in view, then those that `queue` has next. None if none of them matches."""
    workspace, matches, until = queue.workspace, set(), monotonic() + _SECONDS
    with closing(queue.cases_in_order()) as waiting:
        for address in chain([in_view.address] if in_view else [], waiting, workspace.cases):
            if only.runs(workspace, workspace.totals.of_case(address)) is not None:
                matches.add(address)
            if monotonic() > until:
                break
    return Queue(workspace, queue.order, replace(only, among=frozenset(matches)), only.blind) if matches else None
