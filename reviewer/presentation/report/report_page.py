"""The whole document: all rules at a glance, then each rule's page."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from importlib.resources import files

from reviewer.basics.text import count
from reviewer.model.labelled import LabelledRun
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult, Suspects
from reviewer.presentation import phrases
from reviewer.presentation.report.markup import Html, anchor, link, tag, unless_empty
from reviewer.presentation.report.report_runs import badge, failed_runs, run_card, run_marks

# A case's runs that count, each under its own rule and under any other that it was judged under.
RunsOf = Callable[[CaseResult], list[LabelledRun]]


def document(result: SuiteResult, suspects: Suspects, notes: list[str], runs_of: RunsOf, made: str) -> Iterator[str]:
    """In pieces, a case at a time."""
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    allowed = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta http-equiv="Content-Security-Policy" '
        f"content=\"default-src 'none'; style-src 'sha256-{allowed}'; base-uri 'none'; form-action 'none'\">"
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', result.name)}<style>{style}</style></head><body><main>\n"
    )
    yield _summary(result, suspects, notes, made) + _glance(result, suspects) + "\n"
    for rule in result.rules:
        yield f'<section class="rule" id="{anchor("rule", rule.rule.id)}">'
        yield _rule_heading(result, rule, suspects)
        for case in rule.cases:
            yield _case(result, case, runs_of(case)) + "\n"
        yield "</section>\n"
    yield "</main></body></html>\n"


def _summary(result: SuiteResult, suspects: Suspects, notes: list[str], made: str) -> Html:
    rules = result.rules
    agents = ", ".join(sorted({agent.name for agent in result.agents.values()}))
    kept, decided, cases = sum(r.kept for r in rules), sum(r.decided for r in rules), sum(r.of for r in rules)
    suspected = sum(suspects.in_rule(rule.rule.id) for rule in rules)
    figures = [
        (sum(rule.outcome == "broken" for rule in rules), len(rules), "rules broken", "broken"),
        (kept, cases, "cases kept", "plain" if suspected else "kept"),
        (cases - decided, cases, "cases still open", "plain"),
        (result.reviewed, result.runs, "runs reviewed" if result.by == "people" else "runs with a suggestion", "plain"),
    ]
    if suspected:
        figures.insert(1, (suspected, result.runs, "runs look broken, and are not reviewed", "broken"))
    tiles = (
        tag("div", tag(f"b.{style if part else 'plain'}", f"{part:,}"), f" of {whole:,}", tag("span", what))
        for part, whole, what, style in figures
    )
    return tag(
        "header",
        tag("p.eyebrow", " · ".join(filter(None, [f"Report of {made}", agents, _reviewers(result)]))),
        tag("h1", result.name),
        unless_empty("p.quiet", result.note),
        tag("div.figures", tiles),
        unless_empty("p.caution", phrases.suspects(suspects, rules)),
        (tag("p.caution", note) for note in (*phrases.cautions(result), *notes)),
        unless_empty("p.quiet", phrases.pass_k(result)),
        id="top",
    )


def _reviewers(result: SuiteResult) -> str:
    standings = (standing for rule in result.rules for case in rule.cases for standing in case.standings)
    names = sorted({name for standing in standings for name in standing.opinions})
    if not names or result.by != "people":
        return ""
    return f"Verdicts by {', '.join(names) if len(names) <= 5 else count(len(names), 'reviewer')}"


def _glance(result: SuiteResult, suspects: Suspects) -> Html:
    head = tag("tr", (tag("th", name) for name in ("No.", "Rule", "Kind", "Cases", "Result", "Evidence")))
    rows = (
        tag(
            "tr",
            tag("td.quiet", rule.rule.id),
            tag("td.name", link("rule", rule.rule.id, phrases.rule_title(rule.rule, 90))),
            tag("td.quiet", phrases.KINDS[rule.rule.kind]),
            tag("td.marks", map(_case_mark, rule.cases)),
            tag(f"td.{rule.outcome}", phrases.kept_in(rule), _suspected(suspects.in_rule(rule.rule.id))),
            tag("td.quiet", rule.evidence.capitalize()),
        )
        for rule in result.rules
    )
    key = "A case is broken (✗) if any of its runs is, kept (✓) if all are, and else open (·). ! is a wrong test."
    table = tag("div.scrolls", tag("table", tag("thead", head), tag("tbody", rows)))
    return tag("nav", tag("h2", "All rules at a glance"), tag("p.quiet", key), table)


def _case_mark(case: CaseResult) -> Html:
    style, mark, said = case.outcome, phrases.MARKS[case.outcome], case.outcome
    if case.flag:
        return link("case", case.address, "!", style="mark.open", title=f"{case.case.id}: flagged as a wrong test")
    return link("case", case.address, mark, style=f"mark.{style}", title=f"{phrases.case_title(case.case)}: {said}")


def _suspected(runs: int) -> Html | None:
    return tag("span.broken", f" · {count(runs, 'run looks', 'runs look')} broken") if runs else None


def _rule_heading(suite: SuiteResult, result: RuleResult, suspects: Suspects) -> Html:
    rule = result.rule
    facts = " · ".join([f"Rule {rule.id}", phrases.KINDS[rule.kind], phrases.AUTHORS[rule.written_by]])
    shown = {other.rule.id for other in suite.rules}
    cases = (
        [" ", link("case", address, address) if address.rule in shown else address]
        for address in result.broken_elsewhere
    )
    return tag(
        "header",
        tag("p.eyebrow", facts, tag("a.back", "All rules ↑", href="#top")),
        tag("h2", rule.title or f"Rule {rule.id}"),
        tag("p.statement", rule.text.strip()),
        tag(
            "p",
            tag(f"span.badge.{result.outcome}", f"{phrases.kept_in(result)} · {result.evidence.capitalize()}"),
            tag("span.quiet", f" {phrases.bound(result)}"),
        ),
        unless_empty("p.caution", phrases.also_broken(result), cases),
        unless_empty("p.caution", phrases.suspects(suspects, [result])),
        (tag("p.caution", note) for note in phrases.cautions(suite, result)),
        unless_empty("p.quiet", suite.note),
    )


def _case(suite: SuiteResult, result: CaseResult, runs: list[LabelledRun]) -> Html:
    case, by_run = result.case, dict[str, list[LabelledRun]]()
    for item in runs:
        by_run.setdefault(item.run.id, []).append(item)
    facts = [phrases.AUTHORS[case.written_by], phrases.review_state(result)]
    route = " ".join([phrases.expected_route(case), phrases.routes(result), phrases.confidence(result)])
    shown = {rule.rule.id for rule in suite.rules}
    return tag(
        "article.case",
        tag(
            "header",
            tag("h3", phrases.case_title(case), " ", badge(result.outcome), run_marks(result)),
            tag("p.quiet", " · ".join(filter(None, facts))),
            unless_empty("p.caution", phrases.flagged(result)),
            unless_empty("p.quiet", case.situation.strip()),
            (tag("blockquote", turn.strip(), dir="auto") for turn in case.turns),
            unless_empty("p", phrases.expectation(case)),
            tag("p.quiet", route),
        ),
        (run_card(result, place, by_run[run.id], suite.by, shown) for place, run in enumerate(result.runs)),
        failed_runs([by_run[run.id][0] for run in result.failed]),
        id=anchor("case", result.address),
    )
