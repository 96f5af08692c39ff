"""Whether runs went to a person when their cases say that they should, and only then."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult

MOST_EXAMPLES = 3


@dataclass
class Astray:
    """The runs that went the wrong way, among those that should go one way and show where they went."""

    runs: int = 0
    of: int = 0
    examples: list[RunSummary] = field(default_factory=list)  # each from another case


@dataclass
class HandOvers:
    missed: Astray = field(default_factory=Astray)
    needless: Astray = field(default_factory=Astray)
    unknown: int = 0  # runs that do not show where they went
    presumed: int = 0  # the needless ones in imported cases, where nobody wrote down a route


def hand_overs(cases: Iterable[CaseResult]) -> HandOvers:
    found = HandOvers()
    for result in cases:
        if result.flag is None:
            _add_case(found, result)
    return found


def _add_case(found: HandOvers, result: CaseResult) -> None:
    case, unknown = result.case, result.routes.count(None)
    wrong = [run for run, route in zip(result.runs, result.routes, strict=True) if route not in (None, case.route)]
    found.unknown += unknown
    astray = found.missed if case.route == "person" else found.needless
    astray.runs += len(wrong)
    astray.of += len(result.runs) - unknown
    if len(astray.examples) < MOST_EXAMPLES:
        astray.examples += wrong[:1]
    if case.written_by == "imported" and "route" not in case.model_fields_set:
        found.presumed += len(wrong)
