"""How far people and machines agree."""

from collections.abc import Iterator
from typing import ClassVar

from textual.binding import Binding, BindingType

from reviewer.analysis.agreement import agreement
from reviewer.analysis.estimate import estimate
from reviewer.presentation import agreement_text
from reviewer.tui.dialogs.common.reading_dialog import ReadingDialog
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block
from reviewer.tui.state.filtering import set_filter
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import KeyHint
from reviewer.workspace.workspace import Workspace


class AgreementPage(ReadingDialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "show_only('verdict:disputed')"),
        Binding("m", "show_only('suggestion:differs')"),
    ]

    def __init__(self, session: Session) -> None:
        hints = [KeyHint("d", "disputed runs"), KeyHint("m", "where the judge differs")]
        super().__init__("Agreement", _blocks(session.workspace), hints)
        self._session = session

    def action_show_only(self, typed: str) -> None:
        self.finish(lambda: set_filter(self._session, typed))


def _blocks(workspace: Workspace) -> Iterator[Block]:
    result = agreement(workspace)
    yield from (block(Piece(note, "caution")) for note in agreement_text.notes(result))
    for title, lines in agreement_text.sections(result, estimate(workspace)):
        yield block(Piece(title, "human bold"))
        yield from (block(line, indent=2) for line in lines)
        yield GAP
