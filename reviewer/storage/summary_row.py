"""A run's summary as it is stored: a JSON list in this order, which is part of format 1."""

from functools import cache

from pydantic import TypeAdapter

from reviewer.model.run import Status
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Route
from reviewer.model.verdict import Verdict

SummaryRow = tuple[
    str,  # id
    str,  # rule
    str,  # case
    str,  # input
    str,  # agent
    int,  # repeat
    int,  # clock
    Status,
    str,  # output
    str,  # behaviour
    Route | None,
    float | None,  # confidence
    str | None,  # confidence_from
    Verdict | None,  # score
]
CLOCK = 6  # its place in the row


def to_row(run: RunSummary) -> SummaryRow:
    which = (run.id, run.rule, run.case, run.input, run.agent, run.repeat, run.clock)
    outcome = (run.status, run.output, run.behaviour, run.route, run.confidence, run.confidence_from, run.score)
    return (*which, *outcome)


def from_row(row_json: bytes) -> RunSummary:
    """Raises ValueError."""
    return RunSummary(*_row_type().validator.validate_json(row_json))  # by name it takes twice as long


@cache
def _row_type() -> TypeAdapter[SummaryRow]:
    return TypeAdapter(SummaryRow)
