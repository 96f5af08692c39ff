"""The output of `reviewer status`, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator

from reviewer.basics.records import JsonObject
from reviewer.basics.text import count, one_line
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult
from reviewer.presentation import phrases
from reviewer.presentation.cautions import uncounted_notes
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace


def as_text(workspace: Workspace, result: SuiteResult) -> str:
    done = "reviewed" if result.by == "people" else "with a suggestion"
    progress = f"{result.reviewed:,} of {count(result.runs, 'run')} {done}"
    remarks = [result.note, *_notes(workspace, result), phrases.drafts(workspace.suite), phrases.pass_k(result)]
    lines = [f"{result.name} · {count(len(result.rules), 'rule')} · {progress}", *filter(None, remarks)]
    for rule in result.rules:
        lines += ["", *_rule_lines(rule)]
        for case in rule.cases:
            lines += [*_case_lines(result, case), *_failure_lines(workspace, case)]
    return "\n".join(lines)


def _notes(workspace: Workspace, result: SuiteResult) -> list[str]:
    return [*phrases.cautions(result), *uncounted_notes(workspace, result)]


def _rule_lines(result: RuleResult) -> Iterator[str]:
    rule = result.rule
    heading = [f"Rule {rule.id}", rule.title, phrases.KINDS[rule.kind], phrases.AUTHORS[rule.written_by]]
    yield " · ".join(filter(None, heading))
    yield from _indented(rule.text, 2)
    yield f"  {phrases.kept_in(result)} · {result.evidence.capitalize()}. {phrases.bound(result)}"
    yield from _indented(phrases.also_broken(result), 2)


def _case_lines(suite: SuiteResult, result: CaseResult) -> Iterator[str]:
    case = result.case
    facts = [
        phrases.case_title(case),
        result.outcome.capitalize(),
        phrases.review_state(result),
        phrases.AUTHORS[case.written_by],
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
        "notes": _notes(workspace, result),
        "pass_k": [round(chance, 4) for chance in result.pass_k],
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
                "tally": {name: getattr(rule.tally, name) for name in ("runs", "applies", "kept", "broken", "open")},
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
        "agent": result.agent,
    }
