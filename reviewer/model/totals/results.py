"""The numbers of a case, a rule and a suite."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from reviewer.model.address import CaseAddress
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Route, Rule
from reviewer.model.totals import evidence
from reviewer.model.totals.case_count import CaseCount
from reviewer.model.totals.standing import Standing
from reviewer.model.totals.tally import Outcome, Tally, outcome_of
from reviewer.model.verdict import Event, RunVerdict, Source


@dataclass(slots=True)
class CaseResult:
    address: CaseAddress
    rule: Rule
    case: Case
    runs: list[RunSummary]  # the complete and invalid ones that count
    failed: list[RunSummary]
    standings: list[Standing]  # what people said of each run
    verdicts: list[RunVerdict | None]  # of each run, from the source that was asked for
    routes: list[Route | None]  # of each run
    flag: Event | None  # set if the case is flagged as a wrong test
    excused: int = 0  # runs that the rule's `when` leaves out, and that nobody need review
    also_breaks: dict[str, list[str]] = field(default_factory=dict)  # by other rule: ids of the runs that break it
    stale_breaks: dict[str, list[RunSummary]] = field(default_factory=dict)  # by rule; see Standing.was_broken
    outcome: Outcome = field(init=False)
    reviewed: int = field(init=False)
    stale: int = field(init=False)

    def __post_init__(self) -> None:
        self.outcome = outcome_of(tuple(self.verdicts))
        self.reviewed = len(self.verdicts) - self.verdicts.count(None) - self.excused
        self.stale = sum(standing.stale for standing in self.standings)

    @property
    def agent(self) -> str | None:
        return self.runs[-1].agent if self.runs else None

    @property
    def is_hunted(self) -> bool:
        return self.case.hunted is not None

    @property
    def stayed(self) -> int:
        return self.routes.count("agent")

    @property
    def confidence(self) -> tuple[float, float] | None:
        known = [run.confidence for run in self.runs if run.confidence is not None]
        return (min(known), max(known)) if known else None

    @property
    def adds(self) -> CaseCount:
        """To the totals of the rules."""
        return CaseCount(
            self.flag is not None,
            self.is_hunted,
            self.outcome,
            len(self.runs) - self.excused,
            self.reviewed,
            self.stale,
            frozenset([run.agent for run in self.runs]),
            _kept_of_decided(_under_all_rules(self, []) if self.also_breaks else self.verdicts),
            tuple([(rule_id, len(run_ids)) for rule_id, run_ids in self.also_breaks.items()]),
            bool(self.stale_breaks),
        )


class RuleResult:
    """Its totals are kept up to date a case at a time, so a verdict costs the same in a rule of any size."""

    def __init__(self, rule: Rule, cases: Sequence[CaseResult], counts: Sequence[CaseCount]) -> None:
        self.rule = rule
        self.cases = cases
        self.counts = counts  # of the same cases. The index has these, so they are quicker to get
        self.tally = Tally()  # over all the runs that it covers. The numbers below are of its own cases
        self.of = self.kept = self.broken = self.runs = self.reviewed = self.stale = 0
        self.versions: dict[str, int] = {}  # how many cases each agent version's runs count for
        self.broken_elsewhere: dict[CaseAddress, int] = {}  # by another rule's case: its runs that break this rule
        self._own_hunted: Counter[Outcome] = Counter()
        self._hunted_elsewhere: set[CaseAddress] = set()  # those of `broken_elsewhere` that are hunted
        self.unflagged = 0  # the length of `counting`, which may have to read every case
        self.repeats: Counter[tuple[int, int]] = Counter()  # how many unhunted cases have each `kept_of_decided`
        self._notable: dict[str, CaseCount] = {}  # by the case's id

    @property
    def counting(self) -> list[CaseResult]:
        return [case for case in self.cases if case.flag is None]

    @property
    def unrun(self) -> list[CaseAddress]:
        """The cases with no run that counts, but for wrong tests."""
        return [address for address, case in self._notable_in_order() if case.is_unrun]

    @property
    def with_stale_breaks(self) -> list[CaseAddress]:
        return [address for address, case in self._notable_in_order() if case.has_stale_breaks]

    @property
    def hunted_cases(self) -> int:
        """Of its own."""
        return self._own_hunted.total()

    @property
    def also_broken(self) -> int:
        """How many runs of other rules' cases were found to break this rule."""
        return sum(self.broken_elsewhere.values())

    @property
    def is_general(self) -> bool:
        return self.rule.applies_to == "all"

    @property
    def cases_kept(self) -> int:
        """Its own, and for a general rule every other too. No hunted case, here or in `decided`."""
        own = self.kept - self._own_hunted["kept"]
        return max(own, self._unhunted_in_tally("kept")) if self.is_general else own

    @property
    def decided(self) -> int:
        """Another rule's case that breaks this rule is evidence too."""
        broken = self.broken - self._own_hunted["broken"] + len(self.broken_elsewhere) - len(self._hunted_elsewhere)
        return self.cases_kept + (max(broken, self._unhunted_in_tally("broken")) if self.is_general else broken)

    @property
    def hunted(self) -> Counter[Outcome]:
        """The cases that the bound and the evidence level leave out, as they were picked for breaking."""
        cases = self._own_hunted + Counter[Outcome]({"broken": len(self._hunted_elsewhere)})
        if self.is_general:
            cases |= Counter(map(outcome_of, self.tally.hunted.values()))
        del cases["na"]
        return cases

    @property
    def outcome(self) -> Outcome:
        hunted = self.hunted
        if self.decided > self.cases_kept or hunted["broken"]:
            return "broken"
        all_decided = self.tally.is_complete and not self.tally.open if self.is_general else True
        return "kept" if all_decided and self.kept == self.of and (self.cases_kept or hunted["kept"]) else "open"

    @property
    def evidence(self) -> str:
        return evidence.level(self.decided)

    @property
    def break_bound(self) -> float:
        return evidence.upper_bound(self.decided - self.cases_kept, self.decided)

    def note_own_case(self, address: CaseAddress, case: CaseCount) -> None:
        """For one that is notable, or was."""
        self._notable[address.case] = case

    def note_other_case(self, address: CaseAddress, case: CaseCount) -> None:
        """Takes in what was found of this rule in another rule's case."""
        if runs := dict(case.also_breaks).get(self.rule.id):
            self.broken_elsewhere[address] = runs
            if case.is_hunted:
                self._hunted_elsewhere.add(address)
        else:
            self.broken_elsewhere.pop(address, None)
            self._hunted_elsewhere.discard(address)

    def count(self, case: CaseCount, times: int) -> None:
        """Adds so many such cases to the totals, or with -1 takes one out."""
        if case.is_flagged:
            return
        self.unflagged += times
        if case.outcome != "na":
            self.of += times
        if case.outcome == "kept":
            self.kept += times
        elif case.outcome == "broken":
            self.broken += times
        if case.is_hunted:
            self._own_hunted[case.outcome] += times
        else:
            self.repeats[case.kept_of_decided] += times
        self.runs += times * case.runs
        self.reviewed += times * case.reviewed
        self.stale += times * case.stale
        for version in case.versions:
            _add(self.versions, version, times)

    def _notable_in_order(self) -> list[tuple[CaseAddress, CaseCount]]:
        ids = filter(self._notable.__contains__, self.rule.case_ids if self._notable else ())
        return [(CaseAddress.of(self.rule.id, case_id), self._notable[case_id]) for case_id in ids]

    def _unhunted_in_tally(self, outcome: Outcome) -> int:
        return sum(cases for verdicts, cases in self.tally.unhunted.items() if outcome_of(verdicts) == outcome)


def _add(tally: dict[str, int], key: str, amount: int) -> None:
    tally[key] = tally.get(key, 0) + amount
    if not tally[key]:
        del tally[key]


@dataclass
class Suspects:
    """By rule: how many runs nobody has reviewed, and a machine finds broken."""

    by_checks: Counter[str] = field(default_factory=Counter)
    by_others: Counter[str] = field(default_factory=Counter)  # the judge or an imported score, and not the checks
    complete: bool = True  # False while some runs are still to be checked

    def in_rule(self, rule_id: str) -> int:
        return self.by_checks[rule_id] + self.by_others[rule_id]


@dataclass
class SuiteResult:
    name: str
    note: str
    by: Source
    rules: list[RuleResult]
    agents: dict[str, AgentVersion]  # the versions whose runs count
    prompt_hash: str  # of the suite as it now is

    @property
    def runs(self) -> int:
        return sum(rule.runs for rule in self.rules)

    @property
    def reviewed(self) -> int:
        return sum(rule.reviewed for rule in self.rules)

    @property
    def hunted_cases(self) -> int:
        """`pass_k` leaves them out."""
        return sum(rule.hunted_cases for rule in self.rules)

    @property
    def pass_k(self) -> list[float]:
        general = [rule for rule in self.rules if rule.is_general]
        if general:
            cases = (case for rule in self.rules for case in rule.counting if not case.is_hunted)
            repeats = Counter(_kept_of_decided(_under_all_rules(case, general)) for case in cases)
        else:
            repeats = Counter()
            for rule in self.rules:
                repeats.update(rule.repeats)
        return evidence.pass_k([each for each in sorted(repeats.elements()) if each[1]])


def _kept_of_decided(verdicts: list[RunVerdict | None]) -> tuple[int, int]:
    kept = verdicts.count("kept")
    return kept, kept + verdicts.count("broken")


def _under_all_rules(case: CaseResult, general: list[RuleResult]) -> list[RunVerdict | None]:
    """Of each run: broken if it breaks any rule, and kept if it keeps them all."""
    if not case.reviewed and not case.also_breaks:
        return []  # nothing here could be kept, and breaks alone would skew the chance
    broken = {run_id for run_ids in case.also_breaks.values() for run_id in run_ids}
    unknown = (None,) * len(case.runs)
    others = [rule.tally.by_case.get(case.address, unknown) for rule in general if rule.rule.id != case.rule.id]
    by_run = zip(case.runs, case.verdicts, *others, strict=True)
    return ["broken" if run.id in broken else _over_rules(own, rest) for run, own, *rest in by_run]


def _over_rules(own: RunVerdict | None, others: list[RunVerdict | None]) -> RunVerdict | None:
    if "broken" in (own, *others):
        return "broken"
    return own if set(others) <= {"kept", "na"} else None
