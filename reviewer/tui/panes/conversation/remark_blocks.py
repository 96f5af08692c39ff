"""What reviewers said of a turn, shown under it: notes, failure modes and corrections."""

from collections.abc import Iterator

from reviewer.model.readable_data import parsed, readable
from reviewer.model.verdict import Event
from reviewer.tui.drawing.pieces import Block, Piece
from reviewer.tui.panes.conversation.conversation_view import ConversationView


def remark_blocks(view: ConversationView, turn: int | None) -> Iterator[Block]:
    """With no turn, what was said of the whole run."""
    where = "" if turn else " on the whole run"
    for note in view.notes.notes:
        if note.turn == turn:
            yield _remark(f"Note by {note.reviewer}{where}", note.text, "caution")
    modes = dict.fromkeys(tag.name for tag in view.notes.tags if tag.turn == turn)
    if modes:
        yield _remark("Failure mode" + ("s" if len(modes) > 1 else "") + where, ", ".join(modes), "disputed")
    for event in view.corrections:
        if event.turn == turn:
            yield from _correction(event)


def _correction(event: Event) -> Iterator[Block]:
    if event.correction:
        yield _remark(f"Should have said, by {event.reviewer}", _flat(event.correction), "kept")
    if event.corrected_calls:
        yield _remark(f"Should have called, by {event.reviewer}", _flat(event.corrected_calls), "kept")


def _flat(text: str) -> str:
    """Data as one paragraph, so that it does not push the next turn off the screen."""
    return text if parsed(text) is None else " ".join(line.strip() for line in readable(text).split("\n"))


def _remark(label: str, text: str, style: str) -> Block:
    return Block((Piece(f"✎ {label}: ", f"{style} bold"), Piece(text, style)), Piece("  "), Piece("    "))
