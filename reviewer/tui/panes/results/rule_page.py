"""The page of one rule."""

from collections.abc import Iterator

from reviewer.basics.text import count, listed, one_line
from reviewer.model.totals.results import CaseResult, RuleResult
from reviewer.presentation import phrases
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined
from reviewer.tui.panes.criteria_pane import expected, expected_route
from reviewer.tui.panes.run_marks import FLAG, outcome_mark, run_marks
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session

_MOST_CASES = 200  # the tree lists them all


def rule_blocks(session: Session, result: RuleResult) -> Iterator[Block]:
    rule, suite = result.rule, session.workspace.totals.of_suite()
    if rule.title:
        yield block(Piece(rule.title, "human bold"))
    yield block(Piece(rule.text.strip(), "bold"))
    if rule.quote:
        yield block(Piece(f"From: “{rule.quote.strip()}”", "dim"))
    yield GAP
    if session.queue.blind:
        yield block(Piece("Results are hidden in blind mode.", "dim"))
    else:
        yield block(
            *joined(
                [Piece(phrases.kept_in(result), f"{result.outcome} bold"), Piece(result.evidence.capitalize(), "bold")]
            )
        )
        yield block(phrases.bound(result))
        if step := phrases.next_level(result):
            yield block(Piece(f"{step} ", "dim"), Piece("d", "key", "d"), Piece(" drafts cases.", "dim", "d"))
        if also := phrases.also_broken(result):
            yield block(Piece(f"{also} See {listed(result.broken_elsewhere, 5)}", "broken"))
        if suspected := phrases.suspects(session.suspects(), [result]):
            yield block(Piece(suspected, "broken"))
    yield from (block(Piece(caution, "caution")) for caution in phrases.cautions(suite, result))
    if suite.note:
        yield block(Piece(suite.note.strip(), "dim"))
    for case in result.cases[:_MOST_CASES]:
        yield GAP
        yield from (b._replace(link=Cursor(rule.id, case.case.id)) for b in _case(session, case))
    if len(result.cases) > _MOST_CASES:
        yield from (GAP, block(Piece(f"{count(len(result.cases) - _MOST_CASES, 'more case')} are in the tree.", "dim")))
    if not result.cases:
        yield from (GAP, block("This rule has no cases yet. ", Piece("a", "key", "a"), " adds one."))


def _case(session: Session, result: CaseResult) -> Iterator[Block]:
    case, blind = result.case, session.queue.blind
    mark = Piece(FLAG, "caution") if result.flag else outcome_mark("open" if blind else result.outcome)
    outcome = Piece("" if blind else result.outcome.capitalize(), result.outcome)
    title = joined([Piece(phrases.case_title(case), "bold"), outcome, Piece(phrases.AUTHORS[case.written_by], "dim")])
    yield block(mark, " ", *title)
    if result.flag:
        yield block(Piece(phrases.flagged(result), "caution"), indent=2)
    if case.context:
        yield block(Piece(f"After {count(len(case.context), 'earlier message')}", "dim"), indent=2)
    for message in case.turns:
        yield block(Piece("Human: ", "human"), one_line(message, 600), indent=2)
    yield from expected(case, indent=2)
    yield block(expected_route(case), f" {phrases.routes(result)} {phrases.confidence(result)}", indent=2)
    agent = session.workspace.agent(result.agent).name if result.agent else ""
    if facts := joined([Piece(agent, "dim"), Piece("" if blind else phrases.review_state(result), "dim")]):
        yield block(*run_marks(session, session.slots(result), 40), " ", *facts, indent=2)
