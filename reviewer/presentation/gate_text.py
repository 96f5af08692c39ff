"""The gate's sentences, which its text, JUnit and Markdown share."""

from collections.abc import Iterator

from reviewer.analysis.gate_result import (
    CaseGate,
    CaseReason,
    Gate,
    InOtherCases,
    OtherVersion,
    RuleGate,
    RuleReason,
    RunsMissing,
    RunState,
    StaleBreak,
    TooFewRuns,
    TooManyBroken,
    UndecidedRuns,
)
from reviewer.analysis.left_behind import LeftBehind
from reviewer.analysis.rules_in_play import cases_drawn_on
from reviewer.analysis.unseen_tools import UnseenName
from reviewer.basics.text import count, listed
from reviewer.model.verdict import Source
from reviewer.presentation import cautions, phrases, tally_text
from reviewer.presentation.tally_text import SOURCES
from reviewer.presentation.unseen_tool_notes import unseen_name, unseen_tool_notes
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace

NO_RUN_APPLIES = "The rule applies to none of its runs."
_MOST_NAMED = 3  # of the cases that share a reason
_RULE_REASONS = {
    "no cases": "It has no cases.",
    "all cases flagged": "Every case is flagged as a wrong test.",
    "applies to no run": "It applied to no run, so nothing shows that it is kept.",
}


def as_text(gate: Gate, notes: list[str]) -> str:
    lines = []
    for rule in gate.rules:
        lines.append(f"{mark(rule)} {title(rule)} · {tally(rule, gate.result.by)}")
        lines += [f"    {line}" for line in (*rule_reasons(rule, gate.result.by), *_failing_cases(gate, rule))]
    lines += [f"Note: {note}" for note in notes]
    return "\n".join([*lines, *suite_reasons(gate), headline(gate)])


def _failing_cases(gate: Gate, rule: RuleGate) -> list[str]:
    """A line for each imported log that awaits a verdict would bury what the general rules found."""
    by, failing = gate.result.by, rule.failing
    waiting = [case.result.address for case in failing if case.only_awaits_verdicts]
    together = []
    if gate.has_general_rules and len(waiting) > _MOST_NAMED:
        failing = [case for case in failing if not case.only_awaits_verdicts]
        together = [f"{len(waiting):,} cases have runs {_run_state('no verdict', by)}: {listed(waiting, _MOST_NAMED)}"]
    return [*(f"{case.result.address}: {case_reasons(case, by)}" for case in failing), *together]


def headline(gate: Gate) -> str:
    rules = f"{sum(rule.passed for rule in gate.rules):,} of {count(len(gate.rules), 'rule')}"
    return f"Gate {'passed' if gate.passed else 'failed'}: {rules} passed, by {SOURCES[gate.result.by]}."


def mark(rule: RuleGate) -> str:
    return "✓" if rule.passed else "✗"


def title(rule: RuleGate) -> str:
    return f"Rule {rule.result.rule.id}: {phrases.rule_title(rule.result.rule)}"


def tally(rule: RuleGate, by: Source) -> str:
    cases = sum(not case.is_left_out for case in rule.cases)
    passed = f"{cases - len(rule.failing):,} of {count(cases, 'case')} passed"
    if rule.failing and not rule.result.reviewed and rule.result.outcome == "open":
        passed = f"{phrases.score(rule.result, by)}, so it cannot pass"
    if not rule.result.is_general:
        return passed
    over_all_runs = tally_text.broken_in(rule.result.tally)
    if by != "people" and rule.result.also_broken:
        over_all_runs += f", by {SOURCES[by]} alone"
    return f"{over_all_runs} · {passed}" if cases else over_all_runs


def suite_reasons(gate: Gate) -> Iterator[str]:
    if not gate.rules:
        yield "The suite has no accepted rules."
    for problem in gate.unreadable:
        yield f"Results may be missing: {problem}"


def rule_reasons(rule: RuleGate, by: Source) -> list[str]:
    return [_rule_reason(reason, rule, by) for reason in rule.reasons]


def _rule_reason(reason: RuleReason, rule: RuleGate, by: Source) -> str:
    match reason:
        case "broken elsewhere":
            return f"{phrases.also_broken(rule.result)} See {listed(rule.result.broken_elsewhere, 5)}"
        case str():
            return _RULE_REASONS[reason]
        case UnseenName():
            return f"It {unseen_name(reason)} If the name is right, declare the agent's tools in suite.yaml."
        case StaleBreak(runs):
            return cautions.stale_break(runs)
        case LeftBehind(kind, old_id):
            new_name = cautions.new_name(reason)
            return f"A person found it broken in a run of {kind} {old_id}, which seems to be {new_name} now."
        case InOtherCases(found, cases):
            words = _case_reason(found, by)
            sentence = f"In other rules' cases: {words}" if rule.cases else words[0].upper() + words[1:]
            return f"{sentence}. See {listed(cases, _MOST_NAMED)}"
        case RunsMissing(lacking):
            return _runs_missing(lacking, by)


def _runs_missing(lacking: list[CaseGate], by: Source) -> str:
    named = [f"{case.result.address} ({case_reasons(case, by)})" for case in lacking[:_MOST_NAMED]]
    more = f" and {len(lacking) - len(named):,} more" if len(lacking) > len(named) else ""
    lack = count(len(lacking), "case lacks", "cases lack")
    return f"It covers every case, and {lack} complete runs by today's agent: {', '.join(named)}{more}"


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
        return "judged before the rule or the expectation was reworded"
    if state == "no verdict":
        return "not reviewed" if by == "people" else f"with no word from {SOURCES[by]}"
    return state


def notes(workspace: Workspace, gate: Gate) -> list[str]:
    """What a reader must know, though it fails nothing."""
    result = gate.result
    runs = [run for case in cases_drawn_on(workspace, result) for run in case.runs]
    lines = [*phrases.cautions(result), *cautions.uncounted_notes(workspace, result)]
    lines += [cautions.unseen_changes(workspace, agent, runs) for agent in result.agents.values()]
    if result.by == "checks":
        lines += _notes_on_checks(workspace, gate)
    if gate.excused_imports:
        cases = count(gate.excused_imports, "imported case")
        lines.append(f"{gate.runs_asked_for:,} runs were not required of {cases} with fewer.")
    lines += unseen_tool_notes(gate.unseen_names)
    lines += [*_cases_left_out(gate), _rules_with_no_word(gate), phrases.drafts(workspace.suite)]
    return list(filter(None, lines))


def _cases_left_out(gate: Gate) -> Iterator[str]:
    if gate.flagged_cases:
        still = " Their runs still count under other rules that apply to every run." if gate.has_general_rules else ""
        yield f"Left out: {count(gate.flagged_cases, 'case')} flagged as wrong.{still}"
    if gate.na_cases:
        yield f"Left out: {count(gate.na_cases, 'case')} whose rule applies to none of the runs."


def _rules_with_no_word(gate: Gate) -> str:
    """Such as the rule that `import` files logs under, which has no checks."""
    silent = [rule.rule.id for rule in gate.rules_with_no_word]
    if not gate.has_general_rules or not 0 < len(silent) < len(gate.rules):
        return ""
    rules = f"{'rule' if len(silent) == 1 else 'rules'} {listed(silent, 5)}"
    return (
        f"Nothing is known of {rules} from {SOURCES[gate.result.by]}. To gate only the others, name each with --rule."
    )


def _notes_on_checks(contents: Contents, gate: Gate) -> Iterator[str]:
    if any(case.case.route == "person" for case in gate.counting):
        yield cautions.uncheckable_routes(contents)
    if cases := gate.cases_with_only_a_route_to_check:
        yield f"Only the choice to hand over was checked in {count(cases, 'case')} with no checks."
