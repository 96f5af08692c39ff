"""What the report shows of each run: its turns, and what was said of it under each rule. See templates/run.html."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from reviewer.basics.text import one_line
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.notes import Note, RunNotes
from reviewer.model.run import AgentVersion, Run, Turn
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult
from reviewer.model.transcript import Entry, entries
from reviewer.model.verdict import RunVerdict
from reviewer.presentation.profile_lines import ProfileLine, profile_before, profile_lines
from reviewer.presentation.report.run_findings import Fault, Findings, findings, run_to_show
from reviewer.workspace.workspace import Workspace


class ShownTurn(NamedTuple):
    number: int
    entries: list[Entry]
    turn: Turn | None  # None for whatever was said after the last valid turn
    profile: list[ProfileLine]
    faults: list[Fault]


@dataclass(frozen=True)
class RunCard:
    number: int  # among the runs of its case, from 1
    verdict: RunVerdict | None  # under its case's rule, from the source that the report goes by
    is_first_with_verdict: bool
    run: Run
    agent: AgentVersion
    own: Findings  # under the rule of its case
    others: list[Findings]
    noted: RunNotes

    @property
    def other_notes(self) -> list[Note]:
        """Those that no verdict or comment under a rule shows already."""
        events = (remark.event for each in (self.own, *self.others) for remark in each.remarks())
        shown = {(event.reviewer, event.comment) for event in events}
        return [note for note in self.noted.notes if (note.reviewer, note.text) not in shown]

    @property
    def gist(self) -> str | None:
        run = self.run
        return one_line(run.turns[-1].reply, 160) if run.turns and run.status == "complete" else run.error

    @property
    def also_breaks(self) -> list[str]:
        return [each.rule.id for each in self.others if each.standing.verdict == "broken"]

    @property
    def looks_broken_under(self) -> list[str]:
        return [each.rule.id for each in self.others if each.looks_broken]

    @property
    def starts_open(self) -> bool:
        """The first run with each verdict, and any that people had more to say of. The rest are a click away."""
        remarks = (remark for each in (self.own, *self.others) for remark in each.remarks())
        has_more = any(remark.event.comment or remark.kind == "settlement" for remark in remarks)
        return self.is_first_with_verdict or bool(self.also_breaks) or has_more

    def turns(self) -> Iterator[ShownTurn]:
        run = self.run
        faults = [fault for each in (self.own, *self.others) for fault in each.faults()]
        for number, said in groupby(_without_system_prompt(run), key=lambda entry: entry.turn):
            turn = run.turns[number - 1] if number <= len(run.turns) else None
            profile = []
            if turn and turn.profile is not None:
                profile = profile_lines(profile_before(run.messages, run.turns, number), turn.profile)
            yield ShownTurn(number, list(said), turn, profile, [fault for fault in faults if fault.turn == number])


class CaseRuns(NamedTuple):
    cards: list[RunCard]
    failure_reasons: list[str]  # of the failed runs, which get no card


def case_runs(workspace: Workspace, shown: Container[str], result: CaseResult) -> CaseRuns:
    cards = [_card(workspace, result, place) for place, run in enumerate(result.runs) if run.id in shown]
    reasons = dict.fromkeys(run_to_show(workspace, run).error or "" for run in result.failed)
    return CaseRuns(cards, list(reasons))


def _card(workspace: Workspace, result: CaseResult, place: int) -> RunCard:
    run, verdict = result.runs[place], result.verdicts[place]
    return RunCard(
        number=place + 1,
        verdict=verdict,
        is_first_with_verdict=result.verdicts.index(verdict) == place,
        run=with_tool_effects(workspace.suite, run_to_show(workspace, run)),
        agent=workspace.agent(run.agent),
        own=findings(workspace, run, result.rule),
        others=[findings(workspace, run, rule) for rule in _other_rules(workspace, run)],
        noted=workspace.notes(run),
    )


def _other_rules(workspace: Workspace, run: RunSummary) -> list[Rule]:
    """Every general rule, even where its `when` leaves the run out, and any other that someone judged it under."""
    judged = workspace.other_standings(run)
    rules = workspace.rules.values() if judged else workspace.general_rules
    return [rule for rule in rules if rule.id != run.rule and (rule.id in judged or workspace.covers(rule, run))]


def _without_system_prompt(run: Run) -> list[Entry]:
    """It is the same in every run, and may not be meant for the report's readers."""
    said = list(entries(run.messages, run.turns))
    return said[1:] if said and said[0].speaker == "system" else said
