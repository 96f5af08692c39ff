"""Which of the machines' suggestions the reviewer could have seen since the app was opened.

Where that is in doubt, a suggestion counts as seen: a verdict that is wrongly taken for blind flatters the judge.
"""

from typing import TYPE_CHECKING

from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import MACHINES, InView
from reviewer.review.filters import Filter
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.tui.state.session import Session


class Sightings:
    def __init__(self) -> None:
        self.compared_versions = False  # that screen can show any run's suggestions
        self._beside_runs: set[tuple[str, str]] = set()  # by output, which runs share suggestions by, and rule
        self._pages: set[str | None] = set()  # by rule; None is the overview
        self._filters: dict[str, Filter] = {}  # those on suggestions, by what was typed

    def note_screen(self, session: "Session") -> None:
        run, only = session.run, session.queue.filter
        if run is not None:
            shown = [rule_id for rule_id in session.focus.rules if not session.hides(run, rule_id)]
            self._beside_runs.update(
                (run.output, each) for each in shown if _is_suggested(session.workspace, run, each)
            )
        elif session.cursor.case is None and not session.queue.blind:
            self._pages.add(session.cursor.rule)
        if "suggestion" in only.terms:
            self._filters[only.typed] = only

    def in_view(self, session: "Session", run: RunSummary, rule_id: str) -> InView:
        """For a verdict that is about to be saved."""
        workspace = session.workspace
        is_seen = (run.output, rule_id) in self._beside_runs or (
            _is_suggested(workspace, run, rule_id)
            and (_shows_now_or_showed(session, run, rule_id) or self._showed_elsewhere(workspace, run, rule_id))
        )
        return "suggestion" if is_seen else "no suggestion"

    def _showed_elsewhere(self, workspace: Workspace, run: RunSummary, rule_id: str) -> bool:
        if self.compared_versions or self._showed_on_a_page(workspace, run, rule_id):
            return True
        result = workspace.totals.of_case(run.address)
        matched = (only for only in self._filters.values() if run in (only.runs(workspace, result) or []))
        return any(rule_id in only.rules(workspace, run) for only in matched)

    def _showed_on_a_page(self, workspace: Workspace, run: RunSummary, rule_id: str) -> bool:
        """A general rule's page names the runs that look broken. A mere count gives away only a rule's one case."""
        if all(workspace.suggestions.verdict(run, by, rule_id) != "broken" for by in MACHINES):
            return False
        rule = workspace.rules[rule_id]
        if rule.applies_to == "all":
            return rule_id in self._pages
        return len(rule.cases) == 1 and bool(self._pages & {None, rule_id})


def _is_suggested(workspace: Workspace, run: RunSummary, rule_id: str) -> bool:
    return any(workspace.suggestions.verdict(run, by, rule_id) for by in MACHINES)


def _shows_now_or_showed(session: "Session", run: RunSummary, rule_id: str) -> bool:
    """Blind mode lifts with a first verdict, even one since undone. And the tree always shows "does not apply"."""
    workspace = session.workspace
    if not session.hides(run, rule_id) or workspace.suggestions.verdict(run, "checks", rule_id) == "na":
        return True
    mine = (event for event in workspace.events_of(run.address) if event.reviewer == workspace.reviewer)
    return any(event.verdict and (event.output, event.rule) == (run.output, rule_id) for event in mine)
