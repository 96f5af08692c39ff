"""The symbols that stand for runs. Each differs in shape, not only in colour."""

import time

from reviewer.model.live_run import LiveRun
from reviewer.presentation.phrases import MARKS
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.state.session import Session, Slot, cursor_on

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


def spinner() -> Piece:
    return Piece(_SPINNER[int(time.monotonic() * 6) % 4], "live")


def outcome_mark(outcome: str) -> Piece:
    return Piece(MARKS[outcome], outcome)


def run_marks(session: Session, slots: list[Slot], width: int) -> list[Piece]:
    """Two cells for each run. Where not all fit, those around the cursor."""
    room = max((width + 1) // 2, 1)
    if len(slots) <= room:
        return [piece for slot in slots for piece in _mark(session, slot)]
    run = session.run or session.cursor.run
    here = slots.index(run) if run in slots and not isinstance(run, str | None) else 0
    room = max(room - 1, 1)
    start = min(max(here - room // 2, 0), len(slots) - room)
    pieces = [piece for slot in slots[start : start + room] for piece in _mark(session, slot)]
    return [Piece("‹" * (start > 0), "dim"), *pieces[:-1], Piece("›" if start + room < len(slots) else "", "dim")]


def _mark(session: Session, slot: Slot) -> tuple[Piece, Piece]:
    cursor, after = cursor_on(slot), " "
    here = cursor == session.cursor
    if isinstance(slot, LiveRun):
        symbol, style = spinner()[:2]
    elif slot.status == "failed":
        symbol, style = FAILED, "caution"
    elif (standing := session.standing(slot)).verdict:
        symbol, style, after = MARKS[standing.verdict], standing.verdict, CARRIED if standing.carried else " "
    else:
        symbol, style = (STALE, "caution") if standing.stale else (HERE, "human") if here else (MARKS[None], "dim")
    return Piece(symbol, f"{style} cursor" if here and symbol != HERE else style, cursor), Piece(after, style, cursor)
