"""Text on its way to the screen. Nothing here is ever read as markup, and control characters become symbols."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from textual.content import Content

from reviewer.basics.text import visible
from reviewer.presentation.hints import Span
from reviewer.tui.drawing.links import KeyClicked, Link


class Piece(NamedTuple):
    """A stretch of text in one style."""

    text: str
    style: str = ""  # names from themes.palette, separated by spaces
    link: Link | None = None  # what a click on it means


class Block(NamedTuple):
    """A paragraph. It is wrapped to the pane, with `lead` before its first line and `hang` before the others."""

    pieces: tuple[Piece, ...] = ()
    lead: Piece = Piece("")
    hang: Piece = Piece("")
    link: Link | None = None
    anchor: Hashable = None  # a name to scroll to
    must_read: Hashable = None  # if set, the pane notes under this name when all of it has been on screen
    beside: tuple[Piece, ...] | None = None  # if set, the block is one line, which these share with `pieces`
    tight: bool = False  # its empty lines are left out
    entry: int | None = None  # in a transcript, the place of the entry that it shows


GAP = Block()


def block(*parts: str | Piece, indent: int = 0, link: Link | None = None) -> Block:
    margin = Piece(" " * indent)
    return Block(tuple(Piece(part) if isinstance(part, str) else part for part in parts), margin, margin, link)


def joined(parts: Iterable[str | Piece], between: str = " · ") -> list[Piece]:
    """The parts that are not empty, with a separator between them."""
    pieces: list[Piece] = []
    for part in parts:
        piece = Piece(part) if isinstance(part, str) else part
        if piece.text:
            pieces += [Piece(between, "dim"), piece] if pieces else [piece]
    return pieces


def key_piece(key: str) -> Piece:
    """The name of a key, which a click presses."""
    return Piece(key, "key", KeyClicked.link(key))


def highlighted(text: str, spans: Iterable[Span], style: str, rest: str = "") -> tuple[Piece, ...]:
    """The spans in `style`, and all between them in `rest`."""
    pieces, reached = [], 0
    for start, end in sorted(spans):
        if end > reached:
            start = max(start, reached)
            pieces += [Piece(text[reached:start], rest), Piece(text[start:end], style)]
            reached = end
    return (*pieces, Piece(text[reached:], rest))


def safe(text: str) -> str:
    return visible(text).replace("\t", "    ")


def literal(text: str) -> Content:
    """For Textual's own widgets and for titles, which would read a plain string as markup."""
    return Content(safe(text))
