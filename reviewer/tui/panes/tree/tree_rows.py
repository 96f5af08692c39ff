"""One row of the tree."""

from reviewer.basics.text import count, one_line
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult
from reviewer.presentation import phrases
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.drawing.wrapping import clipped, spread, width_of
from reviewer.tui.panes.results.rule_outcome import shown_outcome
from reviewer.tui.panes.run_marks import FLAG, GENERAL, STALE, outcome_mark, run_marks, spinner
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session

_SHORTEST_NAME = 6  # cells
_MARKS_BEFORE_NAME = 5  # a long name is cut to make room for this many runs


def row_pieces(session: Session, row: Cursor, width: int) -> list[Piece]:
    pieces = _plain_row(session, row, width)
    if not pieces or row != session.cursor.row:
        return pieces
    if session.cursor.run is None:
        pieces[0] = pieces[0]._replace(style="human cursor")
    return [piece._replace(style=f"row {piece.style}") for piece in pieces]


def _plain_row(session: Session, row: Cursor, width: int) -> list[Piece]:
    """Empty if its rule or case has just left the suite."""
    workspace = session.workspace
    if row.rule is None:
        return spread([_top_line(session)], [], width)
    if row.case is None and row.rule in workspace.rules:
        rule = workspace.rules[row.rule]
        return spread(_rule_name(session, rule), _rule_marks(session, rule), width)
    if row.address in workspace.cases:
        return spread(_case(session, workspace.totals.of_case(row.address), width), [], width)
    return []


def _top_line(session: Session) -> Piece:
    total, shown = len(session.workspace.rules), len(session.outline.cases)
    return Piece(f"All {count(total, 'rule')}" if shown == total else f"{shown:,} of {count(total, 'rule')}", "bold")


def _rule_name(session: Session, rule: Rule) -> list[Piece]:
    arrow = "▾" if session.outline.is_open(rule.id) else "▸"
    if rule.applies_to == "all" and not rule.cases:
        arrow = GENERAL  # there is nothing to open
    return [Piece(f"{arrow} {rule.id}", "dim"), Piece(f" {phrases.rule_title(rule)}")]


def _rule_marks(session: Session, rule: Rule) -> list[Piece]:
    if any(live.rule == rule.id for live in session.live):
        return [spinner()]
    if session.queue.blind:
        return []
    result = session.workspace.totals.of_rule(rule, patience=0)
    marks = [Piece(STALE, "caution")] if result.stale else []
    outcome = shown_outcome(result)
    if outcome != "open":
        marks.append(outcome_mark(outcome))
    return marks


def _case(session: Session, result: CaseResult, width: int) -> list[Piece]:
    case, runs = result.case, session.runs_in_tree(result)
    indent = "  " if width > 24 else ""
    is_last = session.outline.cases[result.rule.id][-1] == case.id
    branch = Piece(f"{indent}╰ " if is_last else f"{indent}├ ", "dim")
    name = case.id.capitalize() if case.id == case.difficulty else one_line(case.id, 40)
    room = width - len(branch.text) - 1
    marks_width = 2 * min(max(len(runs), 1), _MARKS_BEFORE_NAME) - 1
    name_width = max(_SHORTEST_NAME, min(len(name), room - marks_width))
    marks = run_marks(session, runs, room - name_width, all_rules=True)
    if marks and marks[-1].text == " ":
        marks.pop()
    return [branch, *_case_label(name, name_width, flagged=result.flag is not None), *marks]


def _case_label(name: str, width: int, flagged: bool) -> list[Piece]:
    """One cell wider than `width`, for the space after the name or the flag before it."""
    if flagged:
        label = clipped([Piece(FLAG, "caution"), Piece(name, "dim struck")], width + 1)
    else:
        label = clipped([Piece(name)], width)
    return [*label, Piece(" " * (width + 1 - width_of(label)))]
