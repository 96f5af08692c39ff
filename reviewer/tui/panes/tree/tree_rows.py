"""One row of the tree."""

from reviewer.basics.text import count, one_line
from reviewer.presentation import phrases
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.drawing.wrapping import clipped, spread, width_of
from reviewer.tui.panes.run_marks import FLAG, STALE, outcome_mark, run_marks, spinner
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session


def row_pieces(session: Session, row: Cursor, width: int) -> list[Piece]:
    here = row == session.cursor.row
    right: list[Piece] = []
    if row.rule is None:
        total, shown = len(session.workspace.rules), len(session.outline.cases)
        title = f"All {count(total, 'rule')}" if shown == total else f"{shown:,} of {count(total, 'rule')}"
        left = [Piece(title, "bold")]
    elif row.rule not in session.workspace.rules or (row.case and row.address not in session.workspace.cases):
        return []
    elif row.case is None:
        left, right = _rule(session, row.rule)
    else:
        left = _case(session, row, width)
    pieces = spread(left, right, width)
    if here and session.cursor.run is None:
        pieces[0] = pieces[0]._replace(style="human cursor")
    return [piece._replace(style=f"row {piece.style}") for piece in pieces] if here else pieces


def _rule(session: Session, rule_id: str) -> tuple[list[Piece], list[Piece]]:
    rule = session.workspace.rules[rule_id]
    result = session.workspace.totals.of_rule(rule)
    arrow = "▾" if session.outline.is_open(rule_id) else "▸"
    left = [Piece(f"{arrow} {rule.id}", "dim"), Piece(f" {phrases.rule_title(rule)}")]
    if any(live.rule == rule_id for live in session.live):
        return left, [spinner()]
    if session.queue.blind:
        return left, []
    marks = [Piece(STALE, "caution")] if result.stale else []
    return left, marks + ([outcome_mark(result.outcome)] if result.outcome != "open" else [])


def _case(session: Session, row: Cursor, width: int) -> list[Piece]:
    result = session.workspace.totals.of_case(row.address)
    case, slots = result.case, session.slots(result)
    last = session.outline.cases[result.rule.id][-1] == case.id
    branch = Piece(f"{'  ' if width > 24 else ''}{'╰' if last else '├'} ", "dim")
    name = case.id.capitalize() if case.id == case.difficulty else one_line(case.id, 40)
    room = width - len(branch.text) - 1
    name_width = max(6, min(len(name), room - 2 * min(max(len(slots), 1), 5) + 1))
    label = clipped(
        [Piece(FLAG, "caution"), Piece(name, "dim struck")] if result.flag else [Piece(name)],
        name_width + bool(result.flag),
    )
    label.append(Piece(" " * max(name_width + 1 - width_of(label), 0)))
    marks = run_marks(session, slots, room - name_width)
    return [branch, *label, *marks[:-1], *(marks[-1:] if marks and marks[-1].text != " " else [])]
