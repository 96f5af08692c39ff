"""`reviewer status`"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.basics.records import JsonObject
from reviewer.basics.text import count, one_line
from reviewer.cli import options
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult
from reviewer.presentation import phrases

if TYPE_CHECKING:
    from reviewer.model.verdict import Source
    from reviewer.workspace.workspace import Workspace


@click.command("status")
@options.suite_argument
@options.rules_option
@options.json_option
@options.by_option
@options.pin_option
@options.data_option
def command(
    suite: Path | None, rule_ids: tuple[str, ...], as_json: bool, by: "Source", agent: str | None, data: Path | None
) -> None:
    """Show the results, rule by rule."""
    from reviewer.presentation.cautions import uncounted_notes
    from reviewer.workspace.lookup import find_rules

    workspace = options.open_workspace(suite, data, agent=agent)
    result = workspace.totals.of_suite(by, find_rules(workspace, rule_ids))
    notes = [*phrases.cautions(result), *uncounted_notes(workspace, result)]
    if as_json:
        options.show_json(_suite_json(result, notes))
    else:
        options.show("\n".join(line for line in _suite_lines(workspace, result, notes) if line is not None))


def _suite_json(result: SuiteResult, notes: list[str]) -> JsonObject:
    return {
        "by": result.by,
        "agents": [agent.model_dump(include={"name", "model", "version"}) for agent in result.agents.values()],
        "notes": notes,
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


def _suite_lines(workspace: "Workspace", result: SuiteResult, notes: list[str]) -> Iterator[str | None]:
    done = "reviewed" if result.by == "people" else "with a suggestion"
    progress = f"{result.reviewed:,} of {count(result.runs, 'run')} {done}"
    yield f"{result.name} · {count(len(result.rules), 'rule')} · {progress}"
    yield result.note or None
    yield from notes
    yield phrases.drafts(workspace.suite) or None
    yield phrases.pass_k(result) or None
    for rule in result.rules:
        yield ""
        yield from _rule_lines(workspace, result, rule)


def _rule_lines(workspace: "Workspace", suite: SuiteResult, result: RuleResult) -> Iterator[str | None]:
    rule = result.rule
    heading = [f"Rule {rule.id}", rule.title, phrases.KINDS[rule.kind], phrases.AUTHORS[rule.written_by]]
    yield " · ".join(filter(None, heading))
    yield _indented(rule.text, 2)
    yield f"  {phrases.kept_in(result)} · {result.evidence.capitalize()}. {phrases.bound(result)}"
    yield _indented(phrases.also_broken(result), 2)
    for case in result.cases:
        facts = [phrases.case_title(case.case), case.outcome.capitalize(), phrases.review_state(case)]
        facts += [
            phrases.AUTHORS[case.case.written_by],
            suite.agents[case.agent].name if case.agent in suite.agents else "",
        ]
        yield f"  {phrases.MARKS[case.outcome]} {' · '.join(filter(None, facts))}"
        yield _indented(phrases.flagged(case), 4)
        for message in case.case.turns:
            yield f"    Human: {one_line(message, 400)}"
        yield _indented(phrases.expectation(case.case), 4)
        yield f"    {phrases.expected_route(case.case)} {phrases.routes(case)} {phrases.confidence(case)}".rstrip()
        yield from _failure_lines(workspace, case)


def _failure_lines(workspace: "Workspace", case: CaseResult) -> Iterator[str]:
    """They name the agent, which may be a newer one than that of the runs that count."""
    reasons = Counter(one_line(workspace.run(run.id).error or "No reason is known.", 400) for run in case.failed)
    for reason, runs in reasons.most_common():
        yield f"    {count(runs, 'run')} by {workspace.agent(case.failed[0].agent).name} failed: {reason}"


def _indented(text: str, depth: int) -> str | None:
    return "\n".join(" " * depth + line for line in text.strip().split("\n")) if text else None
