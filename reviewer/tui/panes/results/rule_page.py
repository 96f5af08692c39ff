"""The page of one rule."""

from collections.abc import Iterator

from reviewer.basics.text import count, listed, one_line
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult, RuleResult, Suspects
from reviewer.presentation import certainty, check_sentences, hunted_notes, phrases
from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined, key_piece
from reviewer.tui.panes.clicks import PlaceClicked
from reviewer.tui.panes.criteria_pane import expectation_blocks, expected_route
from reviewer.tui.panes.results.general_results import break_rates, breaking_runs
from reviewer.tui.panes.run_marks import FLAG, outcome_mark, run_marks
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session

_MOST_CASES = 200  # the tree lists them all


def rule_blocks(session: Session, result: RuleResult, width: int) -> Iterator[Block]:
    workspace, blind = session.workspace, session.queue.blind
    rule, suite = result.rule, workspace.totals.of_suite(patience=0)
    if rule.title:
        yield block(Piece(rule.title, "human bold"))
    yield block(Piece(rule.text.strip(), "bold"))
    if rule.quote:
        yield block(Piece(f"From: “{rule.quote.strip()}”", "dim"))
    yield GAP
    if blind:
        yield block(Piece("Results are hidden in blind mode.", "dim"))
    elif result.is_general:
        yield from break_rates(workspace, result)
    else:
        yield from _score(result, workspace.suspects.find(0))
    if finds := hunted_notes.finds_waiting(workspace.suite.rules).count(rule.id):
        waiting = Piece(f"{count(finds, 'find')} of a hunt to accept or reject: ", "caution")
        yield block(waiting, Piece("D", "key"), link=KeyClicked.link("D"))
    yield from (block(Piece(caution, "caution")) for caution in phrases.cautions(suite, result))
    if suite.note:
        yield block(Piece(suite.note.strip(), "dim"))
    yield from _scope_and_checks(rule)
    if result.is_general and not blind:
        yield from breaking_runs(workspace, result, width)
        yield from _own_score(result)
    yield from _cases(session, result)


def _scope_and_checks(rule: Rule) -> Iterator[Block]:
    runs = "every conversation" if rule.applies_to == "all" else "each run of its own cases"
    if rule.when:
        yield from (GAP, block(Piece(f"It holds for {runs} where", "human")))
        yield from map(_bullet, check_sentences.conditions(rule))
    elif rule.applies_to == "all":
        yield from (GAP, block(Piece(f"It holds for {runs}.", "human")))
    elif rule.checks:
        yield GAP
    if rule.checks:
        yield block(Piece("Its checks pass if", "human"))
        yield from map(_bullet, check_sentences.checks(rule))


def _bullet(text: str) -> Block:
    return Block((Piece(text),), lead=Piece("• ", "dim"), hang=Piece("  "))


def _own_score(result: RuleResult) -> Iterator[Block]:
    """Of a general rule."""
    if result.cases:
        style = "broken" if result.broken else "kept" if result.outcome == "kept" else ""
        yield GAP
        yield block(Piece("Its own cases: ", "human"), Piece(phrases.score(result, unit=False), f"{style} bold"))


def _score(result: RuleResult, suspects: Suspects) -> Iterator[Block]:
    score = Piece(phrases.score(result), f"{result.outcome} bold")
    yield block(*joined([score, Piece(certainty.level(result), "bold")]))
    if bound := certainty.bound(result):
        yield block(bound)
    if step := certainty.next_level(result):
        yield block(Piece(f"{step} ", "dim"), key_piece("d"), Piece(" drafts cases.", "dim", KeyClicked.link("d")))
    if also := phrases.also_broken(result):
        yield block(Piece(f"{also} See {listed(result.broken_elsewhere, 5)}", "broken"))
    if suspected := phrases.suspects(suspects, [result]):
        yield block(Piece(suspected, "broken"))


def _cases(session: Session, result: RuleResult) -> Iterator[Block]:
    for case in result.cases[:_MOST_CASES]:
        link = PlaceClicked.link(Cursor.on_case(case.address))
        yield GAP
        yield from (each._replace(link=link) for each in _case(session, case))
    if len(result.cases) > _MOST_CASES:
        yield GAP
        yield block(Piece(f"{count(len(result.cases) - _MOST_CASES, 'more case')} are in the tree.", "dim"))
    if not result.cases and not result.is_general:
        yield GAP
        yield block("This rule has no cases yet. ", key_piece("a"), " adds one.")


def _case(session: Session, result: CaseResult) -> Iterator[Block]:
    case, blind = result.case, session.queue.blind
    shown_outcome = "open" if blind else result.outcome
    mark = Piece(FLAG, "caution") if result.flag else outcome_mark(shown_outcome)
    outcome = Piece("" if blind else phrases.OUTCOMES[result.outcome], result.outcome)
    title = joined([Piece(phrases.case_title(case), "bold"), outcome, Piece(phrases.case_author(case), "dim")])
    yield block(mark, " ", *title)
    if result.flag:
        yield block(Piece(phrases.flagged(result), "caution"), indent=2)
    if case.context:
        yield block(Piece(f"After {count(len(case.context), 'earlier message')}", "dim"), indent=2)
    for message in case.turns:
        yield block(Piece("Human: ", "human"), one_line(message, 600), indent=2)
    yield from expectation_blocks(case, indent=2)
    yield block(expected_route(case), f" {phrases.routes(result)} {phrases.confidence(result)}", indent=2)
    agent = session.workspace.agent(result.agent).name if result.agent else ""
    if facts := joined([Piece(agent, "dim"), Piece("" if blind else phrases.review_state(result), "dim")]):
        yield block(*run_marks(session, session.runs_in_tree(result), 40), " ", *facts, indent=2)
