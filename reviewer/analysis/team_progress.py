"""How far each person and each share has got, over the runs that count, and where people differ."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import Standing
from reviewer.workspace.share_workspace import lot, share_of, with_all_verdicts
from reviewer.workspace.workspace import Workspace

OVERLAP = 0  # in place of a part's number


@dataclass
class Person:
    runs: set[str] = field(default_factory=set)  # with a verdict of theirs under any rule
    verdicts: int = 0
    last_at: str = ""


@dataclass
class Part:
    runs: int = 0
    reviewed: int = 0  # under every rule that applies
    people: Counter[str] = field(default_factory=Counter)  # how many of the runs each has judged


class Dispute(NamedTuple):
    run: RunSummary
    rule_id: str
    standing: Standing


class TeamProgress:
    """Without a share, all is in part 1."""

    def __init__(self, workspace: Workspace) -> None:
        self.share = share_of(workspace)
        self.people: dict[str, Person] = {}
        self.parts: dict[int, Part] = {}
        self.disputes: list[Dispute] = []  # but for those that are withheld from the reviewer
        self._seen, self._all = workspace, with_all_verdicts(workspace)
        for address in workspace.cases:
            for run in workspace.totals.of_case(address).runs:
                self._add(run)

    @property
    def runs(self) -> int:
        return sum(part.runs for part in self.parts.values())

    @property
    def reviewed(self) -> int:
        return sum(part.reviewed for part in self.parts.values())

    def _add(self, run: RunSummary) -> None:
        by_rule = {run.rule: self._all.standing(run), **self._all.other_standings(run)}
        opinions = [event for standing in by_rule.values() for event in standing.opinions.values()]
        is_open = self._is_open(run)
        if not (opinions or is_open):
            return  # no rule asks anything of it
        part = self.parts.setdefault(self._part_of(run), Part())
        part.runs += 1
        part.reviewed += not is_open
        part.people.update({event.reviewer for event in opinions})
        for event in opinions:
            person = self.people.setdefault(event.reviewer, Person())
            person.runs.add(run.id)
            person.verdicts += 1
            person.last_at = max(person.last_at, event.at)
        for rule_id, standing in by_rule.items():
            if self._seen.standing(run, rule_id).verdict == "disputed":
                self.disputes.append(Dispute(run, rule_id, standing))

    def _is_open(self, run: RunSummary) -> bool:
        workspace = self._all
        own = [] if workspace.flag(run.address) else [run.rule]
        rule_ids = own + [rule.id for rule in workspace.general_rules if rule.id != run.rule]
        lacking = (rule_id for rule_id in rule_ids if workspace.standing(run, rule_id).verdict is None)
        return any(workspace.suggestions.applies(run, rule_id) for rule_id in lacking)

    def _part_of(self, run: RunSummary) -> int:
        if self.share is None:
            return 1
        drawn = lot(self._all, run)
        return OVERLAP if self.share.overlaps(drawn) else self.share.part_of(drawn)
