"""Compares two agent versions, case by case."""

from collections.abc import Sequence
from itertools import product
from typing import get_args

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
from reviewer.analysis.rule_change import Direction, RuleChange
from reviewer.analysis.rules_in_play import RulesInPlay
from reviewer.basics.errors import UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.model.checking.failure import Failure
from reviewer.model.run import AgentVersion
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.model.totals.standing import Standing
from reviewer.model.totals.tally import Outcome, Verdicts, outcome_of
from reviewer.model.verdict import Source
from reviewer.workspace.contents import Contents
from reviewer.workspace.lookup import find_rules, find_versions
from reviewer.workspace.unaccepted_finds import has_only_finds, last_ran
from reviewer.workspace.workspace import Workspace

_Faults = dict[RunSummary, set[Fault]]


def versions(contents: Contents) -> list[AgentVersion]:
    """The agent versions that have a whole run, the one that ran last at the end."""
    clocks = last_ran(contents)
    return [contents.agent(version) for version in sorted(clocks, key=lambda version: (clocks[version], version))]


def compare(
    workspace: Workspace, old: str, new: str, by: Source = "people", rule_ids: Sequence[str] = ()
) -> Comparison:
    """`old` and `new` are each a name, or a version's hash or the start of it."""
    before, after, shared_names = _choose_versions(workspace, old, new)
    in_play = RulesInPlay(workspace, find_rules(workspace, rule_ids))
    cases, rules = [], [RuleChange(rule) for rule in in_play.general]
    with no_collection():
        for address in workspace.cases:
            old_result = workspace.totals.of_version(address, before.version, by)
            new_result = workspace.totals.of_version(address, after.version, by)
            if _is_compared(old_result, new_result, in_play):
                cases.append(_case_change(workspace, old_result, new_result, in_play, by))
        for change, case in product(rules, cases):
            if change.rule.id in case.new.verdicts:
                verdicts = case.old.verdicts[change.rule.id], case.new.verdicts[change.rule.id]
                change.add_case(case.address, *verdicts, case.new_is_whole, case.new.result.is_hunted)
    cases.sort(key=lambda case: CHANGES.index(case.change))
    rules.sort(key=lambda change: get_args(Direction).index(change.direction))
    return Comparison(before, after, by, cases, shared_names, rules)


def _is_compared(old: CaseResult, new: CaseResult, in_play: RulesInPlay) -> bool:
    if not (old.runs or new.runs):
        return False
    if any(rule.id != new.rule.id for rule in in_play.general):
        return True
    return new.flag is None and not in_play.ids.isdisjoint((new.rule.id, *old.also_breaks, *new.also_breaks))


def _case_change(
    workspace: Workspace, old: CaseResult, new: CaseResult, in_play: RulesInPlay, by: Source
) -> CaseChange:
    old_verdicts, new_verdicts = in_play.verdicts(old, by), in_play.verdicts(new, by)
    old_faults, new_faults = (
        _faults(workspace, old, old_verdicts, in_play),
        _faults(workspace, new, new_verdicts, in_play),
    )
    return CaseChange(
        Side(old, old_faults, old_verdicts, _outcome(old, old_faults, old_verdicts, new_verdicts)),
        Side(new, new_faults, new_verdicts, _outcome(new, new_faults, new_verdicts, old_verdicts)),
        _is_shortened(workspace, old, new),
    )


def _outcome(result: CaseResult, faults: _Faults, verdicts: dict[str, Verdicts], other: dict[str, Verdicts]) -> Outcome:
    """Where the other version breaks some rules, it goes by those, so that an undecided rule hides no change."""
    if faults:
        return "broken"
    rule_ids = [rule_id for rule_id in other if "broken" in other[rule_id]] or list(verdicts)
    if not rule_ids:
        return result.outcome
    return outcome_of(tuple({verdict for rule_id in rule_ids for verdict in verdicts[rule_id]}))


def _faults(workspace: Workspace, result: CaseResult, verdicts: dict[str, Verdicts], in_play: RulesInPlay) -> _Faults:
    faults: _Faults = {}
    own = result.rule.id
    for place, run in enumerate(result.runs):
        broken = {rule_id for rule_id, said in verdicts.items() if said[place] == "broken"}
        broken |= (_also_broken_in(run, result) & in_play.ids) - verdicts.keys()
        if broken:
            faults[run] = {OtherRuleBroken(rule_id) for rule_id in broken - {own}}
        if own in broken:
            faults[run] |= _faults_under_own_rule(result.standings[place], workspace.suggestions.failures(run))
    return faults


def _also_broken_in(run: RunSummary, result: CaseResult) -> set[str]:
    """By a person's verdict, the only way that a rule for its own cases is broken in another's."""
    return {rule_id for rule_id, run_ids in result.also_breaks.items() if run.id in run_ids}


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
    if has_only_finds(contents, wanted):
        raise UserError(f"Only a hunt has run {name!r}, so there is nothing to compare. Use `reviewer run` with it.")
    if not agents:
        raise UserError(f"Every run of {name!r} failed, so there is nothing to compare. Run it again.")
    return agents


def _same_version_error(contents: Contents, chosen: AgentVersion) -> UserError:
    newest = reversed(versions(contents)[-10:])
    others = ", ".join(agent.label for agent in newest if agent.version != chosen.version)
    fix = f"Give another's name or hash: {others}." if others else "No other version has runs yet."
    return UserError(f"OLD and NEW are the same agent version, {chosen.label}. {fix}")
