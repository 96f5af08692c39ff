"""The workspace of someone who reviews one share of it."""

from copy import copy
from pathlib import Path

from reviewer.model.address import CaseAddress
from reviewer.model.notes import NO_NOTES, RunNotes
from reviewer.model.run_summary import RunSummary
from reviewer.model.share import Lot, Share, lot_of_run
from reviewer.model.totals.standing import Standing, Standings
from reviewer.model.verdict import Event
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace


class ShareWorkspace(Workspace):
    """In the overlap, what colleagues said of a run is withheld until the reviewer has given their own verdict.

    That is done here, below the queue, the totals, the filters and the history, so that none of them can give it away.
    """

    def __init__(self, folder: Path, data: Path | None, reviewer: str | None, share: Share) -> None:
        self.share = share
        super().__init__(folder, data, reviewer)

    def events_of(self, address: CaseAddress) -> list[Event]:
        events = super().events_of(address)
        if not (events and self._has_overlap(address)):
            return events
        withheld = self._withheld(super()._work_out_standings(address, events))
        return [event for event in events if event.reviewer == self.reviewer or (event.rule, event.run) not in withheld]

    def notes(self, run: RunSummary, by: str | None = None) -> RunNotes:
        if self.has_notes(run.address) and self.share.overlaps(lot(self, run)):
            withheld = self._withheld(super()._work_out_standings(run.address, super().events_of(run.address)))
            if any(run_id == run.id for _, run_id in withheld):
                return super().notes(run, self.reviewer) if by in (None, self.reviewer) else NO_NOTES
        return super().notes(run, by)

    def _work_out_standings(self, address: CaseAddress, events: list[Event]) -> Standings:
        if not self._has_overlap(address):
            return super()._work_out_standings(address, events)
        # From all events, since a verdict on one run may be carried to another.
        by_rule = super()._work_out_standings(address, super().events_of(address))
        for rule_id, run_id in self._withheld(by_rule):
            by_rule[rule_id][run_id] = self._own_part(by_rule[rule_id][run_id])
        return by_rule

    def _has_overlap(self, address: CaseAddress) -> bool:
        return bool(self.share.overlap) and any(self.share.overlaps(lot(self, run)) for run in self.runs_of(address))

    def _withheld(self, by_rule: Standings) -> set[tuple[str, str]]:
        """By rule and run. Under a rule that the reviewer is never asked about, any verdict on the run lifts it."""
        said = {(rule_id, run_id): each for rule_id, by_run in by_rule.items() for run_id, each in by_run.items()}
        own = {key for key, each in said.items() if self.reviewer in each.opinions | each.settlements}
        begun = {run_id for _, run_id in own}
        return {
            (rule_id, run_id)
            for rule_id, run_id in said.keys() - own
            if self.share.overlaps(lot(self, self.summaries[run_id]))
            and self._is_still_to_come(self.summaries[run_id], rule_id, run_id in begun)
        }

    def _is_still_to_come(self, run: RunSummary, rule_id: str, is_begun: bool) -> bool:
        asked = [each for each in (run.rule, *(rule.id for rule in self.general_rules)) if self._is_asked(run, each)]
        return rule_id in asked or (bool(asked) and not is_begun)

    def _is_asked(self, run: RunSummary, rule_id: str) -> bool:
        is_wrong_test = rule_id == run.rule and self.flag(run.address) is not None
        return not is_wrong_test and self.suggestions.applies(run, rule_id)

    def _own_part(self, standing: Standing) -> Standing:
        comments = {who: event for who, event in standing.comments.items() if who == self.reviewer}
        stale = {who: event for who, event in standing.stale_verdicts.items() if who == self.reviewer}
        return Standing(comments=comments, stale=bool(stale), stale_verdicts=stale, is_noted=standing.is_noted)

    def unshared(self) -> "ShareWorkspace":
        whole = copy(self)
        whole.share, whole._standings = Share(1, 1), {}
        return whole


def share_of(workspace: Contents) -> Share | None:
    return workspace.share if isinstance(workspace, ShareWorkspace) else None


def with_all_verdicts(workspace: Workspace) -> Workspace:
    """To read events and standings from, with none withheld. Its totals are still those that the reviewer sees."""
    return workspace.unshared() if isinstance(workspace, ShareWorkspace) else workspace


def lot(contents: Contents, run: RunSummary) -> Lot:
    return lot_of_run(run, contents.agent(run.agent))
