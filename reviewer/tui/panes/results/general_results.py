"""On the page of a general rule: how often it breaks by each one's word, and the runs that break it."""

from collections.abc import Iterator
from itertools import islice

from reviewer.basics.text import count, one_line
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import RuleResult
from reviewer.model.totals.tally import Tally
from reviewer.model.verdict import Machine
from reviewer.presentation import tally_text
from reviewer.presentation.phrases import MARKS
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block
from reviewer.tui.drawing.wrapping import clipped
from reviewer.tui.panes.clicks import PlaceClicked
from reviewer.tui.panes.results.gradual_count import machines_on
from reviewer.tui.panes.run_marks import SUSPECT
from reviewer.tui.state.cursor import Cursor
from reviewer.workspace.workspace import Workspace

_MOST_RUNS = 10
_Suspected = tuple[RunSummary, Machine]


def break_rates(workspace: Workspace, result: RuleResult) -> Iterator[Block]:
    yield from _by_people(result)
    yield from _by_machines(workspace, result.rule)


def _by_people(result: RuleResult) -> Iterator[Block]:
    tally = result.tally
    style = "" if result.outcome == "open" else result.outcome
    yield block(Piece(tally_text.headline(tally, "people"), f"{style} bold"))
    evidence = f"{result.evidence.capitalize()}." if result.decided and tally.is_complete else ""
    yield from _details(tally_text.undecided(tally, "people"), tally_text.interval(tally), evidence)


def _by_machines(workspace: Workspace, rule: Rule) -> Iterator[Block]:
    for machine, said in _machine_tallies(workspace, rule).items():
        if said.is_complete and said.applies > said.number(None):
            # Never green, as it is only a suggestion.
            yield block(Piece(tally_text.headline(said, machine), "broken" if said.broken else ""))
            yield from _details(tally_text.undecided(said, machine), tally_text.interval(said))
        elif not said.is_complete:
            so_far = f"{said.broken:,} broken in the first {count(said.runs, 'run')}"
            yield block(Piece(f"By {tally_text.SOURCES[machine]}, so far: {so_far}.", "dim"))


def _details(*sentences: str) -> Iterator[Block]:
    if any(sentences):
        yield block(Piece(" ".join(filter(None, sentences)), "dim"), indent=2)


def _machine_tallies(workspace: Workspace, rule: Rule) -> dict[Machine, Tally]:
    machines = machines_on(workspace, rule)
    return {machine: workspace.totals.tallies(machine, patience=0).by_rule[rule.id] for machine in machines}


def breaking_runs(workspace: Workspace, result: RuleResult, width: int) -> Iterator[Block]:
    """Those that people found, and then those that a machine suspects and nobody has decided."""
    rule, tally = result.rule, result.tally
    found = list(islice(_found(workspace, rule, tally), _MOST_RUNS))
    if found:
        total = tally.broken + tally.number("disputed")
        yield from (GAP, _heading("Runs that break it", total > len(found)))
        yield from (_found_row(workspace, rule, run, width) for run in found)
    suspected = list(islice(_suspected(workspace, rule), _MOST_RUNS + 1))
    if suspected:
        yield from (GAP, _heading("Undecided runs that look broken", len(suspected) > _MOST_RUNS))
        yield from (_suspected_row(workspace, rule, each, width) for each in suspected[:_MOST_RUNS])


def _runs_of_broken_cases(workspace: Workspace, tally: Tally) -> Iterator[RunSummary]:
    for address, verdicts in tally.by_case.items():
        if "broken" in verdicts or "disputed" in verdicts:
            yield from workspace.totals.of_case(address).runs


def _found(workspace: Workspace, rule: Rule, tally: Tally) -> Iterator[RunSummary]:
    for run in _runs_of_broken_cases(workspace, tally):
        if workspace.standing(run, rule.id).verdict in ("broken", "disputed"):
            yield run


def _suspected(workspace: Workspace, rule: Rule) -> Iterator[_Suspected]:
    listed = set()
    for machine, tally in _machine_tallies(workspace, rule).items():
        for run in _runs_of_broken_cases(workspace, tally):
            is_open = workspace.standing(run, rule.id).verdict in (None, "unsure") and run.id not in listed
            if is_open and workspace.suggestions.verdict(run, machine, rule.id) == "broken":
                listed.add(run.id)
                yield run, machine


def _heading(title: str, there_are_more: bool) -> Block:
    return block(Piece(title, "human"), Piece(f" (the first {_MOST_RUNS})" if there_are_more else "", "dim"))


def _found_row(workspace: Workspace, rule: Rule, run: RunSummary, width: int) -> Block:
    standing = workspace.standing(run, rule.id)
    against = [event for event in (standing.settlement, *standing.opinions.values()) if event]
    event = max(against, key=lambda each: (each.verdict == "broken", bool(each.comment)))
    why = f"{event.reviewer}: {event.comment}" if event.comment else event.reviewer
    return _row(Piece(MARKS[standing.verdict], standing.verdict or ""), run, why, width)


def _suspected_row(workspace: Workspace, rule: Rule, suspected: _Suspected, width: int) -> Block:
    run, machine = suspected
    suggestion = workspace.suggestions.by(machine, run, rule.id)
    why = suggestion.why if suggestion else ""
    if machine != "checks":
        why = f"By {tally_text.SOURCES[machine]}: {why}".removesuffix(": ")
    return _row(Piece(SUSPECT, "broken"), run, why, width)


def _row(mark: Piece, run: RunSummary, why: str, width: int) -> Block:
    name = Piece(f" {one_line(run.case, width // 4)} run {run.repeat}  ", "bold")
    pieces = clipped([mark, name, Piece(one_line(why, width))], width)
    return block(*pieces, link=PlaceClicked.link(Cursor.on_run(run)))
