"""The statistics of what is under the cursor, explained."""

from collections.abc import Iterable, Iterator

from reviewer.presentation import statistics_text
from reviewer.tui.dialogs.common.reading_dialog import ReadingDialog
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block
from reviewer.tui.state.session import Session


def statistics_page(session: Session) -> ReadingDialog:
    workspace = session.workspace
    blocks: list[Block] = []
    if rule := workspace.rules.get(session.focus.rule_id) or session.rule:
        result = workspace.totals.of_rule(rule, patience=0)
        blocks += _section(f"How sure is the result of rule {rule.id}?", statistics_text.of_rule(result))
    if session.run is not None:
        run = workspace.run(session.run.id)
        blocks += _section("How sure was the agent in this run?", statistics_text.of_confidence(run))
    suite = workspace.totals.of_suite(patience=0)
    blocks += _section("Does the agent keep the rules every time?", statistics_text.of_repeats(suite))
    return ReadingDialog("Statistics", blocks[:-1])


def _section(title: str, lines: Iterable[str]) -> Iterator[Block]:
    yield block(Piece(title, "human bold"))
    yield from (block(line, indent=2) for line in lines)
    yield GAP
