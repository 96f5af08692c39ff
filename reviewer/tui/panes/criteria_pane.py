"""What a run is judged against: the rule and the case, above the transcript."""

from collections.abc import Iterator

from reviewer.basics.text import count
from reviewer.model.suite import Case, Rule
from reviewer.model.totals.results import CaseResult
from reviewer.presentation import phrases
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined
from reviewer.tui.panes.bars.status_bar import suggestion_pieces
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.text_pane import TextPane
from reviewer.tui.widgets.window_size import WIDE_COLUMNS, is_short

_SITUATION = "situation"  # an anchor


class CriteriaPane(TextPane):
    def __init__(self, session: Session) -> None:
        super().__init__(id="criteria")
        self._session = session

    @property
    def length_to_judge_by(self) -> int:
        """The lines above the case's situation."""
        return self.line_of(_SITUATION) or self.length

    def repaint(self) -> None:
        session, result = self._session, self._session.require_case()
        if session.focus.is_listed:
            rule = session.workspace.rules[session.focus.rule_id]
            self.set_titles(rule_heading(rule))
            self.show(_beside_list(session, rule, result, is_short(self.app)), (session.cursor, rule.id))
            return
        score = ""
        if not session.queue.blind:
            so_far = session.workspace.totals.of_rule(result.rule, patience=0)
            score = phrases.score(so_far) if self.app.size.width < WIDE_COLUMNS else phrases.score_and_level(so_far)
        self.set_titles(rule_heading(result.rule), score)
        blocks = list(_blocks(result, session.workspace.suite.note, is_short(self.app)))
        if marks := session.workspace.badly_played(result.address):
            blocks.append(block(Piece(f"Left out as badly played: {count(len(marks), 'run')}.", "dim")))
        self.show(blocks, session.cursor.row)


def rule_heading(rule: Rule) -> str:
    return f"Rule {rule.id} · {phrases.KINDS[rule.kind]} · {phrases.AUTHORS[rule.written_by]}"


def expectation_blocks(case: Case, indent: int = 0) -> Iterator[Block]:
    if case.expect:
        author = phrases.expectation_author(case)
        credit = Piece(f" ({author})" if author else "", "dim")
        yield block(Piece("Expected: ", "human"), case.expect.strip(), credit, indent=indent)
    if case.situation:
        yield block(Piece(f"Situation: {case.situation.strip()}", "dim"), indent=indent)._replace(anchor=_SITUATION)
    if case.human:
        part = " ".join(filter(None, [case.human.goal.strip(), case.human.manner.strip()]))
        yield block(Piece("A model plays the human: ", "human"), part, indent=indent)
    if case.human and case.human.facts:
        yield block(Piece(f"It knows: {' · '.join(case.human.facts)}", "dim"), indent=indent)


def expected_route(case: Case) -> Piece:
    return Piece(phrases.expected_route(case), "caution" if case.route == "person" else "")


def _blocks(result: CaseResult, suite_note: str, compact: bool) -> Iterator[Block]:
    yield block(Piece(result.rule.text.strip(), "bold"))
    if not compact:
        yield GAP
    if result.flag:
        yield block(Piece(phrases.flagged(result), "caution"))
    yield _case_heading(result, compact)
    yield from expectation_blocks(result.case)
    if compact:
        return
    if _route_matters(result):
        yield block(Piece(phrases.routes(result), "dim"))
    if suite_note:
        yield block(Piece(suite_note.strip(), "dim"))


def _beside_list(session: Session, rule: Rule, result: CaseResult, compact: bool) -> Iterator[Block]:
    """The rule in focus. What a case expects holds only under its own rule."""
    run, is_own_rule = session.require_run(), rule.id == result.rule.id
    yield block(Piece(rule.text.strip(), "bold"))
    case = list(expectation_blocks(result.case))
    if result.case.expect:
        expected = case.pop(0)
        if is_own_rule:
            yield expected
    if not session.hides(run, rule.id):
        suggestions = session.workspace.suggestions.on(run, rule.id)
        for suggestion in sorted(suggestions, key=lambda each: each.verdict != "broken"):
            yield block(*suggestion_pieces(suggestion))
    if not compact:
        yield GAP
    if result.flag and is_own_rule:
        yield block(Piece(phrases.flagged(result), "caution"))
    yield _case_heading(result, compact) if is_own_rule else block(Piece(f"Case {result.address}", "dim"))
    yield from case


def _case_heading(result: CaseResult, compact: bool) -> Block:
    case = result.case
    parts = [Piece(f"Case: {phrases.case_title(case)}", "human bold")]
    if _route_matters(result):
        route = expected_route(case)
        parts.append(Piece(route.text.rstrip("."), route.style))
    if not compact or case.written_by != result.rule.written_by:
        parts.append(Piece(phrases.AUTHORS[case.written_by], "dim"))
    return block(*joined(parts))


def _route_matters(result: CaseResult) -> bool:
    """Most imported conversations say nothing of going to a person."""
    return not result.case.is_only_a_log or result.case.route == "person" or any(result.routes)
