"""What a run is judged against: the rule and the case, above the transcript."""

from collections.abc import Iterator

from reviewer.model.suite import Case, Rule
from reviewer.model.totals.results import CaseResult, RuleResult
from reviewer.presentation import phrases
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined


def rule_heading(rule: Rule) -> str:
    return f"Rule {rule.id} · {phrases.KINDS[rule.kind]} · {phrases.AUTHORS[rule.written_by]}"


def rule_score(result: RuleResult) -> str:
    return f"{phrases.kept_in(result)} · {result.evidence.capitalize()}"


def expected(case: Case, indent: int = 0) -> Iterator[Block]:
    if case.expect:
        author = phrases.expectation_author(case)
        yield block(
            Piece("Expected: ", "human"), case.expect.strip(), Piece(author and f" ({author})", "dim"), indent=indent
        )
    if case.situation:
        yield block(Piece(f"Situation: {case.situation.strip()}", "dim"), indent=indent)


def expected_route(case: Case) -> Piece:
    return Piece(phrases.expected_route(case), "caution" if case.route == "person" else "")


def brief_blocks(result: CaseResult, note: str, compact: bool) -> Iterator[Block]:
    case = result.case
    yield block(Piece(result.rule.text.strip(), "bold"))
    yield from () if compact else [GAP]
    if result.flag:
        yield block(Piece(phrases.flagged(result), "caution"))
    author = "" if compact and case.written_by == result.rule.written_by else phrases.AUTHORS[case.written_by]
    routed = case.written_by != "imported" or case.route == "person" or any(result.routes)
    route = expected_route(case)._replace(text=phrases.expected_route(case).rstrip(".") * routed)
    yield block(*joined([Piece(phrases.case_title(case), "human bold"), route, Piece(author, "dim")]))
    yield from expected(case)
    if not compact:
        facts = f"{phrases.routes(result)} {phrases.confidence(result)}" * routed
        yield from (block(Piece(text.strip(), "dim")) for text in (facts, note) if text)
