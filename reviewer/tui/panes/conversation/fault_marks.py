"""Marks the call or the words of a transcript that a machine finds at fault."""

from reviewer.review.faults import Spot
from reviewer.tui.drawing.pieces import Block, Piece, highlighted
from reviewer.tui.widgets.text_pane import FAULT


def with_faults(blocks: list[Block], text: str, faults: list[Spot], opens_here: bool) -> list[Block]:
    """`blocks` are those of one entry: its heading, and then its `text`."""
    heading, body = blocks[0], blocks[-1]
    if faults:
        heading = heading._replace(pieces=(Piece("✗ ", "broken bold"), *heading.pieces))
    if quoted := [spot.words for spot in faults if spot.words]:
        body = body._replace(pieces=highlighted(text, quoted, FAULT))
    if opens_here:
        body = body._replace(anchor=FAULT)
    return [heading, body] if len(blocks) > 1 else blocks
