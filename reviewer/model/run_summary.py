"""The few facts about a run that lists and totals need, so that no transcript is read until it is shown."""

from dataclasses import dataclass, field

from reviewer.model.address import CaseAddress
from reviewer.model.run import Run, Status
from reviewer.model.suite import Route
from reviewer.model.verdict import Verdict
from reviewer.model.verdict_identity import run_hashes


@dataclass(slots=True, eq=False)
class RunSummary:
    """Up to `score`, its fields are those that are stored, in that order."""

    id: str
    rule: str
    case: str
    input: str
    agent: str
    repeat: int
    clock: int  # greater than that of every run its writer had seen
    status: Status
    output: str  # see RunHashes
    behaviour: str
    route: Route | None
    confidence: float | None
    confidence_from: str | None
    score: Verdict | None
    place: tuple[str, int] = ("", 0)  # the file that holds the whole run, and the offset of its line
    address: CaseAddress = field(init=False)

    def __post_init__(self) -> None:
        self.address = CaseAddress.of(self.rule, self.case)


def summarise(run: Run, clock: int) -> RunSummary:
    hashes, deciding = run_hashes(run), run.deciding_turn
    return RunSummary(
        id=run.id,
        rule=run.rule,
        case=run.case,
        input=run.input,
        agent=run.agent,
        repeat=run.repeat,
        clock=clock,
        status=run.status,
        output=hashes.output,
        behaviour=hashes.behaviour,
        route=run.route,
        confidence=deciding.confidence if deciding else None,
        confidence_from=deciding.confidence_from if deciding else None,
        score=run.score.verdict if run.score else None,
    )
