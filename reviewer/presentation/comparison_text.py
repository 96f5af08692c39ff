"""A comparison of two agent versions, as sentences and as JSON."""

from collections.abc import Iterator

from reviewer.analysis.case_change import (
    CHANGES,
    TO_LOOK_AT,
    CaseChange,
    CheckFailed,
    Comparison,
    Fault,
    FieldAtFault,
    OtherRuleBroken,
    SharedName,
    Side,
)
from reviewer.basics import text
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count, one_line
from reviewer.model.run import Run
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.tally import Verdicts
from reviewer.presentation import phrases, rule_change_text
from reviewer.presentation.certainty import by_luck
from reviewer.workspace.contents import Contents

MAX_UNCHANGED = 20  # cases that are listed as still broken, and as undecided
_MAX_HASHES = 8
_MAX_RULES = 3  # whose verdicts are given beside a case
_FEWEST_TELLING = 6  # five changes that all go one way have p = 0.0625
_COUNTED = {"does not apply": "where the rule does not apply"}
_ROUTES = {"agent": "does not go to a person", "person": "goes to a person"}
_SHOWN_ONLY_IF_ANY = ("got worse", "broke another way", "does not apply")


def title(comparison: Comparison) -> str:
    return f"{comparison.old.label} → {comparison.new.label}"


def totals(comparison: Comparison) -> str:
    shown = [change for change in CHANGES if comparison.number(change) or change not in _SHOWN_ONLY_IF_ANY]
    numbers = ", ".join(f"{comparison.number(change):,} {_COUNTED.get(change, change)}" for change in shown)
    return f"Of {count(len(comparison.cases), 'case')}: {numbers}."


def conclusion(comparison: Comparison) -> str:
    worse = comparison.number("got worse") + comparison.number("broke another way")
    if not worse:
        return _test_of_outcomes(comparison)
    cases = count(worse, "case that was broken now breaks", "cases that were broken now break")
    return f"{cases} more often or in another way. {_test_of_outcomes(comparison)}"


def notes(comparison: Comparison) -> Iterator[str]:
    """What a reader must know before trusting the comparison."""
    yield from map(_shared_name, comparison.shared_names)
    if comparison.by != "people":
        yield phrases.only_suggestions(comparison.by)
    if comparison.uneven_repeats:
        yield (
            f"The numbers of repeats differ in {count(comparison.uneven_repeats, 'case')}. One broken run breaks a "
            "case, so the version with more repeats looks worse than it is."
        )
    if comparison.by == "judge":
        for agent in comparison.partly_reviewed:
            yield f"Not every run of {agent.name} is judged: `reviewer judge --agent {agent.version[:7]}`."


def detail(case: CaseChange) -> str:
    states = _states(case)
    if case.shortened:
        return f"{states}; the new runs are of a shorter conversation"
    return f"{states}; new: {', '.join(_new_faults(case))}" if case.new_faults else states


def _states(case: CaseChange) -> str:
    """Under the case's own rule, unless a rule that applies to every run is what decides."""
    rule_ids, old, new = case.deciding_rules, case.old.verdicts, case.new.verdicts
    if rule_ids in ([], [case.address.rule]):
        return " → ".join(phrases.review_state(side.result) or "no runs" for side in (case.old, case.new))
    states = [f"rule {rule_id}: {_counts(old[rule_id])} → {_counts(new[rule_id])}" for rule_id in rule_ids[:_MAX_RULES]]
    if len(rule_ids) > _MAX_RULES:
        states.append(count(len(rule_ids) - _MAX_RULES, "more rule"))
    if case.new.result.failed:
        states.append(f"{count(len(case.new.result.failed), 'new run')} failed")
    return "; ".join(states)


def _counts(verdicts: Verdicts) -> str:
    return ", ".join(phrases.verdict_counts(verdicts)) or "no runs"


def _test_of_outcomes(comparison: Comparison) -> str:
    fixed, broke, chance = comparison.number("fixed"), comparison.number("broke"), comparison.p_value
    if chance is None:
        return "No case is decided for both versions, so nothing can be compared yet."
    if not fixed and not broke:
        return "No case went from kept to broken, or back."
    if chance < 0.05:
        return f"The new version is {'better' if fixed > broke else 'worse'} by more than chance: {by_luck(chance)}."
    too_few = f" It takes at least {_FEWEST_TELLING} changed cases to tell." if fixed + broke < _FEWEST_TELLING else ""
    return f"The change could be chance: {by_luck(chance)}.{too_few}"


def _shared_name(shared: SharedName) -> str:
    hashes = [agent.version[:7] for agent in shared.versions]
    if len(hashes) > _MAX_HASHES:
        hashes = ["…", *hashes[-_MAX_HASHES:]]
    taken = "the newest two" if shared.given_twice else "the newest"
    return (
        f"{len(shared.versions)} versions are named {shared.name}, oldest first: {', '.join(hashes)}. "
        f"This takes {taken}; give a hash to choose another."
    )


def _new_faults(case: CaseChange) -> list[str]:
    return sorted(map(_fault, case.new_faults))


def _fault(fault: Fault) -> str:
    match fault:
        case OtherRuleBroken(rule_id):
            return f"breaks rule {rule_id}"
        case FieldAtFault(field):
            return f"{field} at fault"
        case CheckFailed(index, path):
            return f"fails check {index + 1} ({path})" if path else f"fails check {index + 1}"
        case _:
            return fault


# The output of `reviewer compare`


def as_text(contents: Contents, comparison: Comparison) -> str:
    lines = [title(comparison), totals(comparison), conclusion(comparison), *notes(comparison)]
    if comparison.rules:
        lines += ["", "Rules that apply to every run"]
    for rule in comparison.rules:
        said = f"{rule_change_text.headline(rule)}: {rule_change_text.numbers(rule)}. {rule_change_text.evidence(rule)}"
        lines.append(f"  {said.rstrip()}")
    for change in CHANGES:
        cases = [case for case in comparison.cases if case.change == change]
        if cases and change != "stayed kept":
            lines += ["", change.capitalize()]
            lines += _changed_cases(contents, cases) if change in TO_LOOK_AT else _unchanged_cases(cases)
    return "\n".join(lines)


def _changed_cases(contents: Contents, cases: list[CaseChange]) -> Iterator[str]:
    for case in cases:
        yield f"  {case.address}: {detail(case)}"
        old, new = (contents.run(run.id) for run in case.pair if run)
        index = _first_differing_turn(old, new)
        yield f"    old {old.id}, turn {index + 1}: {_what_only_it_did(old, new, index)}"
        yield f"    new {new.id}, turn {index + 1}: {_what_only_it_did(new, old, index)}"


def _unchanged_cases(cases: list[CaseChange]) -> Iterator[str]:
    for case in cases[:MAX_UNCHANGED]:
        yield f"  {case.address}: {detail(case)}"
    if len(cases) > MAX_UNCHANGED:
        yield f"  and {len(cases) - MAX_UNCHANGED:,} more, which --json lists"


def _first_differing_turn(old: Run, new: Run) -> int:
    """Its index, or that of the last turn if none differs."""
    turns = range(max(len(old.turns), len(new.turns), 1))
    return next((index for index in turns if _turn_parts(old, index) != _turn_parts(new, index)), turns[-1])


def _what_only_it_did(run: Run, other: Run, index: int) -> str:
    parts, other_parts = _turn_parts(run, index), _turn_parts(other, index)
    unshared = [one_line(part, 100) for part in parts if part not in other_parts]
    return one_line(" · ".join(unshared) or parts[-1], 240)


def _turn_parts(run: Run, index: int) -> list[str]:
    if index >= len(run.turns):
        return [f"no valid turn: {run.error}" if run.error else "no such turn"]
    turn = run.turns[index]
    route = [_ROUTES[turn.route]] if turn.route else []
    profile = [f"{key} {text.as_json(value)}" for key, value in (turn.profile or {}).items()]
    calls = [f"calls {call.name} {text.as_json(call.arguments)}" for call in turn.tool_calls]
    return [*route, *profile, *calls, text.as_json(turn.reply)]


def as_json(comparison: Comparison) -> JsonObject:
    return {
        "by": comparison.by,
        "old": comparison.old.model_dump(include={"name", "model", "version"}),
        "new": comparison.new.model_dump(include={"name", "model", "version"}),
        **{change.replace(" ", "_"): comparison.number(change) for change in CHANGES},
        "p_value": comparison.p_value,
        "notes": list(notes(comparison)),
        "cases": [_case_json(case) for case in comparison.cases],
        "rules": [rule_change_text.as_json(rule) for rule in comparison.rules],
    }


def _case_json(case: CaseChange) -> JsonObject:
    old_run, new_run = case.pair
    return {
        "case": case.address,
        "change": case.change.replace(" ", "_"),
        "new_ways": _new_faults(case),
        "old": _side_json(case.old, old_run),
        "new": _side_json(case.new, new_run),
    }


def _side_json(side: Side, shown: RunSummary | None) -> JsonObject:
    return {
        "outcome": side.outcome,
        "runs": len(side.result.runs),
        "broken": len(side.faults),
        "run": shown.id if shown else None,
    }
