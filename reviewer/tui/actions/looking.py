"""Pages and screens that only show things."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from reviewer.analysis.comparison import versions
from reviewer.basics.errors import UserError
from reviewer.tui.actions.queueing import set_filter
from reviewer.tui.actions.table import ACTIONS
from reviewer.tui.dialogs.common.form import Form
from reviewer.tui.dialogs.common.form_fields import Choice
from reviewer.tui.dialogs.common.reading_dialog import ReadingDialog
from reviewer.tui.dialogs.reading.agreement_page import agreement_blocks
from reviewer.tui.dialogs.reading.history_page import details_blocks
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined
from reviewer.tui.panes.run_marks import LEGEND
from reviewer.tui.screens.compare_screen import CompareScreen

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen


def history(screen: "ReviewScreen") -> Screen[Any]:
    session = screen.session
    run = session.need_run()
    if session.hides(run):
        session.need_sight()
    return ReadingDialog(f"A run of {run.address}", details_blocks(session.workspace, run, session.queue.why(run)))


def agreement(screen: "ReviewScreen") -> Screen[Any]:
    session = screen.session
    session.need_sight()
    offers = {
        "d": ("disputed runs", partial(set_filter, session, "verdict:disputed")),
        "m": ("where the judge differs", partial(set_filter, session, "suggestion:differs")),
    }
    return ReadingDialog("Agreement", agreement_blocks(session.workspace), offers)


def compare(screen: "ReviewScreen") -> Screen[Any]:
    session = screen.session
    session.need_sight()
    known = {agent.version: agent.label for agent in versions(session.workspace)}
    if len(known) < 2:
        raise UserError("Comparing needs runs of two agent versions. Change the prompt or the model, and run again.")
    *_, old, new = known
    if len(known) == 2:
        return CompareScreen(session, old, new)
    fields = {"Old": Choice(known, old), "New": Choice(known, new)}
    return Form("Compare", fields, lambda values: CompareScreen(session, values["Old"], values["New"]), verb="compare")


def show_help(screen: "ReviewScreen") -> Screen[Any]:
    return ReadingDialog("Keys · Ctrl+P searches them", _help(screen))


def _help(screen: "ReviewScreen") -> Iterator[Block]:
    for group, actions in groupby(ACTIONS, lambda action: action.group):
        yield block(Piece(group, "bold"))
        for action in actions:
            said = (Piece(action.title), Piece(f": {action.help}", "dim"))
            yield Block(said, Piece(f" {action.shown or 'Ctrl+P':<11}", "key"), Piece(" " * 12))
        yield GAP
    yield from (block(Piece("Marks", "bold")), block(*joined(LEGEND, "   "), indent=1))
    yield block("In a profile: + added   ~ changed   - removed   ▸ the rule looks at it", indent=1)
    workspace = screen.session.workspace
    yield from (GAP, block(Piece(f"You are {workspace.reviewer}. Verdicts are kept in {workspace.data}.", "dim")))
