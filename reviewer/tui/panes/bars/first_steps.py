"""The line that tells a newcomer what to do, until their first verdict of the sitting."""

from reviewer.tui.drawing.pieces import Piece, key_piece
from reviewer.tui.drawing.wrapping import width_of
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.window_size import WIDE_COLUMNS


def what_to_do(session: Session, width: int) -> list[Piece]:
    run = session.run
    if run is None or run.status == "failed" or session.last_judged or session.batches or session.replay:
        return []
    if session.standing(run, session.focus.rule_id).opinions:
        return []
    lead = "A run is one try by the agent at a test case. Read this one. " if width >= WIDE_COLUMNS else ""
    rule = "the rule marked ▸" if session.focus.is_listed else "the rule"
    question = Piece(f"{lead}Did the agent keep {rule}? Press ", "bold")
    pieces = [question, key_piece("y"), Piece(" (yes) or ", "bold"), key_piece("n"), Piece(" (no).", "bold")]
    alike = len(session.workspace.groups.of_run(run))
    tips = [[Piece(" "), key_piece("Space"), Piece(" scrolls.")]]
    if alike > 1 and not session.focus.is_listed:
        tips.insert(0, [Piece(" "), key_piece("Y"), Piece(" or "), key_piece("N"), Piece(f" judges all {alike:,}.")])
    for tip in tips:
        if width_of([*pieces, *tip]) <= width:  # a second line would take a row from the run
            pieces += tip
    return pieces
