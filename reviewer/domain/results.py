"""The numbers of a case, a rule and a suite."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from reviewer.domain import evidence
from reviewer.domain.run import AgentVersion
from reviewer.domain.standing import BY_CLOCK, Standing
from reviewer.domain.suite import Case, Route, Rule
from reviewer.domain.summary import RunSummary
from reviewer.domain.verdict import Event, RunVerdict, Source

Outcome = Literal["kept", "broken", "open"]


def counted(
    runs: Sequence[RunSummary], case: Case, versions: Collection[str] | None = None
) -> tuple[list[RunSummary], list[RunSummary]]:
    """The whole runs that count for a case, and the failed ones that no retry has made up for.

    A version that only ever failed does not hide the runs of the one before it, but its failures are shown.
    """
    usable = [run for run in runs if run.input == case.input and (versions is None or run.agent in versions)]
    usable.sort(key=BY_CLOCK)
    newest = next((run.agent for run in reversed(usable) if run.status != "failed"), None)
    whole = [run for run in usable if run.agent == newest and run.status != "failed"]
    if len(whole) == len(usable):
        return whole, []
    latest = usable[-1].agent
    done = {run.repeat for run in usable if run.agent == latest and run.status != "failed"}
    failed = {run.repeat: run for run in usable if run.agent == latest and run.repeat not in done}
    # Two processes may both have made one repeat. The spare run stands in for a failed one, as it does for `run`.
    spare = sum(run.agent == latest and run.status != "failed" for run in usable) - len(done)
    return whole, [failed[repeat] for repeat in sorted(failed)][spare:]


@dataclass(slots=True)
class CaseResult:
    rule: Rule
    case: Case
    runs: list[RunSummary]  # complete and invalid ones, of one agent version
    failed: list[RunSummary]
    standings: list[Standing]  # what people said of each run
    verdicts: list[RunVerdict | None]  # of each run, from the source that was asked for
    routes: list[Route | None]  # of each run
    flag: Event | None  # set if the case is flagged as a wrong test
    also_breaks: dict[str, int]  # how many of these runs were found to break each other rule
    outcome: Outcome = field(init=False)
    reviewed: int = field(init=False)
    stale: int = field(init=False)

    def __post_init__(self) -> None:
        said = set(self.verdicts)
        self.outcome = "broken" if "broken" in said else "kept" if said == {"kept"} else "open"
        self.reviewed = len(self.verdicts) - self.verdicts.count(None)
        self.stale = sum([standing.stale for standing in self.standings])

    @property
    def address(self) -> str:
        return f"{self.rule.id}/{self.case.id}"

    @property
    def agent(self) -> str | None:
        return self.runs[0].agent if self.runs else None

    @property
    def stayed(self) -> int:
        return self.routes.count("agent")

    @property
    def confidence(self) -> tuple[float, float] | None:
        known = [run.confidence for run in self.runs if run.confidence is not None]
        return (min(known), max(known)) if known else None


class RuleResult:
    """Its totals are kept up to date a case at a time, so a verdict costs the same in a rule of any size."""

    def __init__(self, rule: Rule, cases: list[CaseResult]) -> None:
        self.rule = rule
        self.cases = cases
        self.of = self.kept = self.broken = self.runs = self.reviewed = self.stale = 0
        self.versions: dict[str, int] = {}  # how many cases each agent version's runs count for
        self.also_breaks: dict[str, int] = {}  # how many runs here were found to break each other rule
        for case in cases:
            self._count(case, 1)

    @property
    def counting(self) -> list[CaseResult]:
        return [case for case in self.cases if case.flag is None]

    @property
    def decided(self) -> int:
        return self.kept + self.broken

    @property
    def outcome(self) -> Outcome:
        return "broken" if self.broken else "kept" if self.kept == self.of > 0 else "open"

    @property
    def evidence(self) -> str:
        return evidence.level(self.decided)

    @property
    def break_bound(self) -> float:
        return evidence.upper_bound(self.broken, self.decided)

    def update(self, case: CaseResult) -> None:
        place = self._places[case.case.id]
        self._count(self.cases[place], -1)
        self.cases[place] = case
        self._count(case, 1)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {case.case.id: place for place, case in enumerate(self.cases)}

    def _count(self, case: CaseResult, sign: int) -> None:
        for other, runs in case.also_breaks.items():
            _add(self.also_breaks, other, sign * runs)
        if case.flag is None:
            self.of += sign
            self.kept += sign * (case.outcome == "kept")
            self.broken += sign * (case.outcome == "broken")
            self.runs += sign * len(case.runs)
            self.reviewed += sign * case.reviewed
            self.stale += sign * case.stale
            if case.runs:
                _add(self.versions, case.runs[0].agent, sign)


def _add(tally: dict[str, int], key: str, amount: int) -> None:
    tally[key] = tally.get(key, 0) + amount
    if not tally[key]:
        del tally[key]


@dataclass
class SuiteResult:
    name: str
    note: str
    by: Source
    rules: list[RuleResult]
    agents: dict[str, AgentVersion]  # the versions whose runs count
    brief: str  # of the suite as it now is
    also_broken: dict[str, int]  # by rule: how many runs of other rules' cases were found to break it

    @property
    def runs(self) -> int:
        return sum(rule.runs for rule in self.rules)

    @property
    def reviewed(self) -> int:
        return sum(rule.reviewed for rule in self.rules)

    @property
    def pass_k(self) -> list[float]:
        tallies = [(c.verdicts.count("kept"), c.verdicts.count("broken")) for rule in self.rules for c in rule.counting]
        return evidence.pass_k([(kept, kept + broken) for kept, broken in tallies if kept + broken])
