"""Compares two agent versions, case by case."""

from collections.abc import Sequence

from reviewer.analysis.case_change import (
    CHANGES,
    CaseChange,
    CheckFailed,
    Comparison,
    Fault,
    FieldAtFault,
    OtherRuleBroken,
    SharedName,
    Side,
)
from reviewer.basics.errors import UserError
from reviewer.model.checking.failure import Failure
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.model.totals.standing import Standing
from reviewer.model.verdict import Source
from reviewer.workspace.contents import Contents
from reviewer.workspace.lookup import find_rules, find_versions
from reviewer.workspace.suggestions import Suggestions
from reviewer.workspace.workspace import Workspace


def versions(contents: Contents) -> list[AgentVersion]:
    """The agent versions that have a whole run, the one that ran last at the end."""
    last_ran = contents.store.runs.answered
    return [contents.agent(version) for version in sorted(last_ran, key=lambda version: (last_ran[version], version))]


def compare(
    workspace: Workspace, old: str, new: str, by: Source = "people", rule_ids: Sequence[str] = ()
) -> Comparison:
    """`old` and `new` are each a name, or a version's hash or the start of it."""
    before, after, shared_names = _choose_versions(workspace, old, new)
    only_rules = {rule.id for rule in find_rules(workspace, rule_ids)}
    cases = []
    for address in workspace.cases:
        old_result = workspace.totals.of_version(address, before.version, by)
        new_result = workspace.totals.of_version(address, after.version, by)
        if _is_compared(old_result, new_result, only_rules):
            old_side = _side(workspace.suggestions, old_result, only_rules)
            new_side = _side(workspace.suggestions, new_result, only_rules)
            cases.append(CaseChange(old_side, new_side, _is_shortened(workspace, old_result, new_result)))
    cases.sort(key=lambda case: CHANGES.index(case.change))
    return Comparison(before, after, by, cases, shared_names)


def _is_compared(old: CaseResult, new: CaseResult, only_rules: set[str]) -> bool:
    if new.flag is not None or not (old.runs or new.runs):
        return False
    return any(_is_wanted(rule_id, only_rules) for rule_id in (new.rule.id, *old.also_breaks, *new.also_breaks))


def _is_wanted(rule_id: str, only_rules: set[str]) -> bool:
    return not only_rules or rule_id in only_rules


def _side(suggestions: Suggestions, result: CaseResult, only_rules: set[str]) -> Side:
    faults: dict[RunSummary, set[Fault]] = {}
    for run, verdict, standing in zip(result.runs, result.verdicts, result.standings, strict=True):
        if verdict == "broken" and _is_wanted(result.rule.id, only_rules):
            faults[run] = _faults_under_own_rule(standing, suggestions.failures(run))
        for rule_id, run_ids in result.also_breaks.items():
            if run.id in run_ids and _is_wanted(rule_id, only_rules):
                faults.setdefault(run, set()).add(OtherRuleBroken(rule_id))
    return Side(result, faults)


def _faults_under_own_rule(standing: Standing, failures: Sequence[Failure]) -> set[Fault]:
    named_by_people = [FieldAtFault(event.field) for event in standing.opinions.values() if event.field]
    return {*named_by_people, *(_fault(failure) for failure in failures if failure.certain)}


def _fault(failure: Failure) -> Fault:
    if isinstance(failure.check, int):
        return CheckFailed(failure.check, failure.path)
    return "wrong route" if failure.check == "route" else "no valid turn"


def _is_shortened(contents: Contents, old: CaseResult, new: CaseResult) -> bool:
    is_imported = contents.counting.is_imported
    if not old.runs or not new.runs or not is_imported(old.runs[0]) or is_imported(new.runs[0]):
        return False
    return any(len(contents.run(run.id).turns) > len(new.case.turns) for run in old.runs)


def _choose_versions(contents: Contents, old: str, new: str) -> tuple[AgentVersion, AgentVersion, list[SharedName]]:
    """A name that several versions share means the newest of them, and given twice, the newest two."""
    named = {name: _versions_named(contents, name) for name in (old, new)}
    given_twice = old == new
    after = named[new][-1]
    before = named[old][-2] if given_twice and len(named[old]) > 1 else named[old][-1]
    if before.version == after.version:
        raise _same_version_error(contents, after)
    taken = 2 if given_twice else 1
    shared = [SharedName(name, agents, given_twice) for name, agents in named.items() if len(agents) > taken]
    return before, after, shared


def _versions_named(contents: Contents, name: str) -> list[AgentVersion]:
    wanted = find_versions(contents, name)
    agents = [agent for agent in versions(contents) if agent.version in wanted]
    if not agents:
        raise UserError(f"Every run of {name!r} failed, so there is nothing to compare. Run it again.")
    return agents


def _same_version_error(contents: Contents, chosen: AgentVersion) -> UserError:
    newest = reversed(versions(contents)[-10:])
    others = ", ".join(agent.label for agent in newest if agent.version != chosen.version)
    fix = f"Give another's name or hash: {others}." if others else "No other version has runs yet."
    return UserError(f"OLD and NEW are the same agent version, {chosen.label}. {fix}")
