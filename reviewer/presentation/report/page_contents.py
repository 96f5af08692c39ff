"""Which runs and cases get a card. The totals are of all of them, but the page must stay small enough to open."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult, SuiteResult
from reviewer.presentation.report.hand_overs import HandOvers
from reviewer.presentation.report.mode_examples import ShownMode
from reviewer.presentation.report.rule_ranking import Item, RankedRule, in_turn
from reviewer.workspace.workspace import Workspace


@dataclass(frozen=True)
class PageContents:
    """A link is made only to what is listed here."""

    rules: set[str]
    cases: dict[CaseAddress, CaseResult]
    runs: set[str]
    all_runs: int

    def cases_of(self, cases: Iterable[CaseResult]) -> list[CaseResult]:
        return [case for case in cases if case.address in self.cases]

    @property
    def other_cases(self) -> list[CaseResult]:
        """Those whose own rule is not in the report."""
        return [case for case in self.cases.values() if case.rule.id not in self.rules]


def cases_to_show(workspace: Workspace, result: SuiteResult) -> list[CaseResult]:
    """The rules' own cases, and every other with a run that counts for one of the rules, by anyone's word."""
    rule_ids = {rule.rule.id for rule in result.rules}
    drawn_on = {address for rule in result.rules for address in chain(rule.tally.by_case, rule.broken_elsewhere)}
    addresses = (address for address in workspace.cases if address.rule in rule_ids or address in drawn_on)
    return [workspace.totals.of_case(address, result.by) for address in addresses]


def page_contents(
    cases: Sequence[CaseResult],
    ranking: Sequence[RankedRule],
    hand_overs: HandOvers,
    modes: list[ShownMode],
    most_runs: float,
) -> PageContents:
    runs = _first_different(_most_wanted_first(cases, ranking, hand_overs, modes), most_runs)
    # What room is left goes to cases that have no run to show.
    addresses = _first_different(chain((run.address for run in runs), (case.address for case in cases)), most_runs)
    return PageContents(
        rules={rule.rule.id for rule in ranking},
        cases={case.address: case for case in cases if case.address in addresses},
        runs={run.id for run in runs},
        all_runs=sum(len(case.runs) for case in cases),
    )


def _most_wanted_first(
    cases: Sequence[CaseResult], ranking: Sequence[RankedRule], hand_overs: HandOvers, modes: list[ShownMode]
) -> Iterator[RunSummary]:
    by_address = {case.address: case for case in cases}
    yield from in_turn([fault.run for fault in rule.quotes] for rule in ranking)
    yield from in_turn([example.sighting.run for example in mode.examples] for mode in modes)
    yield from hand_overs.missed.examples + hand_overs.needless.examples
    for verdicts in (("broken", "disputed"), ("unsure", None)):
        yield from in_turn([_runs_with(verdicts, rule, by_address) for rule in ranking])
    yield from in_turn(case.runs for case in cases)


def _runs_with(
    verdicts: tuple[str | None, ...], rule: RankedRule, cases: dict[CaseAddress, CaseResult]
) -> Iterator[RunSummary]:
    for rate in rule.rates:
        for address, said in rate.tally.by_case.items():
            runs = cases[address].runs if address in cases else []
            if len(said) == len(runs):
                yield from (run for run, verdict in zip(runs, said, strict=True) if verdict in verdicts)
            elif any(verdict in verdicts for verdict in said):  # people judged only some of another rule's runs
                yield from runs


def _first_different(items: Iterable[Item], most: float) -> set[Item]:
    chosen: set[Item] = set()
    for item in items:
        if len(chosen) == most:
            break
        chosen.add(item)
    return chosen
