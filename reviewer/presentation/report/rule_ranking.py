"""The rules in order of how often they break, each with its rates and a few faults to quote."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple, TypeVar

from reviewer.analysis.break_rate import break_rate
from reviewer.analysis.gate_result import Gate, RuleGate
from reviewer.analysis.statistics import Figure
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import RuleResult
from reviewer.model.totals.tally import Tally
from reviewer.model.verdict import MACHINES, Source
from reviewer.presentation.report.run_findings import Fault, findings
from reviewer.workspace.workspace import Workspace

Item = TypeVar("Item")

MOST_QUOTES = 3
_MOST_LINKED = 60
_MOST_READ = 15  # runs that are read for each rule and source, in search of the best quotes


class Rate(NamedTuple):
    """How often a rule breaks, by one source's word."""

    by: Source
    tally: Tally
    figure: Figure | None  # None if it has decided no run, or only breaks so far

    @property
    def share(self) -> float:
        """With no figure, the least that it can be."""
        return self.figure.value if self.figure else self.tally.broken / max(self.tally.applies, 1)


@dataclass(frozen=True)
class RankedRule:
    gate: RuleGate
    rates: list[Rate]  # by the report's source, then by each other that has something to add
    quotes: list[Fault]
    broken_runs: dict[Source, list[RunSummary]]  # the first that each source finds broken

    @property
    def result(self) -> RuleResult:
        return self.gate.result

    @property
    def rule(self) -> Rule:
        return self.gate.result.rule

    @property
    def worst(self) -> Rate:
        """What it is ranked by."""
        return max(self.rates, key=lambda rate: (rate.share, rate.tally.broken, bool(rate.figure)))


def ranked_rules(workspace: Workspace, gate: Gate) -> list[RankedRule]:
    """Of rules that break equally often, those that fail the gate come first."""
    ranked = []
    sources = _sources(workspace, gate.result.by)
    for rule_gate in gate.rules:
        rule = rule_gate.result.rule
        rates = _rates(workspace, rule, sources)
        runs = {rate.by: list(islice(_found_broken(workspace, rule, rate), _MOST_LINKED)) for rate in rates}
        ranked.append(RankedRule(rule_gate, rates, _quotes(workspace, rule, rates), runs))
    return sorted(ranked, key=_rank)


def _rank(rule: RankedRule) -> tuple[float, int, bool]:
    worst = rule.worst
    return -worst.share, -worst.tally.broken, rule.gate.passed


def _sources(workspace: Workspace, by: Source) -> list[Source]:
    """The report's own first. A machine that has said nothing at all is not worth a pass over every run."""
    has_spoken = {
        "checks": True,
        "judge": bool(workspace.store.judgements.taken),
        "imported": any(run.score for run in workspace.summaries.values()),
    }
    sources: list[Source] = [by, "people", *(machine for machine in MACHINES if has_spoken[machine])]
    return list(dict.fromkeys(sources))


def _rates(workspace: Workspace, rule: Rule, sources: list[Source]) -> list[Rate]:
    """Once people have decided every run, the machines have nothing to add."""
    tallies = {by: workspace.totals.of_rule(rule, by).tally for by in sources}
    own, *others = [Rate(by, tally, break_rate(tally)) for by, tally in tallies.items()]
    needs_machines = tallies["people"].open > 0
    return [own, *(rate for rate in others if _adds_something(rate) and (needs_machines or rate.by == "people"))]


def _adds_something(rate: Rate) -> bool:
    return rate.tally.kept + rate.tally.broken + rate.tally.number("disputed") > 0


def _quotes(workspace: Workspace, rule: Rule, rates: list[Rate]) -> list[Fault]:
    """The sources take turns, people first. A bare verdict is quoted only for want of anything better."""
    people_first = sorted(rates, key=lambda rate: rate.by != "people")
    by_source = [_one_from_each_case(_faults(workspace, rule, rate)) for rate in people_first]
    different = {(fault.run.id, fault.by, fault.reviewer): fault for fault in in_turn(by_source)}
    return sorted(different.values(), key=_is_bare)[:MOST_QUOTES]


def _one_from_each_case(faults: Iterable[Fault]) -> Iterator[Fault]:
    """And then a second from each, leaving out repeats that say the same."""
    by_case: dict[str, dict[tuple[str, str], Fault]] = {}
    for fault in faults:
        by_case.setdefault(fault.run.address, {}).setdefault((fault.why, fault.words), fault)
    return in_turn(different.values() for different in by_case.values())


def in_turn(groups: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """One from each group, then a second from each, so that no group takes all the room."""
    yield from filter(None, chain.from_iterable(zip_longest(*groups)))


def _is_bare(fault: Fault) -> bool:
    return not (fault.why or fault.words)


def _faults(workspace: Workspace, rule: Rule, rate: Rate) -> Iterator[Fault]:
    runs = _found_broken(workspace, rule, rate)
    if rate.by == "people":
        runs = iter(sorted(runs, key=lambda run: not _is_explained(workspace, run, rule)))
    for run in islice(runs, _MOST_READ):
        faults = list(findings(workspace, run, rule).faults())
        own = [fault for fault in faults if fault.by == rate.by]
        # Where a verdict comes with no word of why, a machine may still show the place.
        yield from faults if all(map(_is_bare, own)) else own


def _found_broken(workspace: Workspace, rule: Rule, rate: Rate) -> Iterator[RunSummary]:
    for address, verdicts in rate.tally.by_case.items():
        if "broken" in verdicts or "disputed" in verdicts:
            runs = workspace.totals.of_case(address).runs
            yield from (run for run in runs if _finds_broken(workspace, rate.by, run, rule))


def _finds_broken(workspace: Workspace, by: Source, run: RunSummary, rule: Rule) -> bool:
    verdict = workspace.standing(run, rule.id).verdict
    if by == "people":
        return verdict in ("broken", "disputed")
    return verdict not in ("kept", "na") and workspace.suggestions.verdict(run, by, rule.id) == "broken"


def _is_explained(workspace: Workspace, run: RunSummary, rule: Rule) -> bool:
    opinions = workspace.standing(run, rule.id).opinions.values()
    return any(event.verdict == "broken" and (event.comment or event.turn) for event in opinions)
