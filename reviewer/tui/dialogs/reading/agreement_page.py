"""How far people and machines agree."""

from collections.abc import Iterator

from reviewer.analysis.agreement import agreement
from reviewer.analysis.estimate import estimate
from reviewer.presentation import agreement_text
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block
from reviewer.workspace.workspace import Workspace


def agreement_blocks(workspace: Workspace) -> Iterator[Block]:
    cases = list(workspace.cases)
    found = agreement(workspace, cases)
    yield from (block(Piece(note, "caution")) for note in agreement_text.notes(found))
    for title, lines in agreement_text.sections(found, estimate(workspace, cases)):
        yield block(Piece(title, "human bold"))
        yield from (block(line, indent=2) for line in lines)
        yield GAP
