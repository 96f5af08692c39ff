"""The gate's sentences, which its text, JUnit and Markdown share."""

from collections.abc import Iterator
from typing import assert_never

from reviewer.analysis.gate_result import (
    CaseGate,
    CaseReason,
    Gate,
    OtherVersion,
    RuleGate,
    RunState,
    StaleBreak,
    TooFewRuns,
    TooManyBroken,
    UndecidedRuns,
)
from reviewer.analysis.left_behind import LeftBehind
from reviewer.basics.text import count, listed
from reviewer.model.verdict import Source
from reviewer.presentation import cautions, phrases
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace

_SOURCES = {"people": "people's verdicts", "checks": "the checks", "judge": "the judge", "imported": "imported scores"}


def as_text(gate: Gate, notes: list[str]) -> str:
    lines = []
    for rule in gate.rules:
        lines.append(f"{mark(rule)} {title(rule)} · {tally(rule)}")
        lines += [f"    {reason}" for reason in rule_reasons(rule)]
        lines += [f"    {case.result.address}: {case_reasons(case, gate.result.by)}" for case in rule.failing]
    lines += [f"Note: {note}" for note in notes]
    return "\n".join([*lines, *suite_reasons(gate), headline(gate)])


def headline(gate: Gate) -> str:
    rules = f"{sum(rule.passed for rule in gate.rules):,} of {count(len(gate.rules), 'rule')}"
    return f"Gate {'passed' if gate.passed else 'failed'}: {rules} passed, by {_SOURCES[gate.result.by]}."


def mark(rule: RuleGate) -> str:
    return "✓" if rule.passed else "✗"


def title(rule: RuleGate) -> str:
    return f"Rule {rule.result.rule.id}: {phrases.rule_title(rule.result.rule)}"


def tally(rule: RuleGate) -> str:
    return f"{rule.result.of - len(rule.failing):,} of {count(rule.result.of, 'case')} passed"


def suite_reasons(gate: Gate) -> Iterator[str]:
    if not gate.rules:
        yield "The suite has no accepted rules."
    for problem in gate.unreadable:
        yield f"Results may be missing: {problem}"


def rule_reasons(rule: RuleGate) -> Iterator[str]:
    for reason in rule.reasons:
        match reason:
            case "no cases":
                yield "It has no cases."
            case "all cases flagged":
                yield "Every case is flagged as a wrong test."
            case "broken elsewhere":
                yield f"{phrases.also_broken(rule.result)} See {listed(rule.result.broken_elsewhere, 5)}"
            case StaleBreak(runs):
                yield cautions.stale_break(runs)
            case LeftBehind(kind, old_id):
                new_name = cautions.new_name(reason)
                yield f"A person found it broken in a run of {kind} {old_id}, which seems to be {new_name} now."
            case _:
                assert_never(reason)


def case_reasons(case: CaseGate, by: Source) -> str:
    return "; ".join(_case_reason(reason, by) for reason in case.reasons)


def _case_reason(reason: CaseReason, by: Source) -> str:
    match reason:
        case TooManyBroken():
            return _too_many_broken(reason)
        case TooFewRuns(whole, wanted):
            return f"only {whole:,} of {wanted:,} runs" if whole else "not run as it is now written"
        case UndecidedRuns(state, runs):
            return f"{count(runs, 'run')} {_run_state(state, by)}"
        case OtherVersion(ran, current):
            return f"its runs are by {ran.label}, not {current.label}"
        case "prompt changed":
            return "its runs are from before the prompt changed"
        case "code changed":
            return "its runs may be from before the code changed"


def _too_many_broken(reason: TooManyBroken) -> str:
    text = f"broken in {reason.broken:,} of {count(reason.runs, 'run')}"
    if reason.by_a_person:
        text += f" ({reason.by_a_person:,} by a person's verdict)"
    if reason.threshold:
        text += f", and {reason.threshold} must be kept"
    return text


def _run_state(state: RunState, by: Source) -> str:
    if state == "unsure" and by == "checks":
        return "could not be checked"
    if state == "stale":
        return "stale, judged before the rule or the expectation was reworded"
    if state == "no verdict":
        return "not reviewed" if by == "people" else f"with no word from {_SOURCES[by]}"
    return state


def notes(workspace: Workspace, gate: Gate) -> list[str]:
    """What a reader must know, though it fails nothing."""
    result = gate.result
    runs = [run for case in gate.counting for run in case.runs]
    lines = [*phrases.cautions(result), *cautions.uncounted_notes(workspace, result)]
    lines += [cautions.unseen_changes(workspace, agent, runs) for agent in result.agents.values()]
    if result.by == "checks":
        lines += _notes_on_checks(workspace, gate)
    if gate.excused_imports:
        cases = count(gate.excused_imports, "imported case")
        lines.append(f"{gate.runs_asked_for:,} runs were not required of {cases} with fewer.")
    if gate.flagged_cases:
        lines.append(f"Left out: {count(gate.flagged_cases, 'case')} flagged as wrong.")
    lines.append(phrases.drafts(workspace.suite))
    return list(filter(None, lines))


def _notes_on_checks(contents: Contents, gate: Gate) -> Iterator[str]:
    if any(case.case.route == "person" for case in gate.counting):
        yield cautions.uncheckable_routes(contents)
    if cases := gate.cases_with_only_a_route_to_check:
        yield f"Only the route was checked in {count(cases, 'case')} with no checks."
