"""Compares two agent versions, case by case."""

from collections.abc import Sequence

from reviewer.analysis.case_change import CHANGES, CaseChange, Comparison, Side
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.checking.checks import Failure
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.model.verdict import Source
from reviewer.workspace.lookup import find_rules, find_versions
from reviewer.workspace.workspace import Workspace


def versions(workspace: Workspace) -> list[AgentVersion]:
    """The agent versions that have a whole run, the one that ran last at the end."""
    last_ran = workspace.store.runs.answered
    return [workspace.agent(version) for version in sorted(last_ran, key=lambda v: (last_ran[v], v))]


def compare(
    workspace: Workspace, old: str, new: str, by: Source = "people", rule_ids: Sequence[str] = ()
) -> Comparison:
    """`old` and `new` are each a name, or a version's hash or the start of it."""
    before, after, notes = _choose(workspace, old, new)
    rules = [rule.id for rule in find_rules(workspace, rule_ids)]
    cases = []
    for address in workspace.cases:
        results = [workspace.totals.of_version(address, agent.version, by) for agent in (before, after)]
        concerned = {address.rule, *results[0].also_breaks, *results[1].also_breaks}
        if (
            results[1].flag is None
            and any(each.runs for each in results)
            and concerned.intersection(rules or concerned)
        ):
            old_side, new_side = (Side(result, _faults(workspace, result, rules)) for result in results)
            cases.append(CaseChange(old_side, new_side, _is_shortened(workspace, *results)))
    cases.sort(key=lambda case: CHANGES.index(case.change))
    return Comparison(before, after, by, cases, [*notes, *_notes(cases, before, after, by)])


def _faults(workspace: Workspace, result: CaseResult, rules: list[str]) -> dict[RunSummary, set[str]]:
    faults: dict[RunSummary, set[str]] = {}
    for run, verdict, standing in zip(result.runs, result.verdicts, result.standings, strict=True):
        others = {rule_id for rule_id, run_ids in result.also_breaks.items() if run.id in run_ids}
        if ways := {f"breaks rule {rule_id}" for rule_id in others.intersection(rules or others)}:
            faults[run] = ways
        if verdict == "broken" and result.rule.id in (rules or [result.rule.id]):
            named = {f"{event.field} at fault" for event in standing.opinions.values() if event.field}
            failed = {_way(failure) for failure in workspace.suggestions.failures(run) if failure.certain}
            faults[run] = ways | named | failed
    return faults


def _way(failure: Failure) -> str:
    """Without the value that failed, which differs from run to run."""
    if isinstance(failure.check, int):
        return f"fails check {failure.check + 1}" + (f" ({failure.path})" if failure.path else "")
    return "wrong route" if failure.check == "route" else "no valid turn"


def _is_shortened(workspace: Workspace, old: CaseResult, new: CaseResult) -> bool:
    is_imported = workspace.counting.is_imported
    if not old.runs or not new.runs or not is_imported(old.runs[0]) or is_imported(new.runs[0]):
        return False
    return any(len(workspace.run(run.id).turns) > len(new.case.turns) for run in old.runs)


def _notes(cases: list[CaseChange], before: AgentVersion, after: AgentVersion, by: Source) -> list[str]:
    notes = []
    if by != "people":
        notes.append(f"These are suggestions ({by}), not people's verdicts.")
    decided = [case for case in cases if case.change != "undecided"]
    if uneven := sum(len(case.old.result.runs) != len(case.new.result.runs) for case in decided):
        notes.append(
            f"The numbers of repeats differ in {count(uneven, 'case')}. One broken run breaks a case, "
            "so the version with more repeats looks worse than it is."
        )
    if by == "judge":
        for agent, results in ((before, [c.old.result for c in cases]), (after, [c.new.result for c in cases])):
            if any(result.reviewed < len(result.runs) for result in results):
                notes.append(f"Not every run of {agent.name} is judged: `reviewer judge --agent {agent.version[:7]}`.")
    return notes


def _choose(workspace: Workspace, old: str, new: str) -> tuple[AgentVersion, AgentVersion, list[str]]:
    """A name that several versions share means the newest of them, and given twice, the newest two."""
    known = versions(workspace)
    named = {}
    for name in (old, new):
        wanted = find_versions(workspace, name)
        named[name] = [agent for agent in known if agent.version in wanted]
        if not named[name]:
            raise UserError(f"Every run of {name!r} failed, so there is nothing to compare. Run it again.")
    after = named[new][-1]
    before = named[old][-2] if old == new and len(named[old]) > 1 else named[old][-1]
    if before.version == after.version:
        others = ", ".join(agent.label for agent in known[::-1][:10] if agent.version != after.version)
        fix = f"Give another's name or hash: {others}." if others else "No other version has runs yet."
        raise UserError(f"OLD and NEW are the same agent version, {after.label}. {fix}")
    notes = [
        f"{len(agents)} versions are named {name}, oldest first: "
        f"{'…, ' if len(agents) > 8 else ''}{', '.join(agent.version[:7] for agent in agents[-8:])}. "
        f"This takes the newest{' two' if old == new else ''}; give a hash to choose another."
        for name, agents in named.items()
        if len(agents) > 1 + (old == new)
    ]
    return before, after, notes
