"""The symbols that stand for runs. Each differs in shape, not only in colour."""

import time
from typing import NamedTuple

from reviewer.model.live_run import LiveRun
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import UNREVIEWED, Standing
from reviewer.presentation.phrases import MARKS
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.panes.clicks import PlaceClicked
from reviewer.tui.state.cursor import AnyRun, Cursor
from reviewer.tui.state.session import Session

FLAG, FAILED, STALE, CARRIED, HERE = "⚑", "!", "~", "'", "◉"
SUSPECT, GENERAL = "△", "∗"
_SPINNER = "◐◓◑◒"
_WORST_FIRST = ("broken", "disputed", "unsure", "kept", "na", None)
LEGEND = [
    *(Piece(f"{MARKS[word]} {word}", word) for word in ("kept", "broken", "unsure", "disputed")),
    Piece(f"{MARKS['na']} does not apply", "dim"),
    Piece(f"{MARKS[None]} not reviewed", "dim"),
    Piece(f"{STALE} judged before a rewording", "caution"),
    Piece(f"{MARKS['kept']}{CARRIED} judged in an earlier version, which answered the same", "kept"),
    Piece(f"{FAILED} failed to run", "caution"),
    Piece(f"{_SPINNER[0]} arriving", "live"),
    Piece(f"{FLAG} wrong test", "caution"),
    Piece(f"{SUSPECT} has unreviewed runs that look broken", "broken"),
    Piece(f"{GENERAL} a rule for every conversation", "dim"),
]


class _Mark(NamedTuple):
    symbol: str
    style: str
    suffix: str = " "


def spinner() -> Piece:
    return Piece(_SPINNER[int(time.monotonic() * 6) % 4], "live")


def outcome_mark(outcome: str) -> Piece:
    return Piece(MARKS[outcome], outcome)


def run_marks(session: Session, runs: list[AnyRun], width: int, all_rules: bool = False) -> list[Piece]:
    """Two cells for each run. Where not all fit, those around the cursor. With `all_rules`, general ones count too."""
    room = max((width + 1) // 2, 1)
    if len(runs) <= room:
        return _marks(session, runs, all_rules)
    room = max(room - 1, 1)  # the arrows take the place of one
    start = min(max(_place_of_cursor(session, runs) - room // 2, 0), len(runs) - room)
    end = start + room
    marks = _marks(session, runs[start:end], all_rules)
    return [Piece("‹" if start else "", "dim"), *marks[:-1], Piece("›" if end < len(runs) else "", "dim")]


def _place_of_cursor(session: Session, runs: list[AnyRun]) -> int:
    current = session.run or session.cursor.run
    return next((place for place, run in enumerate(runs) if run == current), 0)


def _marks(session: Session, runs: list[AnyRun], all_rules: bool) -> list[Piece]:
    pieces = []
    for run in runs:
        cursor = Cursor.on_run(run)
        here, link = cursor == session.cursor, PlaceClicked.link(cursor)
        symbol, style, suffix = _mark(session, run, here, all_rules)
        symbol_style = f"{style} cursor" if here and symbol != HERE else style
        pieces += [Piece(symbol, symbol_style, link), Piece(suffix, style, link)]
    return pieces


def _mark(session: Session, run: AnyRun, here: bool, all_rules: bool) -> _Mark:
    if isinstance(run, LiveRun):
        return _Mark(spinner().text, "live")
    if run.status == "failed":
        return _Mark(FAILED, "caution")
    standing = (
        _under_all_rules(session, run) if all_rules and session.workspace.general_rules else session.standing(run)
    )
    if standing.verdict:
        return _Mark(MARKS[standing.verdict], standing.verdict, CARRIED if standing.carried else " ")
    if _needs_no_verdict(session, run, all_rules):
        return _Mark(MARKS["na"], "dim")
    if standing.stale:
        return _Mark(STALE, "caution")
    return _Mark(HERE, "human") if here else _Mark(MARKS[None], "dim")


def _needs_no_verdict(session: Session, run: RunSummary, all_rules: bool) -> bool:
    workspace = session.workspace
    if run.rule not in workspace.rules or workspace.suggestions.applies(run):
        return False
    return not (all_rules and any(workspace.suggestions.applies(run, rule.id) for rule in workspace.general_rules))


def _under_all_rules(session: Session, run: RunSummary) -> Standing:
    """The worst. A run is kept only once no rule that applies to it is open."""
    standings = [session.standing(run, rule_id) for rule_id in (run.rule, *session.workspace.other_standings(run))]
    worst = min(standings, key=lambda standing: (_WORST_FIRST.index(standing.verdict), not standing.stale))
    if worst.verdict in ("kept", "na") and session.queue.agenda.open_rules(run):
        return next((standing for standing in standings if standing.stale and not standing.verdict), UNREVIEWED)
    return worst
