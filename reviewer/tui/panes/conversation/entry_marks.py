"""Marks what deserves the eye in one entry of a transcript: faults, matches, and where the reader is."""

from collections.abc import Iterable
from itertools import pairwise

from reviewer.basics.text import count
from reviewer.presentation.hints import Span
from reviewer.tui.drawing.pieces import Block, Piece
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.widgets.text_pane import CURSOR, FAULT


def marked_text(
    view: ConversationView, place: int, style: str = "", more: Iterable[tuple[Span, str]] = ()
) -> tuple[Piece, ...]:
    """The entry's text. Where marks overlap, the later one wins."""
    marks = [*more, *((span, "match") for span in view.matches.get(place, ()))]
    marks += [(spot.words, FAULT) for spot in view.at_fault if spot.entry == place and spot.words]
    if view.spot and view.spot.entry == place and view.spot.words:
        marks.append((view.spot.words, CURSOR))
    return _styled(view.entries[place].text, style, marks)


def _styled(text: str, style: str, marks: list[tuple[Span, str]]) -> tuple[Piece, ...]:
    edges = sorted({0, len(text), *(edge for span, _ in marks for edge in span)})
    numbers = {edge: number for number, edge in enumerate(edges)}
    styles = [style] * (len(edges) - 1)
    for (start, end), mark in marks:
        styles[numbers[start] : numbers[end]] = [mark] * (numbers[end] - numbers[start])
    return tuple(Piece(text[start:end], each) for (start, end), each in zip(pairwise(edges), styles, strict=True))


def fault_mark(view: ConversationView, *places: int) -> list[Piece]:
    return [Piece("✗ ", "broken bold")] if any(spot.entry in places for spot in view.at_fault) else []


def hidden_matches(view: ConversationView, *places: int) -> Piece:
    found = sum(len(view.matches.get(place, ())) for place in places)
    return Piece(count(found, "match", "matches") if found else "", "match")


def placed(view: ConversationView, place: int, *blocks: Block) -> list[Block]:
    """Ties the blocks to their entry. If the pane goes to that entry, it goes to its words or else to its start."""
    tied = [each._replace(entry=place) for each in blocks]
    if view.target is not None and view.target.entry == place:
        at = -1 if view.target.words else 0
        tied[at] = tied[at]._replace(anchor=FAULT)
    return tied
