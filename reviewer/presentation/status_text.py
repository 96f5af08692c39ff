"""The output of `reviewer status`, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator

from reviewer.analysis.rules_in_play import cases_drawn_on
from reviewer.analysis.unseen_tools import bearing_on
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count, listed, one_line
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult
from reviewer.model.verdict import Source
from reviewer.presentation import certainty, hunted_notes, phrases, tally_text
from reviewer.presentation.cautions import uncounted_notes, unrun_cases
from reviewer.presentation.unseen_tool_notes import unseen_tool_notes
from reviewer.workspace.contents import Contents
from reviewer.workspace.failure_modes import FailureModes, failure_modes
from reviewer.workspace.workspace import Workspace

_MOST_UNTOUCHED = 3  # imported cases with no verdict that are still listed one by one
_MOST_MODES = 20


def as_text(workspace: Workspace, result: SuiteResult) -> str:
    progress = _progress(workspace, result)
    remarks = [result.note, *_notes(workspace, result), phrases.drafts(workspace.suite), certainty.repeats(result)]
    lines = [f"{result.name} · {count(len(result.rules), 'rule')} · {progress}", *filter(None, remarks)]
    lines += _mode_lines(modes_behind(workspace, result))
    # General rules first, or the cases of imported logs would bury them.
    for rule in sorted(result.rules, key=lambda rule: not rule.is_general):
        totals = _general_totals(workspace, rule, result.by) if rule.is_general else _own_totals(rule, result.by)
        lines += ["", *_rule_lines(rule), *(f"  {line}" for line in totals if line)]
        lines += _cases_lines(workspace, result, rule)
    return "\n".join(lines)


def modes_behind(workspace: Workspace, result: SuiteResult) -> FailureModes:
    """Of the runs that these rules draw on."""
    return failure_modes(workspace, cases={case.address for case in cases_drawn_on(workspace, result)})


def _mode_lines(modes: FailureModes) -> Iterator[str]:
    if modes.ranked:
        yield from ("", "Failure modes, the most frequent first")
    for mode in modes.ranked[:_MOST_MODES]:
        rule = f" · rule {mode.rule.id}" if mode.rule else ""
        yield f"  {count(len(mode.sightings), 'run'):>9}  {mode.name}{rule}"
    if len(modes.ranked) > _MOST_MODES:
        yield f"  And {len(modes.ranked) - _MOST_MODES:,} more, which `--json` lists."
    if modes.ranked and modes.ungrouped:
        yield f"  {count(len(modes.ungrouped), 'note is', 'notes are')} in none yet. Press M in the app to group them."


def _cases_lines(contents: Contents, suite: SuiteResult, rule: RuleResult) -> Iterator[str]:
    """Under general rules, a log's many conversations would scroll the totals away."""
    untouched = {case.address for case in rule.cases if _is_untouched_import(case)}
    follows_a_general_rule = not rule.is_general and any(each.is_general for each in suite.rules)
    are_folded = follows_a_general_rule and len(untouched) > _MOST_UNTOUCHED
    for case in rule.cases:
        if not (are_folded and case.address in untouched):
            yield from _case_lines(suite, case)
            yield from _failure_lines(contents, case)
    if are_folded:
        yield f"  {len(untouched):,} imported cases have nothing decided. `--rule {rule.rule.id}` lists them."


def _is_untouched_import(case: CaseResult) -> bool:
    return case.case.is_only_a_log and not (case.reviewed or case.failed or case.flag or case.stale)


def _progress(workspace: Workspace, result: SuiteResult) -> str:
    if not any(rule.is_general for rule in result.rules):
        done = "reviewed" if result.by == "people" else "with a suggestion"
        return f"{result.reviewed:,} of {count(result.runs, 'run')} {done}"
    runs = sum(len(case.runs) for case in cases_drawn_on(workspace, result))
    wanted = sum(rule.tally.applies for rule in result.rules)
    given = wanted - sum(rule.tally.number(None) for rule in result.rules)
    answers = count(wanted, "verdict" if result.by == "people" else "suggestion")
    return f"{count(runs, 'run')} · {given:,} of {answers} given"


def _notes(workspace: Workspace, result: SuiteResult) -> list[str]:
    notes = [*phrases.cautions(result), *uncounted_notes(workspace, result), unrun_cases(workspace, result)]
    return [*filter(None, notes), *unseen_tool_notes(bearing_on(workspace, result))]


def _rule_lines(result: RuleResult) -> Iterator[str]:
    rule = result.rule
    heading = [f"Rule {rule.id}", rule.title, phrases.KINDS[rule.kind], phrases.AUTHORS[rule.written_by]]
    yield " · ".join(filter(None, heading))
    yield from _indented(rule.text, 2)


def _own_totals(result: RuleResult, by: Source) -> Iterator[str]:
    yield f"{phrases.score_and_level(result, by)}. {certainty.bound(result)}".rstrip()
    yield phrases.also_broken(result)


def _general_totals(workspace: Workspace, result: RuleResult, by: Source) -> Iterator[str]:
    tally = result.tally
    yield f"{tally_text.headline(tally, by)} {tally_text.undecided(tally, by)}".rstrip()
    if tally.kept or tally.broken:
        yield f"{tally_text.interval(tally)} {certainty.level(result)}{'.' if result.decided else ''}".rstrip()
    if broken := [address for address, verdicts in tally.by_case.items() if "broken" in verdicts]:
        yield f"Broken in {count(len(broken), 'case')}: {listed(broken, 3)}"
    yield _second_opinion(workspace, result, by)
    if result.cases:
        yield f"Its own cases: {phrases.score(result, by, unit=False)}."


def _second_opinion(workspace: Workspace, result: RuleResult, by: Source) -> str:
    """So that a rule does not look clean by one source while another knows of a break."""
    if by != "people":
        runs = result.also_broken
        return f"A person found it broken in {count(runs, 'run')} of other rules' cases." if runs else ""
    if not result.tally.open or not result.rule.checks:
        return ""
    runs = workspace.totals.of_rule(result.rule, "checks").tally.broken
    return f"The checks find it broken in {count(runs, 'run')}: see `--by checks`." if runs else ""


def _case_lines(suite: SuiteResult, result: CaseResult) -> Iterator[str]:
    case = result.case
    facts = [
        phrases.case_title(case),
        phrases.OUTCOMES[result.outcome] if result.reviewed or result.outcome != "open" else "",
        phrases.review_state(result),
        phrases.case_author(case),
        suite.agents[result.agent].name if result.agent in suite.agents else "",
    ]
    yield f"  {phrases.MARKS[result.outcome]} {' · '.join(filter(None, facts))}"
    yield from _indented(phrases.flagged(result), 4)
    for message in case.turns:
        yield f"    Human: {one_line(message, 400)}"
    yield from _indented(phrases.expectation(case), 4)
    yield f"    {phrases.expected_route(case)} {phrases.routes(result)} {phrases.confidence(result)}".rstrip()


def _failure_lines(contents: Contents, case: CaseResult) -> Iterator[str]:
    """They name the agent, which may be a newer one than that of the runs that count."""
    reasons = Counter(one_line(contents.run(run.id).error or "No reason is known.", 400) for run in case.failed)
    for reason, runs in reasons.most_common():
        yield f"    {count(runs, 'run')} by {contents.agent(case.failed[0].agent).name} failed: {reason}"


def _indented(text: str, depth: int) -> list[str]:
    return [" " * depth + line for line in text.strip().split("\n")] if text else []


def as_json(workspace: Workspace, result: SuiteResult) -> JsonObject:
    return {
        "by": result.by,
        "agents": [agent.model_dump(include={"name", "model", "version"}) for agent in result.agents.values()],
        "notes": [*_notes(workspace, result), *filter(None, [hunted_notes.waiting(workspace.suite.rules)])],
        "pass_k": [round(chance, 4) for chance in result.pass_k],
        "hunted_cases": result.hunted_cases,
        "finds_waiting": len(hunted_notes.finds_waiting(workspace.suite.rules)),
        "tags": [{"tag": mode.name, "runs": len(mode.sightings)} for mode in modes_behind(workspace, result).ranked],
        "rules": [
            {
                "id": rule.rule.id,
                "kind": rule.rule.kind,
                "outcome": rule.outcome,
                "kept": rule.kept,
                "of": rule.of,
                "evidence": rule.evidence,
                "break_bound": round(rule.break_bound, 3),
                "also_broken": rule.also_broken,
                "hunted": hunted_notes.as_json(rule),
                "tally": tally_text.as_json(rule.tally),
                **({"applies_to": "all", **tally_text.rate_json(rule.tally)} if rule.is_general else {}),
                "cases": [_case_json(case) for case in rule.cases],
            }
            for rule in result.rules
        ],
    }


def _case_json(result: CaseResult) -> JsonObject:
    return {
        "id": result.case.id,
        "outcome": result.outcome,
        "runs": len(result.runs),
        "failed": len(result.failed),
        "reviewed": result.reviewed,
        "stale": result.stale,
        "stayed": result.stayed,
        "confidence": result.confidence,
        "flagged": result.flag is not None,
        "hunted": result.is_hunted,
        "agent": result.agent,
    }
