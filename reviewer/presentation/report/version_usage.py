"""The tokens and the time that each agent version took."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.workspace.workspace import Workspace


@dataclass
class Measure:
    """A run that does not record it is left out, and not taken as 0."""

    total: float = 0
    runs: int = 0

    def add(self, value: float | None) -> None:
        if value is not None:
            self.total += value
            self.runs += 1


@dataclass
class VersionUsage:
    agent: AgentVersion
    counts: bool  # the report's totals are of its runs
    runs: int = 0
    input_tokens: Measure = field(default_factory=Measure)
    output_tokens: Measure = field(default_factory=Measure)
    seconds: Measure = field(default_factory=Measure)


def version_usage(workspace: Workspace, cases: Collection[CaseResult]) -> list[VersionUsage]:
    """The versions that count come first, and then the newest. A failed run says nothing of what an answer takes."""
    counting = {run.agent for case in cases for run in case.runs}
    found: dict[str, VersionUsage] = {}
    for run in sorted(_whole_runs(workspace, cases), key=BY_CLOCK, reverse=True):
        if run.agent not in found:
            found[run.agent] = VersionUsage(workspace.agent(run.agent), run.agent in counting)
        version, usage = found[run.agent], workspace.run(run.id).usage
        version.runs += 1
        version.input_tokens.add(usage.input_tokens)
        version.output_tokens.add(usage.output_tokens)
        version.seconds.add(usage.seconds)
    return sorted(found.values(), key=lambda version: not version.counts)


def _whole_runs(workspace: Workspace, cases: Iterable[CaseResult]) -> Iterable[RunSummary]:
    for case in cases:
        for run in workspace.runs_of(case.address):
            is_wanted = workspace.pinned is None or run.agent in workspace.pinned
            if is_wanted and run.status != "failed" and workspace.is_of_case(run):
                yield run
