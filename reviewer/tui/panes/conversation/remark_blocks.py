"""What reviewers said of a turn, shown under it: notes, failure modes and corrections."""

from collections.abc import Iterator

from reviewer.model.readable_data import readable
from reviewer.model.verdict import Event
from reviewer.presentation.call_gist import named_arguments
from reviewer.tui.drawing.pieces import Block, Piece
from reviewer.tui.panes.conversation.conversation_view import ConversationView


def remark_blocks(view: ConversationView, turn: int) -> Iterator[Block]:
    for event in view.remarks:
        if event.turn == turn:
            yield from _remarks(event)


def _remarks(event: Event) -> Iterator[Block]:
    if event.comment:
        yield _remark(f"Note by {event.reviewer}", event.comment, "caution")
    if event.correction:
        yield _remark(f"Should have said, by {event.reviewer}", readable(event.correction), "kept")
    if event.corrected_calls:
        yield _remark(f"Should have called, by {event.reviewer}", named_arguments(event.corrected_calls), "kept")


def _remark(label: str, text: str, style: str) -> Block:
    return Block((Piece(f"✎ {label}: ", f"{style} bold"), Piece(text, style)), Piece("  "), Piece("    "))
