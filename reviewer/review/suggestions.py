"""What machines make of a run."""

from reviewer.domain import checks
from reviewer.domain.suite import Route
from reviewer.domain.summary import RunSummary
from reviewer.domain.tool_effects import with_tool_effects
from reviewer.domain.verdict import Judgement, Machine, Suggestion, Verdict
from reviewer.review.workspace import SUITE, Workspace

MACHINES: tuple[Machine, ...] = ("checks", "judge", "imported")
_NOTHING_CHECKED = checks.Checked([], None)


def failures(workspace: Workspace, run: RunSummary) -> list[checks.Failure]:
    return _checked(workspace, run).failures


def judgement(workspace: Workspace, run: RunSummary) -> Judgement | None:
    """The newest judge's word on this output, under the rule and the case as they are now written."""
    wording = workspace.wording_id(run.address, run.rule)
    found = workspace.store.judgements.of(wording, run.output) if wording and run.status != "failed" else []
    return found[0] if found else None


def suggestion(workspace: Workspace, run: RunSummary, by: Machine) -> Suggestion | None:
    if by == "checks":
        return _checked(workspace, run).suggestion
    if by == "judge":
        found = judgement(workspace, run)
        return found.suggestion if found else None
    return workspace.run(run.id).score if run.score else None


def suggestions(workspace: Workspace, run: RunSummary) -> list[Suggestion]:
    return [found for by in MACHINES if (found := suggestion(workspace, run, by))]


def suggested(workspace: Workspace, run: RunSummary, by: Machine) -> Verdict | None:
    if by == "imported":
        return run.score
    found = suggestion(workspace, run, by)
    return found.verdict if found else None


def route(workspace: Workspace, run: RunSummary) -> Route | None:
    """Where the run went. Only for an imported run in a suite with a `handover_tool` does that take reading it."""
    if run.route == "person" or not workspace.suite.handover_tool or not workspace.counting.is_imported(run):
        return run.route
    return workspace.memo(
        SUITE, ("route", run.output), lambda: with_tool_effects(workspace.suite, workspace.run(run.id)).route
    )


def _checked(workspace: Workspace, run: RunSummary) -> checks.Checked:
    if run.status == "failed" or not workspace.is_of_case(run):
        return _NOTHING_CHECKED
    case = workspace.cases[run.address][1]
    if not case.checks and case.route == "agent" and run.status == "complete" and route(workspace, run) is None:
        return _NOTHING_CHECKED
    # Neither a verdict nor another run changes the result.
    key = ("checks", run.rule, run.case, run.output, run.confidence)
    return workspace.memo(SUITE, key, lambda: checks.check_run(workspace.suite, case, workspace.run(run.id)))
