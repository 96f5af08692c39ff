"""The symbols that stand for runs. Each differs in shape, not only in colour."""

import time
from typing import NamedTuple

from reviewer.model.live_run import LiveRun
from reviewer.presentation.phrases import MARKS
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.panes.clicks import PlaceClicked
from reviewer.tui.state.cursor import AnyRun, Cursor
from reviewer.tui.state.session import Session

FLAG, FAILED, STALE, CARRIED, HERE = "⚑", "!", "~", "'", "◉"
SUSPECT = "△"
_SPINNER = "◐◓◑◒"
LEGEND = [
    *(Piece(f"{MARKS[word]} {word}", word) for word in ("kept", "broken", "unsure", "disputed")),
    Piece(f"{MARKS[None]} not reviewed", "dim"),
    Piece(f"{STALE} stale", "caution"),
    Piece(f"{MARKS['kept']}{CARRIED} carried from an earlier version", "kept"),
    Piece(f"{FAILED} failed", "caution"),
    Piece(f"{_SPINNER[0]} arriving", "live"),
    Piece(f"{FLAG} wrong test", "caution"),
    Piece(f"{SUSPECT} has unreviewed runs that look broken", "broken"),
]


class _Mark(NamedTuple):
    symbol: str
    style: str
    suffix: str = " "


def spinner() -> Piece:
    return Piece(_SPINNER[int(time.monotonic() * 6) % 4], "live")


def outcome_mark(outcome: str) -> Piece:
    return Piece(MARKS[outcome], outcome)


def run_marks(session: Session, runs: list[AnyRun], width: int) -> list[Piece]:
    """Two cells for each run. Where not all fit, those around the cursor."""
    room = max((width + 1) // 2, 1)
    if len(runs) <= room:
        return _marks(session, runs)
    room = max(room - 1, 1)  # the arrows take the place of one
    start = min(max(_place_of_cursor(session, runs) - room // 2, 0), len(runs) - room)
    end = start + room
    marks = _marks(session, runs[start:end])
    return [Piece("‹" if start else "", "dim"), *marks[:-1], Piece("›" if end < len(runs) else "", "dim")]


def _place_of_cursor(session: Session, runs: list[AnyRun]) -> int:
    current = session.run or session.cursor.run
    return next((place for place, run in enumerate(runs) if run == current), 0)


def _marks(session: Session, runs: list[AnyRun]) -> list[Piece]:
    pieces = []
    for run in runs:
        cursor = Cursor.on_run(run)
        here, link = cursor == session.cursor, PlaceClicked.link(cursor)
        symbol, style, suffix = _mark(session, run, here)
        symbol_style = f"{style} cursor" if here and symbol != HERE else style
        pieces += [Piece(symbol, symbol_style, link), Piece(suffix, style, link)]
    return pieces


def _mark(session: Session, run: AnyRun, here: bool) -> _Mark:
    if isinstance(run, LiveRun):
        return _Mark(spinner().text, "live")
    if run.status == "failed":
        return _Mark(FAILED, "caution")
    standing = session.standing(run)
    if standing.verdict:
        return _Mark(MARKS[standing.verdict], standing.verdict, CARRIED if standing.carried else " ")
    if standing.stale:
        return _Mark(STALE, "caution")
    return _Mark(HERE, "human") if here else _Mark(MARKS[None], "dim")
