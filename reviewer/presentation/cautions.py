"""What a reader must know of the runs that do not count, of those that may be out of date, and of what is unchecked."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from reviewer.analysis.left_behind import LeftBehind, left_behind, verdicts_without_a_run
from reviewer.basics.text import count, listed
from reviewer.model.address import CaseAddress
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Suite
from reviewer.model.totals.results import SuiteResult
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.workspace.contents import Contents
from reviewer.workspace.unaccepted_finds import has_only_finds
from reviewer.workspace.workspace import Workspace

_MOST_LEFT_BEHIND = 5  # that are named one by one


def uncounted_notes(workspace: Workspace, result: SuiteResult) -> list[str]:
    about_versions = [
        outdated_code(workspace),
        _stand_in(workspace),
        _only_hunted(workspace),
        _other_versions(workspace, result),
    ]
    stale = [f"Rule {rule_id}: {stale_break(runs)}" for rule_id, runs in workspace.totals.stale_breaks().items()]
    return [*filter(None, about_versions), *stale, *left_behind_notes(workspace)]


def stale_break(runs: list[RunSummary]) -> str:
    ids = listed([run.id for run in runs], 3)
    return f"{count(len(runs), 'run was', 'runs were')} found broken before a rewording. Give a verdict again: {ids}"


def outdated_code(workspace: Workspace) -> str:
    current = workspace.current
    if current is None:
        return ""
    agent = current.version
    if current.code_is_missing:
        return f"The code of {agent.name} is not where it was, so it may have changed. Run it from where it is now."
    if current.changed_files:
        files = listed(current.changed_files, 3)
        return f"{files} changed after {agent.label} was run, so its runs are out of date. Run it again."
    return ""


def unseen_changes(contents: Contents, agent: AgentVersion, runs: Iterable[RunSummary]) -> str:
    """For an agent that may have changed without our knowing: that this is so, and how old its runs are."""
    oldest = min((run for run in runs if run.agent == agent.version), key=BY_CLOCK, default=None)
    if oldest is None or agent.source not in ("python", "url"):
        return ""
    if contents.versions.file_hashes(agent.version):
        unseen = listed(sorted(contents.versions.unseen(agent.version)), 4)
    else:
        unseen = "the service behind that address" if agent.source == "url" else "its code"
    if not unseen:
        return ""
    return (
        f"The runs of {agent.name} are up to {_age(contents.run(oldest.id).at)} old, and reviewer cannot see changes "
        f"to {unseen}. After a change, start a new version with `reviewer run --fresh`."
    )


def uncheckable_routes(contents: Contents) -> str:
    """An agent that answers in plain text can show a hand-over only by calling a tool."""
    suite = contents.suite
    handed_over = [address for address, (_, case) in contents.cases.items() if case.route == "person"]
    if not handed_over or not suite.plain_text or suite.handover_tool:
        return ""
    return (
        f"The hand-over in {listed(handed_over, 5)} cannot be checked, so the checks will never pass it: a plain-text "
        'reply does not say where the conversation goes. Name a "handover_tool" in suite.yaml, or use "replies: json".'
    )


def left_behind_notes(contents: Contents) -> list[str]:
    lost = sorted(left_behind(contents), key=lambda each: (-each.verdicts, each.kind, each.old_id))
    notes = [_left_behind(each, contents.suite) for each in lost[:_MOST_LEFT_BEHIND]]
    if rest := lost[_MOST_LEFT_BEHIND:]:
        verdicts = count(sum(each.verdicts for each in rest), "verdict")
        notes.append(f"Left behind: {verdicts} of {len(rest):,} more. `reviewer export --all` still lists them all.")
    if without_a_run := verdicts_without_a_run(contents):
        notes.append(
            f"Left behind: {count(without_a_run, 'verdict')} whose runs are not in the store. "
            "Put their files back in review/runs, or pull them."
        )
    return notes


def new_name(lost: LeftBehind) -> str:
    return f"rule {lost.new_id}" if lost.kind == "rule" else str(lost.new_id)


def _left_behind(lost: LeftBehind, suite: Suite) -> str:
    what = f"{count(lost.runs, 'run')} and {count(lost.verdicts, 'verdict')}"
    if lost.old_id in _ids_with_drafts(suite):
        return f"Left behind: {what} of {lost.kind} {lost.old_id}, which is a draft. They count once it is accepted."
    note = f"Left behind: {what} of {lost.kind} {lost.old_id}, which is no longer in the suite."
    if lost.new_id:
        return f"{note} It seems to be {new_name(lost)} now: put the old id back, and they count again."
    return f"{note} They count again if it is put back under that id."


def _ids_with_drafts(suite: Suite) -> Iterator[str]:
    for rule in suite.rules:
        yield rule.id
        yield from (CaseAddress.of(rule.id, case.id) for case in (rule.cases if rule.draft else rule.draft_cases))


def _stand_in(workspace: Workspace) -> str:
    current = workspace.current
    if current is None or current.stand_in is None:
        return ""
    shown = workspace.agent(current.stand_in).label
    return f"{current.version.label} has no whole run yet, so the runs of {shown} are shown in its place."


def _only_hunted(workspace: Workspace) -> str:
    if not workspace.pinned or not has_only_finds(workspace, workspace.pinned):
        return ""
    return "Only a hunt has run this agent version, and the runs of a find count only once it is accepted."


def unrun_cases(workspace: Workspace, result: SuiteResult) -> str:
    """A general rule's numbers are over runs, so they do not show a case that has none."""
    unrun = _without_runs(workspace, result) if any(rule.is_general for rule in result.rules) else []
    if not unrun:
        return ""
    cases = count(len(unrun), "case has", "cases have")
    return f"{cases} no run that counts, so no rule is tested there: {listed(unrun, 3)}"


def _without_runs(workspace: Workspace, result: SuiteResult) -> list[CaseAddress]:
    is_general = any(rule.is_general for rule in result.rules)
    drawn_on = workspace.totals.of_suite(result.by, patience=0).rules if is_general else result.rules
    return [address for rule in drawn_on for address in rule.unrun]


def _other_versions(workspace: Workspace, result: SuiteResult) -> str:
    unrun = _without_runs(workspace, result)
    earlier = [run for address in unrun for run in _whole_runs_by_any_version(workspace, address)]
    if not earlier:
        return ""
    cases = count(len({run.address for run in earlier}), "case has", "cases have")
    latest = max(earlier, key=BY_CLOCK).agent[:7]
    return f"{cases} only runs of other agent versions, which do not count. `--agent {latest}` shows the last."


def _whole_runs_by_any_version(contents: Contents, address: CaseAddress) -> list[RunSummary]:
    return [run for run in contents.runs_of(address) if run.status != "failed" and contents.is_of_case(run)]


def _age(stamp: str) -> str:
    try:
        minutes = int((datetime.now(UTC) - datetime.fromisoformat(stamp)).total_seconds() // 60)
    except (ValueError, TypeError):  # an imported export may hold any text here
        return "an unknown time"
    if minutes < 120:
        return count(max(minutes, 1), "minute")
    return count(minutes // 60, "hour") if minutes < 48 * 60 else count(minutes // (24 * 60), "day")
