"""What machines make of a run."""

from reviewer.model.address import CaseAddress
from reviewer.model.checking.checks import Checked, Failure, check_run
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Route
from reviewer.model.verdict import MACHINES, Judgement, Machine, Suggestion, Verdict
from reviewer.workspace.contents import Contents

_NOTHING_CHECKED = Checked([], None)


class Suggestions:
    """A check reads the run from disk, so its result is remembered. No verdict or other run changes it."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._checked: dict[tuple[CaseAddress, str, float | None], Checked] = {}  # by case, output and confidence
        self._routes: dict[str, Route | None] = {}  # by output

    def on(self, run: RunSummary) -> list[Suggestion]:
        suggestions = (self.by(machine, run) for machine in MACHINES)
        return [suggestion for suggestion in suggestions if suggestion]

    def by(self, machine: Machine, run: RunSummary) -> Suggestion | None:
        if machine == "checks":
            return self._check(run).suggestion
        if machine == "judge":
            judgement = self.judgement(run)
            return judgement.suggestion if judgement else None
        return self._contents.run(run.id).score if run.score else None

    def verdict(self, run: RunSummary, machine: Machine) -> Verdict | None:
        if machine == "imported":
            return run.score
        suggestion = self.by(machine, run)
        return suggestion.verdict if suggestion else None

    def failures(self, run: RunSummary) -> list[Failure]:
        return self._check(run).failures

    def judgement(self, run: RunSummary) -> Judgement | None:
        """The newest judge's word on this output, under the rule and the case as they are now written."""
        judgements = self._contents.store.judgements
        if not judgements.taken or run.status == "failed":
            return None
        wording = self._contents.wording_id(run.address, run.rule)
        return next(iter(judgements.of(wording, run.output)), None) if wording else None

    def route(self, run: RunSummary) -> Route | None:
        """Where the run went. Only for an imported run in a suite with a `handover_tool` does that take reading it."""
        contents = self._contents
        if run.route == "person" or not contents.suite.handover_tool or not contents.counting.is_imported(run):
            return run.route
        if run.output not in self._routes:
            self._routes[run.output] = with_tool_effects(contents.suite, contents.run(run.id)).route
        return self._routes[run.output]

    def _check(self, run: RunSummary) -> Checked:
        contents = self._contents
        if run.status == "failed" or not contents.is_of_case(run):
            return _NOTHING_CHECKED
        _, case = contents.cases[run.address]
        if not case.checks and case.route == "agent" and run.status == "complete" and self.route(run) is None:
            return _NOTHING_CHECKED
        key = (run.address, run.output, run.confidence)
        if key not in self._checked:
            self._checked[key] = check_run(contents.suite, case, contents.run(run.id))
        return self._checked[key]
